// Loads the extras: the folders whose scripts only some ballots need, and a first ballot has no room for.
//
// An extra is bundled apart, so it would have its own copy of the socket, the session and all else that
// holds the page's state. Instead the page lends it these, and bundle.go points the extra's imports at borrowed.js.
import { onPress } from "../lib/action.js";
import { ApiError, backOff, hasCode, newKey, Refusal, requestWithRetries } from "../lib/api.js";
import { serverNow } from "../lib/clock.js";
import { byId, h } from "../lib/dom.js";
import { addMessages, language, locale, phrase, t } from "../lib/language.js";
import { ignorePresses, keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { setFresh, showError, toast } from "../lib/messages.js";
import { explain } from "../lib/sentences.js";
import { guestToken, load, signInHasExpired } from "../lib/session.js";
import { browserMemory } from "../lib/storage.js";
import { howToSignIn, takesPart } from "../parts/account.js";
import { signInAsGuest } from "./guest.js";

export const lent = {
  addMessages,
  ApiError,
  browserMemory,
  explain,
  guestToken,
  hasCode,
  howToSignIn,
  ignorePresses,
  keyedList,
  language,
  load,
  locale,
  newKey,
  onPress,
  phrase,
  Refusal,
  requestWithRetries,
  serverNow,
  setFresh,
  showError,
  signInAsGuest,
  signInHasExpired,
  t,
  takesPart,
  toast,
  watch,
};
Object.assign(window, { ovationLent: lent });

/**
 * @typedef {object} Extras
 * @property {typeof import("../coupons/main.js")} coupons
 * @property {typeof import("../meeting/main.js")} meeting
 * @property {typeof import("../questions/main.js")} questions
 */

/** @type {Record<string, Promise<any>>} */
const loading = {};

/** @template {keyof Extras} Name @param {Name} name @returns {Promise<Extras[Name]>} */
export function loadExtra(name) {
  loading[name] ??= importUntilLoaded(name);
  return loading[name];
}

/** @param {string} name */
async function importUntilLoaded(name) {
  const [script, href] = `${byId("main").dataset[name]}`.split(" ");
  const source = {};
  for (let attempt = 1; ; attempt++) {
    // A browser remembers that an address failed to import, so each attempt has its own.
    const both = [
      import(`${script}?${attempt}`),
      new Promise((load, error) =>
        document.head.append(h("link", { rel: "stylesheet", href, load, error })),
      ),
    ];
    const [loaded] = await Promise.all(both).catch((error) => [console.error(error)]);
    setFresh(source, Boolean(loaded));
    if (loaded) return loaded;
    await backOff(attempt);
  }
}
