// @ts-check
"use strict";

const positions = [...document.querySelectorAll("article")];
const slider = /** @type {HTMLInputElement} */ (document.getElementById("slider"));
const moves = /** @type {HTMLSelectElement} */ (document.getElementById("moves"));
const result = /** @type {HTMLElement} */ (document.getElementById("result"));
// Only a review has the graph, with a strip for each position.
const strips = [...document.querySelectorAll("#graph rect")];
const last = positions.length - 1;
let shown = 0;

/**
 * Shows the position nearest to the one wanted.
 * @param {number} wanted
 * @returns {void}
 */
function show(wanted) {
  positions[shown].hidden = true;
  strips[shown]?.classList.remove("shown");
  shown = Math.max(0, Math.min(last, Math.trunc(wanted) || 0));
  positions[shown].hidden = false;
  strips[shown]?.classList.add("shown");
  result.hidden = shown < last;
  slider.valueAsNumber = moves.selectedIndex = shown;
}

/** @type {[button: string, key: string, target: () => number][]} */
const steps = [
  ["first", "Home", () => 0],
  ["back", "ArrowLeft", () => shown - 1],
  ["next", "ArrowRight", () => shown + 1],
  ["last", "End", () => last],
];
for (const [button, key, target] of steps) {
  document.getElementById(button)?.addEventListener("click", () => show(target()));
  document.addEventListener("keydown", (event) => {
    if (event.key !== key || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(target());
  });
}
slider.addEventListener("input", () => show(slider.valueAsNumber));
moves.addEventListener("change", () => show(moves.selectedIndex));
strips.forEach((strip, position) => strip.addEventListener("click", () => show(position)));

// `#12` in the address opens position 12.
const showAddressed = () => show(Number(location.hash.slice(1)));
window.addEventListener("hashchange", showAddressed);
showAddressed();
