// Builds a move word by word, from the things on the table and the buttons of the tray.

import { aim, all, make, part, say } from "./dom.js";
import { reveal } from "./fitting.js";
import { request } from "./line.js";

/**
 * @typedef {object} Offer
 * @property {{name: string, help: string, args: string[], choice: number | null}[]} verbs
 *   The arguments from `choice` on may come in any order.
 * @property {{word: string, thing: string | null, label: string | null}[]} words
 * @property {number[][]} moves Each is its verb and then its arguments, by their places above.
 */

/** A second click that comes sooner than this after a move is part of the first. */
const DOUBLE_CLICK = 450;
/** More things than this are lit more faintly. */
const CROWD = 24;

/** @type {Offer | null} */
let offer = null;
/** @type {number | null} */
let verb = null;
/** @type {number[]} */
let chosen = [];
/** @type {(move: string) => void} */
let send = () => {};
/** @type {Map<Element, () => void>} What a click on each does. */
const controls = new Map();
let [isSent, lastClick, lastWord] = [false, 0, ""];

/** The moves that the words so far may become, and what may come next. */
function prospects(ofVerb = verb, args = chosen) {
  const [verbs, next] = [/** @type {Set<number>} */ (new Set()), /** @type {Set<number>} */ (new Set())];
  /** @type {number[] | undefined} */
  let whole;
  for (const move of offer?.moves ?? []) {
    const [rest, choice] = [move.slice(1), offer?.verbs[move[0]].choice ?? Infinity];
    /** @type {(word: number, at: number) => boolean} */
    const takes = (word, at) => (at >= choice ? rest.includes(word) : rest[0] === word) && !!rest.splice(rest.indexOf(word), 1);
    if ((ofVerb ?? move[0]) !== move[0] || !args.every(takes)) continue;
    verbs.add(move[0]);
    for (const word of args.length >= choice ? rest : rest.slice(0, 1)) next.add(word);
    if (rest.length === 0) whole = move;
  }
  return { verbs: [...verbs], next: [...next], whole: verbs.size === 1 ? whole : undefined };
}

/** @param {number[]} move */
const spell = ([first, ...args]) => [offer?.verbs[first].name, ...args.map((it) => offer?.words[it].word)].join(" ");

/** @param {HTMLElement} element */
const keysOf = (element) => element.dataset.thing?.split(" ") ?? [];

/** Fills in a number or word that is forced, and sends a move that can go no further. */
function advance() {
  const { verbs, next, whole } = prospects();
  const thing = offer?.words[next[0]]?.thing ?? "n";
  if (verbs.length === 1 && !whole && next.length === 1 && thing.startsWith("n")) {
    chosen.push(next[0]);
    advance();
  } else if (whole && next.length === 0) {
    finish(whole);
  } else {
    light();
    reveal();
  }
}

/** @param {number[]} move */
function finish(move) {
  [isSent, lastWord] = [true, ""];
  light();
  send(spell(move));
}

function takeBack() {
  if (chosen.pop() === undefined) verb = null;
  light();
}

/**
 * @param {HTMLElement} element
 * @param {string} word
 * @param {() => void} choose
 */
function mark(element, word, choose) {
  element.dataset.choice = word;
  controls.set(element, () => {
    lastWord = word;
    choose();
    advance();
  });
  return element;
}

/** Marks all that can be chosen now, and nothing else. */
function light() {
  const [focused] = all(document, "#tray :focus-visible, #table :focus-visible");
  const things = all(part("table"), "[data-thing]");
  controls.clear();
  for (const element of things) {
    for (const name of ["data-choice", "tabindex", "role", "aria-label"]) element.removeAttribute(name);
    element.classList.remove("chosen", "hinted");
  }
  part("tray").replaceChildren();
  document.body.classList.toggle("choosing", offer !== null && !isSent);
  if (!offer) return;
  /** @type {Map<string | null, HTMLElement[]>} */
  const byKey = new Map();
  for (const element of things) for (const key of keysOf(element)) byKey.set(key, [...(byKey.get(key) ?? []), element]);
  const { words } = offer;
  for (const word of chosen) {
    const alike = (byKey.get(words[word].thing) ?? []).filter((it) => !it.classList.contains("chosen"));
    (alike.find((it) => it.matches(":hover")) ?? alike[0])?.classList.add("chosen");
  }
  if (isSent) return;
  const { verbs, next, whole } = prospects();
  for (const word of next) {
    for (const element of byKey.get(words[word].thing) ?? []) {
      mark(element, words[word].word, () => chosen.push(word));
      element.classList.toggle("in-file", words[word].thing?.startsWith("n"));
      Object.assign(element, { tabIndex: 0, role: "button", ariaLabel: element.dataset.label ?? words[word].word });
    }
  }
  // A screen reader would not look into a picture.
  for (const board of all(part("table"), "svg.board")) board.role = "group";
  part("table").classList.toggle("crowded", controls.size > CROWD);
  // A die or a seat's name is easily overlooked, so those have a button too.
  const isInPlainSight = (/** @type {number} */ word) => byKey.get(words[word].thing)?.[0].matches(".spot, .berth, [data-piece]");
  layTray(offer, verbs, next.filter((word) => !isInPlainSight(word)), next.length > 0, whole);
  if (focused && controls.has(focused)) focused.focus({ preventScroll: true });
  else if (focused) focusChoice();
}

/**
 * @param {Offer} offer
 * @param {number[]} verbs
 * @param {number[]} spare The next words that nothing on the table stands for.
 * @param {boolean} goesOn
 * @param {number[] | undefined} whole
 */
function layTray(offer, verbs, spare, goesOn, whole) {
  const [tray, only] = [part("tray"), verbs.length === 1 ? offer.verbs[verbs[0]] : null];
  const built = [only?.name ?? "…", ...chosen.map((it) => offer.words[it].word)].join(" ");
  const isBegun = verb !== null || chosen.length > 0;
  if (only && goesOn) {
    const wanted = only.args[chosen.length];
    tray.append(make("p", "built", make("b", "", built), " ", make("span", "wanted", wanted), " ", make("span", "help", only.help)));
  }
  for (const index of only && goesOn ? [] : verbs) {
    const { name, help } = offer.verbs[index];
    const button = make("button", prospects(index).next.length ? "verb more" : "verb", make("b", "", name), make("small", "", help));
    button.title = help;
    tray.append(mark(button, name, () => (verb = index)));
  }
  for (const index of only ? spare : []) {
    const { word, label } = offer.words[index];
    const button = make("button", "word", ...turnedTile(only?.args[chosen.length], word), label ?? word);
    tray.append(mark(button, word, () => chosen.push(index)));
  }
  if (whole && goesOn) {
    const button = make("button", "primary", chosen.length ? "Done" : `Just ${built}`);
    button.dataset.confirm = "";
    controls.set(button, () => finish(whole));
    tray.append(button);
  }
  if (isBegun) {
    const button = make("button", "", "↩");
    button.title = button.ariaLabel = "Take back the last choice (Escape)";
    controls.set(button, takeBack);
    tray.append(button);
  }
}

/**
 * The tile in hand as a rotation would lay it.
 * @param {string | undefined} argument
 * @param {string} quarters
 */
function turnedTile(argument, quarters) {
  const tiles = all(part("table"), ".tiled svg");
  const tile = tiles.find((it) => it.closest(".chosen")) ?? (tiles.length === 1 ? tiles[0] : null);
  if (!tile || argument !== "rotation") return [];
  const turned = /** @type {HTMLElement} */ (tile.cloneNode(true));
  turned.style.rotate = `${90 * Number(quarters)}deg`;
  return [turned];
}

export function focusChoice() {
  all(document, "[data-choice], [data-confirm]")[0]?.focus({ preventScroll: true });
}

/**
 * A thing that is not lit is put back, starts the move afresh, or is told why it cannot be chosen.
 * @param {HTMLElement} element
 */
async function pointAt(element) {
  if (element.classList.contains("chosen")) {
    chosen.length = Math.max(0, chosen.findIndex((word) => keysOf(element).includes(offer?.words[word].thing ?? "")));
    return light();
  }
  const first = prospects(null, []).next.find((word) => keysOf(element).includes(offer?.words[word].thing ?? ""));
  if (first !== undefined && prospects(null, [first]).next.length > 0) {
    [verb, chosen] = [prospects(verb, [first]).verbs.length ? verb : null, [first]];
    return light();
  }
  const words = chosen.map((word) => offer?.words[word].word);
  const asked = { ask: "why", verb: verb === null ? null : offer?.verbs[verb].name, chosen: words, things: keysOf(element) };
  say(await request("ask", asked).then(async (it) => (await it.json()).text, (refusal) => refusal.message));
}

/**
 * Moves the focus to the nearest lit thing in a direction.
 * @param {Element} from
 * @param {number[]} direction
 */
function step(from, [right, down]) {
  const middle = (/** @type {Element} */ it) => {
    const box = it.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const [x, y] = middle(from);
  const ahead = [...controls.keys()].flatMap((element) => {
    const [toX, toY] = middle(element);
    const [along, across] = [(toX - x) * right + (toY - y) * down, Math.abs((toX - x) * down + (toY - y) * right)];
    return along > 1 ? [{ element, cost: along + 3 * across }] : [];
  });
  /** @type {HTMLElement | undefined} */ (ahead.sort((a, b) => a.cost - b.cost)[0]?.element)?.focus();
}

/**
 * Lights a frame's moves. A move that is half built stays so, if the same ones are on offer.
 * @param {Offer | null} next
 * @param {boolean} [startsAfresh]
 */
export function present(next, startsAfresh = false) {
  if (startsAfresh || JSON.stringify(next) !== JSON.stringify(offer)) [verb, chosen, isSent] = [null, [], false];
  offer = next;
  light();
}

/** Every move on offer, as it is typed. */
export const spellings = () => offer?.moves.map(spell) ?? [];

/**
 * Draws the eye to what a move is made of.
 * @param {string[]} words
 */
export function hint(words) {
  const move = offer?.moves.find((it) => spell(it) === words.join(" ")) ?? [];
  const keys = move.slice(1).map((word) => offer?.words[word].thing);
  for (const element of all(part("table"), "[data-thing]")) {
    element.classList.toggle("hinted", keysOf(element).some((key) => keys.includes(key)));
  }
  say(`Try \`${words.join(" ")}\`.`);
}

/** @param {(move: string) => void} sender */
export function start(sender) {
  send = sender;
  document.addEventListener("click", (event) => {
    const element = aim(event, "[data-choice], #tray button") ?? aim(event, "#table [data-thing]");
    const isEcho = event.detail > 1 && event.timeStamp - lastClick < DOUBLE_CLICK;
    if (!element || (isEcho && (!lastWord || element.dataset.choice !== lastWord))) return;
    lastClick = event.timeStamp;
    say("");
    const control = controls.get(element);
    if (control) control();
    else if (!isSent && document.body.matches(".plays:not(.past, [data-ended])")) void pointAt(element);
  });
  document.addEventListener("keydown", (event) => {
    if (aim(event, "input, select, dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
    const focused = aim(event, "[data-choice], #tray button");
    const direction = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (direction && focused) step(focused, direction);
    else if (direction && controls.size > 0 && event.target === document.body) focusChoice();
    else if (["Escape", "Backspace"].includes(event.key) && !isSent) takeBack();
    else if (["Enter", " "].includes(event.key) && focused) event.repeat || controls.get(focused)?.();
    else return;
    event.preventDefault();
  });
}
