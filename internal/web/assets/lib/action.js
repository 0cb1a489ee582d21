// The one way to run what a user asks for: once, visibly, and until it is cancelled.
import { byId, h } from "./dom.js";
import { t } from "./language.js";
import { showError } from "./messages.js";

const DOUBLE_CLICK_MS = 500;

/**
 * What an action hands to `requestWithRetries`, so that the user sees its repeats and can stop them.
 * @typedef {{signal: AbortSignal, onRepeat: () => void}} Attempt
 */

/** @type {Set<AbortController>} The actions that are repeating a request. */
const repeating = new Set();

/**
 * Runs action on a press, unless the button is disabled, still busy or has only just
 * taken the place of another. What it throws is shown.
 * @param {HTMLElement} button @param {(attempt: Attempt) => unknown} action
 */
export function onPress(button, action) {
  button.addEventListener("click", async () => {
    if (button.matches("[aria-disabled=true], .busy, .moved")) return;
    showBusy(button, true);
    await perform(action);
    showBusy(button, false);
  });
}

/** Runs an action that no button has started. @param {(attempt: Attempt) => unknown} action */
export async function perform(action) {
  const control = new AbortController();
  try {
    await action({ signal: control.signal, onRepeat: () => showRepeating(control, true) });
  } catch (error) {
    showError(error);
  }
  showRepeating(control, false);
}

/** @param {HTMLElement} element @param {boolean} busy */
export function showBusy(element, busy) {
  element.classList.toggle("busy", busy);
  element.setAttribute("aria-busy", String(busy));
}

/**
 * Offers to cancel, for as long as any action is repeating.
 * @param {AbortController} control @param {boolean} isRepeating
 */
export function showRepeating(control, isRepeating) {
  if (isRepeating) repeating.add(control);
  else repeating.delete(control);
  const bar = byId("trying");
  if (repeating.size === 0) return bar.replaceChildren();
  if (bar.hasChildNodes()) return;
  const click = () => {
    for (const each of repeating) each.abort();
    repeating.clear();
    bar.replaceChildren();
  };
  const cancel = h("button", { type: "button", class: "small", click }, t("action.cancel"));
  bar.append(t("action.trying"), cancel);
}

/** @param {Event} event */
function isOnButton(event) {
  return event.target instanceof Element && event.target.closest("button") !== null;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Covers the spot that was pressed for a moment. Not every phone counts its taps, and a second tap
 * would land on whatever the first has put there.
 * @param {MouseEvent} click
 */
function shield({ clientX, clientY }) {
  const cover = h("div", { class: "shield", mousedown: swallow });
  cover.style.left = `${clientX}px`;
  cover.style.top = `${clientY}px`;
  // A modal dialog lies above everything that is outside it.
  const dialog = document.querySelector("dialog[open]");
  (dialog ?? document.body).append(cover);
  const follow = () => cover.isConnected && document.body.append(cover);
  dialog?.addEventListener("close", follow, { once: true });
  setTimeout(() => cover.remove(), DOUBLE_CLICK_MS);
}

// A click's detail counts the clicks in a row, and is 0 for a key.
addEventListener("click", (event) => event.detail > 1 && isOnButton(event) && swallow(event), true);
addEventListener("click", (event) => event.detail === 1 && isOnButton(event) && shield(event));
// A held Enter key would press a button again and again.
addEventListener(
  "keydown",
  (event) => event.repeat && event.key === "Enter" && isOnButton(event) && swallow(event),
  true,
);
