// What a page says over its content: a lost connection, a passing message, or why it has nothing to show.
import { reports } from "./api.js";
import { byId, h, setText } from "./dom.js";
import { t } from "./language.js";
import { explain } from "./sentences.js";

const TOAST_MS = 7000;
// A reconnection quicker than this is not worth a voter's attention.
const GRACE_MS = 1000;

/** @type {Set<object>} */
const behind = new Set();
let toastTimer = 0;
let graceTimer = 0;

Object.assign(reports, { setFresh, showError });

/** @param {(string | Node)[]} words */
export function toast(...words) {
  byId("toast").replaceChildren(...words);
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => setText("toast", ""), TOAST_MS);
}

/** @param {unknown} error */
export function showError(error) {
  toast(explain(error));
}

/**
 * While any source of data is behind, the page says that it may be out of date, and has the class stale.
 * @param {object} source @param {boolean} fresh
 */
export function setFresh(source, fresh) {
  if (fresh) behind.delete(source);
  else behind.add(source);
  if (behind.size > 0) {
    graceTimer ||= window.setTimeout(() => showStale(true), GRACE_MS);
  } else {
    clearTimeout(graceTimer);
    graceTimer = 0;
    showStale(false);
  }
}

/** @param {boolean} stale */
function showStale(stale) {
  document.documentElement.classList.toggle("stale", stale);
  setText("connection", stale ? t("page.stale") : "");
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
    showInstead(t("page.failed"), h("p", {}, explain(error)));
  });
}
