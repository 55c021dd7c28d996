// The sheet that lies over the table: the rules, a QR code, the form for a new game, or a cover between turns.

import { aim, all, fill, make, part, say } from "./dom.js";
import { request } from "./line.js";

const sheet = /** @type {HTMLDialogElement} */ (part("sheet"));
let [uncovered, wantsCover] = ["", true];

/** @param {string} className */
function open(className) {
  sheet.className = className;
  if (!sheet.open) sheet.showModal();
}

/**
 * At a screen that several people share, hides the table until the next of them has sat down.
 * @param {string | null | undefined} seat
 */
export function cover(seat) {
  if (!seat || seat === uncovered || !wantsCover) return;
  uncovered = seat;
  const [show, never] = [make("button", "primary", `I am ${seat}: show me`), make("button", "", "I play alone: stop covering")];
  show.onclick = () => sheet.close();
  never.onclick = () => {
    wantsCover = false;
    sheet.close();
  };
  part("leaf").replaceChildren(make("h2", "", `Pass the screen to ${seat}`), make("p", "", show, " ", never));
  open("cover");
  show.focus();
}

/** @param {string} game */
async function showForm(game) {
  fill(part("leaf"), (await (await request("ask", { ask: "form", game })).json()).html);
  open("");
}

/** @param {HTMLElement} form */
async function startGame(form) {
  const fields = /** @type {HTMLInputElement[]} */ (all(form, "select, input"));
  const named = (/** @type {string} */ name) => fields.find((it) => it.name === name)?.value;
  const keyed = (/** @type {string} */ key) =>
    Object.fromEntries(fields.filter((it) => key in it.dataset).map((it) => [it.dataset[key], it.value]));
  const game = { game: named("game"), players: Number(named("players")), options: keyed("option"), bots: keyed("seat") };
  await request("ask", { ask: "start", ...game }).then(
    () => sheet.close(),
    (refusal) => Object.assign(all(form, ".trouble")[0], { textContent: refusal.message, hidden: false }),
  );
}

/** @param {HTMLElement} button */
async function press(button) {
  const { form, code, link, copy } = button.dataset;
  if (form !== undefined) return showForm(form);
  if (copy) {
    // The clipboard is only for pages that come over TLS or from this computer.
    return navigator.clipboard?.writeText(copy).then(() => say("The link is copied.")) ?? void prompt("The link:", copy);
  }
  if (code) {
    const picture = Object.assign(make("img", "code"), { src: `?code=${code}`, alt: "A QR code of the link" });
    part("leaf").replaceChildren(picture, make("p", "", make("code", "", link ?? "")));
  } else {
    fill(part("leaf"), await (await request("rules")).text());
  }
  open("");
}

export function start() {
  const complain = (/** @type {Error} */ refusal) => say(refusal.message);
  document.addEventListener("click", (event) => {
    const button = aim(event, "[data-rules], [data-form], [data-code], [data-copy]");
    if (button) press(button).catch(complain);
    if (aim(event, "[data-close]") || (event.target === sheet && sheet.className !== "cover")) sheet.close();
  });
  sheet.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLSelectElement)) return;
    if (target.name === "game") showForm(target.value).catch(complain);
    if (target.name !== "players") return;
    all(sheet, "label:has([data-seat])").forEach((row, at) => (row.hidden = at >= Number(target.value)));
  });
  sheet.addEventListener("submit", () => void startGame(part("new-game")));
}
