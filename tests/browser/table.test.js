// The table in Chromium. `GAMES=all npm test` plays every built-in game to its end, and `GAMES="hex go"` those.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { RULEBOX, choice, click, dice, launch, position, post, reach, serve } from "./support.js";

const FEW = "tic-tac-toe connect-four dragon-crossing strandline warband waterways";
const built = () => execFileSync(RULEBOX, ["list"], { encoding: "utf8" }).trim().split("\n").slice(1).map((line) => line.split(" ")[0]);
const games = process.env.GAMES === "all" ? built() : (process.env.GAMES ?? FEW).split(" ");
/** Options that keep a game short. @type {Record<string, string>} */
const SHORT = {
  caravan: "days=4", crownwright: "days=10", "dragon-crossing": "size=5", "four-elements": "size=5", go: "size=5",
  "haunted-crossing": "size=5", hex: "size=5", pig: "goal=20", strandline: "tides=1", "sudden-crossing": "size=5",
};
/** Seeds whose random moves end a game early. @type {Record<string, number>} */
const LUCKY = {
  "amazon-chess": 56, backgammon: 7, chess: 9, "dragon-crossing": 12, dragonic: 8, draughts: 12, fences: 8,
  "four-elements": 4, "nine-mens-morris": 3, "sudden-crossing": 14, warband: 13,
};
const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

const browser = await launch();
after(() => browser.close());

/**
 * Opens a link in a page that fails the test if its script does, or if it asks another host for anything.
 * @param {import("node:test").TestContext} t
 * @param {string} link
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function open(t, link, options = {}) {
  const page = await browser.newPage({ reducedMotion: "reduce", ...options });
  const faults = /** @type {string[]} */ ([]);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(new URL(link).origin) || faults.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(link);
  return page;
}

/**
 * @param {import("node:test").TestContext} t
 * @param {string[]} args
 */
async function lay(t, ...args) {
  const table = await serve(...args);
  t.after(table.stop);
  return table;
}

/** @param {import("./support.js").Page} page */
const choices = (page) => page.$$eval("[data-choice]", (all) => [...new Set(all.map((it) => it.getAttribute("data-choice")))].sort());

for (const [at, game] of games.entries()) {
  test(`${game} is played to its end by clicks alone`, async (t) => {
    const table = await lay(t, game, "--seed", "7", ...(SHORT[game] ? ["--set", SHORT[game]] : []));
    // One page plays every seat, so that no move waits for another page to have shown the last.
    await fetch(`${table.host}/ask`, { method: "POST", body: JSON.stringify({ ask: "sight", value: "in_turn" }) });
    const [page, roll] = [await open(t, table.host, at % 2 ? PHONE : {}), dice(LUCKY[game] ?? 1)];
    if (await page.isVisible("dialog")) await page.getByText("stop covering").click();
    for (let now = await position(table.host); now.to_move; now = await position(table.host)) {
      await click(page, now.legal[roll(now.legal.length)], now.ply);
      await reach(page, now.ply + 1);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page is too wide");
    }
    await page.waitForSelector("body[data-ended]");
    assert.deepEqual(await choices(page), []);
  });
}

test("a move is built by touching things, taken back, and refused with its rule", async (t) => {
  const table = await lay(t, "chess");
  const [white, black] = [await open(t, table.seats.white), await open(t, table.seats.black)];
  assert.deepEqual(await choices(black), []);
  const height = async (/** @type {string} */ cell) => (await black.locator(`.spot[data-label^=${cell}]`).boundingBox())?.y ?? 0;
  assert.ok((await height("e8")) > (await height("e1")), "black sits nearest to black");
  await white.click(choice("g1"));
  assert.deepEqual(await choices(white), ["f3", "h3"]);
  await white.click('.spot[data-label^="e2"]');
  assert.deepEqual(await choices(white), ["e3", "e4"]);
  await white.click('.spot[data-label="e5"]');
  await white.waitForSelector("#message:not(:empty)");
  await white.keyboard.press("Escape");
  assert.equal((await choices(white)).length, 10);
  await click(white, "move e2 e4", 0);
  await reach(black, 1);
  await black.fill("#line input", "Nf6");
  await black.keyboard.press("Enter");
  await reach(white, 2);
  await white.click('[data-past="0"]');
  await white.waitForSelector("body.past");
  assert.deepEqual(await choices(white), []);
  await white.getByText("Back to the game").click();
  assert.ok((await choices(white)).includes("d1"));
});

test("the keyboard alone plays, and a double click moves once", async (t) => {
  const table = await lay(t, "tic-tac-toe");
  const page = await open(t, table.seats.x);
  for (const key of ["ArrowUp", "ArrowUp", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await reach(page, 1);
  assert.equal((await position(table.watch)).last.move, "place b2");

  const pig = await lay(t, "pig", "--bot", "p2=random");
  const roller = await open(t, pig.seats.p1);
  let posts = 0;
  roller.on("request", (request) => (posts += Number(request.url().endsWith("/move"))));
  await roller.dblclick(choice("roll"), { delay: 60 });
  await roller.waitForSelector('body:not([data-ply="0"])');
  assert.equal(posts, 1);
});

test("secret moves are made at once, and one that is half built outlasts another seat's", async (t) => {
  const table = await lay(t, "battleships");
  const red = await open(t, table.seats.red, PHONE);
  await red.tap(choice("a1"));
  await post(table.seats.blue, "moor c3 down");
  await reach(red, 1);
  await red.tap(choice("across"));
  await red.getByText("moor your battleship").waitFor();
  assert.equal(await red.locator('.piece[data-piece="carrier"]').count(), 5);
});

test("a tile that is turned up and back stays to be seen, though the game goes on", async (t) => {
  const table = await lay(t, "dragonic", "--seed", "1");
  await post(table.seats.p1, "choose body1");
  await post(table.seats.p2, "choose body2");
  const page = await open(t, table.watch);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  for (const [seat, move] of [["p1", "flip 1"], ["p1", "leave"], ["p2", "flip 2"]]) await post(table.seats[seat], move);
  while (!(await page.locator(".remembered, .face-remembered").count())) await page.clock.runFor(100);
  await page.clock.runFor(1000);
  assert.equal(await page.getAttribute("body", "data-ply"), "4");
  await page.clock.resume();
  await reach(page, 5);
});

test("a piece glides from where it stood", async (t) => {
  const table = await lay(t, "chess");
  const page = await open(t, table.watch, { reducedMotion: "no-preference" });
  const glide = page.evaluate(async () => {
    await new Promise((done) => new MutationObserver(done).observe(document.body, { attributeFilter: ["data-ply"] }));
    const frames = document.getAnimations().map((it) => /** @type {KeyframeEffect} */ (it.effect).getKeyframes());
    return frames.map(([first]) => String(first.translate).split(" ").map((it) => Math.round(parseFloat(it)) || 0));
  });
  await page.evaluate(() => {});
  await post(table.seats.white, "move g1 f3");
  // A square is 48 across.
  assert.deepEqual(await glide, [[48, 96]]);
});

test("a page finds its way back to a server that was killed", async (t) => {
  const table = await serve("tic-tac-toe", "--record", "killed.record");
  const page = await open(t, table.seats.o);
  await table.stop();
  await page.waitForSelector("#offline");
  await lay(t, "--resume", "killed.record");
  await post(table.seats.x, "place b2");
  await reach(page, 1);
  await click(page, "place a1", 1);
  await reach(page, 2);
  await page.waitForSelector("#offline", { state: "hidden" });
});

test("the host chooses a game and its options, and hands out a seat", async (t) => {
  const table = await lay(t);
  const host = await open(t, table.host);
  await host.getByText("Strandline").click();
  await host.selectOption("[name=players]", "3");
  await host.fill("[data-option=tides]", "1");
  await host.getByRole("button", { name: "Start" }).click();
  const seat = await open(t, (await host.getByText("Sit here").getAttribute("href")) ?? "");
  await host.waitForSelector(".here");
  assert.equal(await seat.textContent("h1"), "Strandline (3 players, tides=1)");
  await seat.locator(".hand .held").first().hover();
  await seat.waitForSelector("#zoom .face-text");
  await seat.getByRole("button", { name: "Rules" }).click();
  await seat.waitForSelector(".rulebook");
});
