// Lets pieces glide from where they lay in the last frame to where they lie in this one.

import { all, make, part } from "./dom.js";

const GLIDE = { duration: 320, easing: "cubic-bezier(.3, .1, .2, 1)" };
/** With more changes than this, the table is simply drawn anew. */
const MOST = 80;

/** @typedef {{element: HTMLElement, name: string, at: string, count: number, box: DOMRect}} Piece */

/** Where everything lies now. */
export function survey() {
  const pieces = all(part("table"), "[data-piece]").map((element) => ({
    element,
    name: element.dataset.piece ?? "",
    at: element.closest("[data-at]")?.getAttribute("data-at") ?? "",
    count: Number(element.dataset.count ?? 1),
    box: element.getBoundingClientRect(),
  }));
  const places = new Map(all(part("table"), "[data-at]").map((it) => [it.dataset.at, it.getBoundingClientRect()]));
  return { pieces, places, counters: all(part("table"), "[data-counter]").map((it) => it.textContent) };
}

/**
 * @param {Piece[]} pieces It loses the one that is found.
 * @param {(piece: Piece) => boolean} fits
 */
function take(pieces, fits) {
  const at = pieces.findIndex(fits);
  return at < 0 ? undefined : pieces.splice(at, 1)[0];
}

/**
 * From the middle of one box to that of another.
 * @param {DOMRect} from
 * @param {DOMRect} to
 */
const between = (from, to, scale = 1) =>
  `${(to.x + to.width / 2 - from.x - from.width / 2) / scale}px ${(to.y + to.height / 2 - from.y - from.height / 2) / scale}px`;

/**
 * @param {Piece} piece
 * @param {DOMRect} from
 */
function glide({ element, box }, from) {
  // In a picture, lengths are the picture's own.
  const scale = element instanceof SVGGraphicsElement ? (element.getScreenCTM()?.a ?? 1) : 1;
  element.animate({ translate: [between(box, from, scale), "0 0"], zIndex: [5, 5] }, GLIDE);
}

/**
 * Sends a likeness of a piece to where it can no longer be seen.
 * @param {Piece | undefined} piece
 * @param {DOMRect} from
 * @param {DOMRect} to
 */
function fly(piece, from, to) {
  const isCard = piece?.element instanceof HTMLElement;
  const ghost = make("div", isCard ? "ghost" : "ghost mote", ...(isCard ? piece.element.cloneNode(true).childNodes : []));
  Object.assign(ghost.style, { left: `${from.x + from.width / 2}px`, top: `${from.y + from.height / 2}px` });
  if (isCard) ghost.style.width = `${from.width}px`;
  document.body.append(ghost);
  ghost.animate({ translate: ["0 0", between(from, to)], opacity: [1, 1, 0] }, GLIDE).onfinish = () => ghost.remove();
}

/**
 * @param {ReturnType<typeof survey>} before
 * @param {[string, string][]} motions The places between which pieces have gone.
 */
export function animate(before, motions) {
  const now = survey();
  const [gone, come] = [[...before.pieces], /** @type {Piece[]} */ ([])];
  for (const piece of now.pieces) {
    const same = take(gone, (old) => old.at === piece.at && old.name === piece.name);
    if (!same || same.count < piece.count) come.push(piece);
    else if (same.count > piece.count) gone.push(same);
    else if (piece.element instanceof HTMLElement && Math.abs(same.box.x - piece.box.x) > 4) glide(piece, same.box);
  }
  if (come.length + motions.length > MOST) return;
  for (const [from, to] of motions) {
    const [source, target] = [before.places.get(from) ?? now.places.get(from), now.places.get(to) ?? before.places.get(to)];
    const leaving = gone.filter((old) => old.at === from);
    const arrivals = come.filter((piece) => piece.at === to);
    const known = arrivals.filter((piece) => leaving.some((old) => old.name === piece.name));
    for (const piece of known.length ? known : arrivals) {
      const start = (take(leaving, (old) => old.name === piece.name) ?? leaving[0])?.box ?? source;
      if (start && take(come, (it) => it === piece)) glide(piece, start);
    }
    if (arrivals.length === 0 && source && target) fly(leaving[0], leaving[0]?.box ?? source, target);
  }
  for (const { element, at } of come) {
    const isTurned = at.startsWith("c") && gone.some((old) => old.at === at);
    element.animate(isTurned ? { scale: ["0 1", "1 1"] } : { scale: [1.35, 1], opacity: [0, 1] }, GLIDE);
  }
  all(part("table"), "[data-counter]").forEach((counter, at) => {
    const isChanged = now.counters.length === before.counters.length && counter.textContent !== before.counters[at];
    if (isChanged) counter.animate({ scale: [1.25, 1] }, GLIDE);
  });
  for (const die of all(part("table"), ".thrown .die")) die.animate({ rotate: ["-200deg", "0deg"], scale: [0.4, 1] }, GLIDE);
}
