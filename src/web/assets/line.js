// The line to the server. Frames come down a socket that mends itself, and all else is a request.

import { part } from "./dom.js";

const link = location.origin + location.pathname;
/** Milliseconds of silence after which the socket is asked whether it is alive, and that it has to answer in. */
const [QUIET, GRACE] = [25_000, 4000];

/** @type {WebSocket | undefined} */
let socket;
/** @type {(text: string) => void} */
let receive = () => {};
let [failures, timer, heard] = [0, 0, 0];

/**
 * @param {string} path
 * @param {object} [body] With one, it is posted.
 * @returns {Promise<Response>} It fails with the server's reason.
 */
export async function request(path, body) {
  // Under the page's own policy some browsers would give its origin as `null`. No referrer is sent either way.
  /** @type {RequestInit} */
  const post = { method: "POST", body: JSON.stringify(body), referrer: "", referrerPolicy: "strict-origin" };
  const options = body && { ...post, headers: { "Content-Type": "application/json" } };
  const response = await fetch(`${link}/${path}`, options).catch(() => null);
  if (response?.ok) return response;
  const refusal = await response?.json().catch(() => null);
  throw new Error(refusal?.error ?? "the table cannot be reached just now", { cause: refusal?.code });
}

/**
 * Hands on the present frame, and each that follows.
 * @param {(text: string) => void} receiver
 */
export function listen(receiver) {
  receive = receiver;
  connect();
  const wake = () => document.hidden || (socket?.readyState === WebSocket.OPEN ? probe() : connect());
  document.addEventListener("visibilitychange", wake);
  window.addEventListener("online", wake);
}

/**
 * Makes sure that the frames of a request that was made at this time arrive.
 * @param {number} since
 */
export function expectFrames(since) {
  if (socket?.readyState !== WebSocket.OPEN) void fetchFrame();
  else setTimeout(() => heard < since && probe(), 1000);
}

function connect() {
  if (socket) socket.onmessage = socket.onclose = null;
  socket?.close();
  socket = new WebSocket(`${link.replace(/^http/, "ws")}/socket`);
  later(connect, 3 * GRACE);
  socket.onmessage = ({ data }) => {
    [failures, heard, part("offline").hidden] = [0, performance.now(), true];
    later(probe, QUIET);
    if (data) receive(data);
  };
  socket.onclose = () => {
    later(connect, Math.min(2000, 150 * 2 ** failures++));
    if (failures > 1) void fetchFrame();
  };
}

/** Where a proxy lets no socket through, this alone keeps the page going. */
async function fetchFrame() {
  let why = "Reconnecting…";
  const text = await request("frame").then((response) => response.text()).catch((refusal) => {
    if (refusal.cause === "unknown_name") why = "This link is of an earlier table. Ask the host for a new one.";
    return "";
  });
  if (socket?.readyState === WebSocket.OPEN) return;
  part("offline").textContent = why;
  part("offline").hidden = Boolean(text);
  if (text) receive(text);
}

function probe() {
  if (socket?.readyState !== WebSocket.OPEN) return;
  socket.send("");
  later(connect, GRACE);
}

/**
 * @param {() => void} work It takes the place of whatever was to be done.
 * @param {number} delay
 */
function later(work, delay) {
  clearTimeout(timer);
  timer = setTimeout(work, delay);
}
