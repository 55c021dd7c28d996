// Shows a card large enough to read: under the pointer, on a long press, or when it has the keyboard's focus.

import { aim, make, part } from "./dom.js";

const CARD = ".held:has(.faced, .card[title]), .berth:has(.faced, .card[title]), .drawn [data-at]";
const [HOVER, PRESS] = [350, 450];

let [timer, isHeld] = [0, false];
/** @type {HTMLElement | null} */
let under = null;

/** @param {HTMLElement} holder */
function enlarge(holder) {
  const closeUp = part("table").querySelector(`[data-close-up~="${holder.dataset.at}"]`);
  const [zoom, card] = [part("zoom"), (closeUp ?? holder).querySelector(".faced, .card")];
  if (!card || !holder.isConnected) return;
  const help = card.getAttribute("title");
  const isTold = !help || card.textContent?.includes(help);
  zoom.replaceChildren(card.cloneNode(true), isTold ? "" : make("p", "", help));
  zoom.hidden = false;
  const [from, own] = [holder.getBoundingClientRect(), zoom.getBoundingClientRect()];
  const clamp = (/** @type {number} */ at, /** @type {number} */ room) => `${Math.max(8, Math.min(at, room - 8))}px`;
  const fitsAbove = from.top > own.height + 16;
  const beside = from.right + own.width + 16 < innerWidth ? from.right + 8 : from.left - own.width - 8;
  zoom.style.left = clamp(fitsAbove ? from.x + (from.width - own.width) / 2 : beside, innerWidth - own.width);
  zoom.style.top = clamp(fitsAbove ? from.top - own.height - 8 : from.top, innerHeight - own.height);
}

export function shrink() {
  clearTimeout(timer);
  [part("zoom").hidden, under] = [true, null];
}

export function start() {
  document.addEventListener("pointermove", (event) => {
    const card = aim(event, CARD);
    if (event.pointerType === "touch" || card === under) return;
    shrink();
    under = card;
    if (card) timer = setTimeout(() => enlarge(card), HOVER);
  });
  document.addEventListener("pointerdown", (event) => {
    shrink();
    const card = aim(event, CARD);
    [under, isHeld] = [card, false];
    if (!card || event.pointerType !== "touch") return;
    timer = setTimeout(() => {
      enlarge(card);
      isHeld = !part("zoom").hidden;
    }, PRESS);
  });
  document.addEventListener("pointerup", () => clearTimeout(timer));
  document.addEventListener("pointercancel", () => isHeld || shrink());
  document.addEventListener("contextmenu", (event) => isHeld && event.preventDefault());
  // A long press only looks, and a tap on a card that cannot be chosen does too.
  const click = (/** @type {MouseEvent} */ event) => {
    const card = aim(event, CARD);
    if (isHeld) event.stopPropagation();
    else if (card && !card.closest("[data-choice], .chosen")) enlarge(card);
  };
  document.addEventListener("click", click, { capture: true });
  document.addEventListener("focusin", (event) => {
    const card = aim(event, CARD);
    if (!(event.target instanceof Element && event.target.matches(":focus-visible"))) return;
    shrink();
    if (card) enlarge(card);
  });
  document.addEventListener("scroll", shrink, { capture: true });
}

/** Lets the keyboard reach the cards that cannot be chosen. */
export function makeReachable() {
  for (const card of part("table").querySelectorAll(".faced, .card[title]")) {
    if (card.closest("[data-choice]")) card.removeAttribute("tabindex");
    else card.setAttribute("tabindex", "0");
  }
}
