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
export const reach = (page, ply) => page.waitForSelector(`body[data-ply="${ply}"]`, { state: "attached" });

/** @param {string} word */
export const choice = (word) => `[data-choice=${JSON.stringify(word)}]`;

/**
 * Makes a move by clicks alone. The page may fill in or put off the verb, and fill in an argument that is forced.
 * @param {Page} page
 * @param {string} move
 * @param {boolean} [prefersThings] The verb is clicked only when no argument can be.
 */
export async function click(page, move, prefersThings = false) {
  const sent = page.waitForRequest((request) => request.url().endsWith("/move"));
  sent.catch(() => {});
  const look = () =>
    page.evaluate(() => ({
      ply: document.body.dataset.ply,
      words: [...document.querySelectorAll("[data-choice], [data-confirm]")].map((it) => it.getAttribute("data-choice")),
    }));
  const first = await look();
  const left = move.split(" ");
  const [verb] = left;
  for (let { ply, words } = first; ply === first.ply && words.length > 0; { ply, words } = await look()) {
    // A card in the hand and its like in the market are the same word, and each brings its own verb.
    const isLone = (await page.locator(`#table ${choice(left[1] ?? "")}`).count()) === 1;
    const isPutOff = prefersThings && left[0] === verb && isLone;
    const at = isPutOff ? 1 : left.findIndex((word) => words.includes(word));
    const [word] = at < 0 ? [] : left.splice(at, 1);
    await page.locator(word ? choice(word) : "[data-confirm]").first().click();
  }
  const made = (await sent).postDataJSON().move;
  if (made !== move) throw new Error(`the clicks for \`${move}\` made \`${made}\``);
}

/**
 * A stream of numbers from 0 up to a bound, the same for the same seed.
 * @param {number} seed
 */
export const dice = (seed) => (/** @type {number} */ bound) => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * bound);
