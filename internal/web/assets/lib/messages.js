// What a page says over its content: a lost connection, a passing message, or why it has nothing to show.
import { byId, h, setText } from "./dom.js";
import { explain } from "./sentences.js";

const TOAST_MS = 7000;
// A reconnection quicker than this is not worth a voter's attention.
const GRACE_MS = 1000;

let toastTimer = 0;
let graceTimer = 0;

/** @param {string} sentence */
export function toast(sentence) {
  setText("toast", sentence);
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => setText("toast", ""), TOAST_MS);
}

/** @param {unknown} error */
export function complain(error) {
  toast(explain(error));
}

/** @param {boolean} connected */
export function showConnection(connected) {
  if (connected) {
    clearTimeout(graceTimer);
    graceTimer = 0;
    setText("connection", "");
  } else {
    const show = () => setText("connection", "Connection lost. Reconnecting…");
    graceTimer ||= window.setTimeout(show, GRACE_MS);
  }
}

/**
 * Replaces the page's content.
 * @param {string} title @param {(Node | string)[]} details
 */
export function showInstead(title, ...details) {
  byId("main").replaceWith(
    h("main", { id: "main", class: "instead stack" }, h("h1", {}, title), ...details),
  );
}

/**
 * Runs a page, and says why if it cannot start.
 * @param {() => Promise<unknown>} start
 */
export function run(start) {
  start().catch((error) => {
    showInstead("This page could not load", h("p", {}, explain(error)));
  });
}
