// What the site's page remembers for itself and its frames: the guest, and ballots on their way. A
// frame's own storage would not do, since a browser keeps it apart from the page's and may drop it.
/** @import { Change } from "./messages.js" */
import { ENDPOINT } from "../lib/api.js";
import { Memory } from "../lib/storage.js";

export const SERVER = new URL(ENDPOINT).origin;

const PREFIX = `ovation ${SERVER} `;
const memory = new Memory(() => localStorage, PREFIX);
/** @type {Set<string>} */
const names = new Set();

/** @type {Set<(change: Change, source?: unknown) => void>} Each hears of every change, in any tab. */
export const keptListeners = new Set();

/** @param {string} name */
export function kept(name) {
  return memory.get(name);
}

/** @returns {Change[]} */
export function allKept() {
  return [...names].map((name) => ({ name, value: kept(name) }));
}

/** @param {string} name @param {string | undefined} value @param {unknown} [source] Who has changed it. */
export function keep(name, value, source) {
  memory.set(name, value);
  announce(PREFIX + name, source);
}

/** @param {string | null} key @param {unknown} [source] */
function announce(key, source) {
  if (!key?.startsWith(PREFIX)) return;
  const name = key.slice(PREFIX.length);
  names.add(name);
  for (const listener of keptListeners) listener({ name, value: kept(name) }, source);
}

addEventListener("storage", ({ key }) => announce(key));
try {
  for (const key of Object.keys(localStorage)) announce(key);
} catch {
  // With storage blocked, the visitor is one guest until the next load.
}
