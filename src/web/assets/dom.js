// Small helps for the document.

/**
 * An element that the page always has.
 * @param {string} id
 * @returns {HTMLElement}
 */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {ParentNode} within
 * @param {string} selector
 * @returns {HTMLElement[]} Those in a picture are no HTML, but have all that is used of them.
 */
export const all = (within, selector) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * The element of this sort that an event is about.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export const aim = (event, selector) => (event.target instanceof Element ? event.target.closest(selector) : null);

/**
 * Shows markup that the server has drawn. The policy lets only a script give an element a style.
 * @param {HTMLElement} element
 * @param {string} markup
 */
export function fill(element, markup) {
  element.innerHTML = markup;
  for (const styled of all(element, "[data-style]")) styled.style.cssText = styled.dataset.style ?? "";
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

let fading = 0;

/**
 * Tells the player something, for long enough to read it.
 * @param {string} text
 */
export function say(text) {
  // The server quotes words as the terminal does, between backticks.
  const sentence = text.charAt(0).toUpperCase() + text.slice(1);
  const stretches = (/^\S*\d/.test(text) ? text : sentence).split("`");
  part("message").replaceChildren(...stretches.map((it, at) => (at % 2 ? make("b", "", it) : it)).filter(Boolean));
  clearTimeout(fading);
  if (text) fading = setTimeout(() => say(""), 5000 + 60 * text.length);
}
