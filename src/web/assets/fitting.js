// Keeps what matters on the screen.

import { all, part } from "./dom.js";

/** As table.css has them. */
const DENSEST = 4;
/** Of several boards, the one that was last played on. */
let played = -1;

/**
 * Draws the table denser until it fits. It does not loosen again by itself, so that things keep their size from move to move.
 * @param {boolean} startsAfresh
 */
export function fit(startsAfresh) {
  const table = part("table");
  const main = /** @type {HTMLElement} */ (table.parentElement);
  const overflows = () => table.scrollHeight > table.clientHeight + 1 || main.offsetHeight > innerHeight - 46;
  const boards = all(table, ".boards > .drawn");
  const lit = boards.filter((board) => board.querySelector("[data-choice]"));
  if (lit.length > 0) played = lit.length === 1 ? boards.indexOf(lit[0]) : -1;
  boards.forEach((board, at) => board.classList.toggle("minor", played in boards && at !== played));
  let density = startsAfresh ? 0 : Number(table.dataset.density ?? 0);
  table.dataset.density = String(density);
  while (density < DENSEST && overflows()) table.dataset.density = String(++density);
}

/** Scrolls to what can be chosen, if little of it is in sight and the player is not reading further down. */
export function reveal() {
  const [lit, floor] = [all(part("table"), "[data-choice]"), part("dock").getBoundingClientRect()];
  const isInSight = (/** @type {Element} */ it) => it.getBoundingClientRect().top >= 0 && it.getBoundingClientRect().bottom <= floor.top;
  if (floor.bottom < innerHeight - 2 || 4 * lit.filter(isInSight).length >= 3 * lit.length) return;
  lit.at(-1)?.scrollIntoView({ block: "nearest" });
  lit[0]?.scrollIntoView({ block: "nearest" });
}
