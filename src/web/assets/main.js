// Shows the frames that the server draws, each for long enough to be seen, and sends what the player asks for.

import * as choosing from "./choosing.js";
import { aim, all, fill, make, part, say } from "./dom.js";
import { fit, reveal } from "./fitting.js";
import { expectFrames, listen, request } from "./line.js";
import * as motion from "./motion.js";
import * as sheet from "./sheet.js";
import * as zoom from "./zoom.js";

/**
 * @typedef {object} Frame
 * @property {Record<string, string>} parts Markup, under the id of the element that it fills.
 * @property {string} title
 * @property {number} edition It changes with the rules.
 * @property {boolean} [unlaid] No game has been chosen, and none of the rest is there.
 * @property {number} revision
 * @property {number} ply
 * @property {number} index The last ply's place in the story.
 * @property {boolean} ended
 * @property {boolean} plays
 * @property {string} name
 * @property {string | null} cover
 * @property {boolean} lingers It shows something that the next will not.
 * @property {[string, string][]} motions
 * @property {import("./choosing.js").Offer | null} offer
 */

/** Milliseconds for which a move is shown before the next: any move, and one that turns something up and back. */
const [DWELL, LINGER] = [380, 1300];
/** A page that has more frames than this to show skips the plain ones, and then all but the last. */
const BACKLOG = 9;
/** Moves that the typed line suggests. */
const SUGGESTED = 200;

const { body } = document;
/** @type {Frame} */
let frame = JSON.parse(part("frame").textContent ?? "");
let received = JSON.stringify(frame);
/** @type {Frame[]} */
let waiting = [];
/** @type {Record<string, string>} What each part holds. */
const drawn = {};
/** @type {number | null} The earlier position that is on show. */
let past = null;
/** A move of this page is on its way. */
let isMoving = false;
let [heldUntil, timer, usesKeys] = [0, 0, false];

/** @param {Record<string, string>} parts */
function draw(parts) {
  const focused = document.activeElement?.id;
  for (const [id, markup] of Object.entries(parts)) {
    if (drawn[id] !== markup) fill(part(id), (drawn[id] = markup));
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @param {Frame} next */
function show(next) {
  const last = frame;
  const [isNew, hasMoved] = [next.revision !== last.revision, next.index > last.index];
  const isStill = document.hidden || past !== null || matchMedia("(prefers-reduced-motion: reduce)").matches;
  const before = isNew && !isStill && next.index >= last.index ? motion.survey() : null;
  frame = next;
  if (next.index < last.index || next.edition !== last.edition) leavePast();
  if (next.edition !== last.edition) part("looks").setAttribute("href", `?looks=${next.edition}`);
  if (hasMoved) heldUntil = performance.now() + (next.lingers ? LINGER : DWELL / Math.max(1, waiting.length / 2));
  body.dataset.ply = String(next.ply ?? 0);
  body.toggleAttribute("data-ended", Boolean(next.ended));
  body.classList.toggle("unlaid", Boolean(next.unlaid));
  body.classList.toggle("plays", Boolean(next.plays));
  part("title").textContent = next.title;
  document.title = next.offer ? `● Your move · ${next.title}` : next.title;
  const name = document.getElementById("name");
  if (name instanceof HTMLInputElement && name !== document.activeElement) name.value = next.name;
  const { table, last: told, story, ...others } = next.parts;
  draw(others);
  if (past !== null) return;
  const hasNewStory = drawn.story !== story;
  if (isNew) zoom.shrink();
  draw({ table, last: told ?? "", story: story ?? "" });
  if (hasNewStory) part("story").scrollTop = part("story").scrollHeight;
  // Another seat's secret move leaves the same moves on offer, and one's own does not.
  choosing.present(next.offer ?? null, isNew && isMoving);
  if (isNew) isMoving = false;
  zoom.makeReachable();
  fit(next.edition !== last.edition);
  if (isNew || next === last) reveal();
  if (usesKeys && document.activeElement === body) choosing.focusChoice();
  sheet.cover(next.cover);
  if (before) motion.animate(before, hasMoved ? next.motions : []);
}

function showWaiting() {
  clearTimeout(timer);
  if (waiting.length > BACKLOG) waiting = waiting.filter((it) => it.lingers || it === waiting.at(-1));
  if (waiting.length > BACKLOG) waiting = waiting.slice(-1);
  for (let next = waiting[0]; next; next = waiting[0]) {
    const wait = document.hidden ? 0 : heldUntil - performance.now();
    if (wait > 0) return void (timer = setTimeout(showWaiting, wait));
    show(/** @type {Frame} */ (waiting.shift()));
  }
}

/**
 * @param {string} path
 * @param {object} asked
 * @returns {Promise<boolean>} Whether it was done.
 */
async function submit(path, asked) {
  const since = performance.now();
  heldUntil = 0;
  say("");
  try {
    await request(path, { ...asked, revision: frame.revision });
    return true;
  } catch (refusal) {
    if (refusal instanceof Error) say(refusal.cause === "stale" ? "The game has moved on; look again." : refusal.message);
    return false;
  } finally {
    expectFrames(since);
  }
}

/** @param {string} move */
async function play(move) {
  isMoving = true;
  const isDone = await submit("move", { move });
  if (!isDone) {
    isMoving = false;
    choosing.present(past === null ? frame.offer : null, true);
  }
  return isDone;
}

/** @param {number} index */
async function showPast(index) {
  if (index >= frame.index) return showPresent();
  past = Math.max(0, index);
  const wanted = past;
  const parts = await (await request(`past/${wanted}`)).json();
  if (past !== wanted) return;
  body.classList.add("past");
  say("");
  [part("past").hidden, part("present").hidden] = [false, true];
  draw(parts);
  choosing.present(null);
  zoom.makeReachable();
  for (const entry of all(part("story"), "[data-past]")) entry.ariaCurrent = String(entry.dataset.past === String(wanted));
  part("table").scrollIntoView({ block: "nearest" });
}

function leavePast() {
  [past, part("past").hidden, part("present").hidden] = [null, true, false];
  body.classList.remove("past");
  delete drawn.story;
}

function showPresent() {
  leavePast();
  show(frame);
}

/** @param {HTMLElement} button */
async function press(button) {
  const { ask, sure, past: index, step } = button.dataset;
  if (ask) return (!sure || confirm(sure)) && submit("ask", { ask });
  if (index || step) return showPast(step ? (past ?? frame.index) + Number(step) : Number(index));
  if ("present" in button.dataset) return showPresent();
  if ("wholeStory" in button.dataset) return fill(part("story"), await (await request("story")).text());
  const { revision } = frame;
  say("Thinking…");
  const { words } = await (await request("ask", { ask: "hint" })).json();
  return frame.revision === revision && choosing.hint(words);
}

document.addEventListener("click", (event) => {
  const button = aim(event, "button:is([data-ask], [data-past], [data-step], [data-present], [data-whole-story], [data-hint])");
  if (button && !(button.dataset.ask && event.detail > 1)) press(button).catch((refusal) => say(refusal.message));
});

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement || target instanceof HTMLInputElement) || !target.dataset.ask) return;
  const value = target instanceof HTMLInputElement ? target.checked : target.value;
  void submit("ask", { ...target.dataset, value });
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = aim(event, ".entries form");
  const input = form?.querySelector("input");
  if (!form || !input) return;
  const { ask } = form.dataset;
  const isDone = await (ask ? submit("ask", { ask, value: input.value }) : play(input.value));
  if (isDone && ask !== "name") input.value = "";
  if (isDone && ask === "note") say("The note is pinned. The other seats can read it once the game has ended.");
});

document.getElementById("line")?.addEventListener("input", ({ target }) => {
  const typed = /** @type {HTMLInputElement} */ (target).value.toLowerCase();
  const fitting = choosing.spellings().filter((move) => typed && move.includes(typed));
  part("spellings").replaceChildren(...fitting.slice(0, SUGGESTED).map((move) => make("option", "", move)));
});

document.addEventListener("pointerdown", () => (usesKeys = false));
document.addEventListener("keydown", (event) => {
  if (aim(event, "input, select, dialog")) return;
  usesKeys = true;
  if (event.key === "Escape" && past !== null) showPresent();
  if (event.key !== "/") return;
  event.preventDefault();
  document.querySelector("input[list]")?.closest("input")?.focus();
});

let width = innerWidth;
// A phone's height changes as it scrolls, which is no reason to lay the table anew.
window.addEventListener("resize", () => {
  if (width !== innerWidth || matchMedia("(hover: hover)").matches) fit(true);
  width = innerWidth;
});
part("looks").addEventListener("load", () => fit(true));

choosing.start((move) => void play(move));
sheet.start();
zoom.start();
show(frame);
listen((text) => {
  if (text === received) return;
  waiting.push(JSON.parse((received = text)));
  showWaiting();
});
