// Loads the script in the folder meeting, which only some polls need and a first ballot has no room for.
/** @import { Poll } from "#graphql" */
import { onPress } from "../lib/action.js";
import { backOff, hasCode, newKey, requestWithRetries } from "../lib/api.js";
import { byId, h } from "../lib/dom.js";
import { setFresh } from "../lib/messages.js";
import { explain } from "../lib/sentences.js";
import { load } from "../lib/session.js";
import { browserMemory } from "../lib/storage.js";

/**
 * That script is bundled apart, so whatever it imports is a second copy. It is given these instead,
 * which hold the page's state: its session, its errors' classes and its listeners.
 */
export const services = {
  browserMemory,
  explain,
  hasCode,
  load,
  newKey,
  onPress,
  requestWithRetries,
};

/** @type {Promise<typeof import("../meeting/main.js")> | undefined} */
let loading;

/** @param {Poll} poll */
export function needsMeeting({ kind, seats, minVoters, eligibleCount }) {
  return kind !== "CHOICE" || seats > 1 || minVoters !== null || eligibleCount !== null;
}

export function loadMeeting() {
  loading ??= importUntilLoaded();
  return loading;
}

async function importUntilLoaded() {
  const { script, css } = byId("main").dataset;
  for (let attempt = 1; ; attempt++) {
    // A browser remembers that an address failed to import, so each attempt has its own.
    const loaded = await import(`${script}?${attempt}`).catch(console.error);
    setFresh(services, Boolean(loaded));
    if (loaded) {
      document.head.append(h("link", { rel: "stylesheet", href: `${css}` }));
      return loaded;
    }
    await backOff(attempt);
  }
}
