// Starts tables, and plays at them as a program that knows only the page's marks.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{host: string, watch: string, seats: Record<string, string>, stop: () => Promise<unknown>}} Table */

export const RULEBOX = process.env.RULEBOX ?? fileURLToPath(new URL("../../target/debug/rulebox", import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "rulebox-"));

/** @type {import("node:child_process").ChildProcess[]} */
const servers = [];
process.on("exit", () => {
  for (const server of servers) server.kill();
  rmSync(scratch, { recursive: true, force: true });
});

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * @param {string[]} args
 * @returns {Promise<Table>}
 */
export async function serve(...args) {
  const port = args.includes("--resume") || args.includes("--port") ? [] : ["--port", "0"];
  const env = { ...process.env, XDG_STATE_HOME: scratch };
  const server = spawn(RULEBOX, ["serve", ...args, ...port, "--json"], { cwd: scratch, env, stdio: ["ignore", "pipe", "inherit"] });
  servers.push(server);
  const ended = once(server, "exit");
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  if (typeof line !== "string") throw new Error(`serve ${args.join(" ")} did not start`);
  return { ...JSON.parse(line), stop: () => (server.kill("SIGKILL"), ended) };
}

/** @param {string} link */
export const position = async (link) => (await fetch(`${link}/position`)).json();

/**
 * @param {string} link
 * @param {string} move
 */
export async function post(link, move) {
  const body = JSON.stringify({ move, revision: (await position(link)).revision });
  const response = await fetch(`${link}/move`, { method: "POST", body });
  if (!response.ok) throw new Error(`${move}: ${await response.text()}`);
}

/**
 * @param {Page} page
 * @param {number} ply
 */
export const reach = (page, ply) => page.waitForFunction((it) => document.body.dataset.ply === String(it), ply, { polling: 5 });

/** @param {string} word */
export const choice = (word) => `[data-choice=${JSON.stringify(word)}]`;

/**
 * Runs in the page: finds what to click next, and where. Null once the move has been sent.
 * @param {{left: string[], isPutOff: boolean, ply: number}} wanted
 */
function aim({ left, isPutOff, ply }) {
  const lit = [...document.querySelectorAll("[data-choice], [data-confirm]")];
  if (lit.length === 0 || document.body.dataset.ply !== String(ply)) return null;
  const of = (/** @type {string} */ word) => lit.filter((it) => it.getAttribute("data-choice") === word);
  // A card in the hand and its like in the market are the same word, and each brings its own verb.
  const at = isPutOff && of(left[1]).length === 1 && !document.querySelector(".common [data-choice]") ? 1 : left.findIndex((word) => of(word).length > 0);
  const element = at < 0 ? document.querySelector("[data-confirm]") : of(left[at])[0];
  if (!element) throw new Error(`nothing stands for any of ${left}`);
  element.scrollIntoView({ block: "nearest" });
  const box = element.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  if (!element.contains(document.elementFromPoint(x, y))) throw new Error(`${left[at]} is covered`);
  return { at, x, y };
}

/**
 * Makes a move by clicks alone. The page may fill in or put off the verb, and fill in an argument that is forced.
 * @param {Page} page
 * @param {string} move
 * @param {number} ply The moves before it.
 */
export async function click(page, move, ply) {
  const sent = page.waitForRequest((request) => request.url().endsWith("/move"));
  sent.catch(() => {});
  const left = move.split(" ");
  // Every other move starts with the things themselves.
  for (let isPutOff = ply % 2 === 1; ; isPutOff = false) {
    const target = await page.evaluate(aim, { left, isPutOff, ply });
    if (!target) break;
    left.splice(target.at, 1);
    await page.mouse.click(target.x, target.y);
  }
  const made = (await sent).postDataJSON().move;
  if (made !== move) throw new Error(`the clicks for \`${move}\` made \`${made}\``);
}

/**
 * A stream of numbers from 0 up to a bound, the same for the same seed.
 * @param {number} seed
 */
export const dice = (seed) => (/** @type {number} */ bound) => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * bound);
