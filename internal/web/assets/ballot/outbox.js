// The ballot that has no answer yet, kept across a reload. Until the server has answered its key,
// every attempt uses that key, so at most one of them counts.
import { newKey } from "../lib/api.js";
import { serverNow } from "../lib/clock.js";
import { browserMemory } from "../lib/storage.js";

// A voter who comes back later than this no longer expects the page to act by itself.
const RESEND_WITHIN_MS = 3_600_000;

/** @typedef {{optionIds: string[], replaces?: string}} Choice */

export class Outbox {
  #name;
  #sender;

  /** @param {string} pollId @param {import("../lib/session.js").Account | undefined} user */
  constructor(pollId, user) {
    this.#name = `ballot:${pollId}:${user?.viewer.id ?? ""}`;
    // The end of a token tells one sign-in from the next, and is of no use to a thief.
    this.#sender = user?.token.slice(-8) ?? "guest";
  }

  /**
   * @param {Choice} choice @param {string | undefined} latestId That of the voter's latest ballot.
   * @returns {string} The key.
   */
  put(choice, latestId) {
    const earlier = browserMemory.getJSON(this.#name);
    // Another latest ballot means that the earlier one did count, so its key is spent.
    const key = earlier && earlier.latestId === latestId ? earlier.key : newKey();
    const ballot = { choice, key, latestId, sender: this.#sender, at: serverNow() };
    browserMemory.setJSON(this.#name, ballot);
    return key;
  }

  /**
   * Returns the choice to send again, unasked: only under the sign-in that made it.
   * @param {string | undefined} latestId @returns {Choice | undefined}
   */
  due(latestId) {
    const ballot = browserMemory.getJSON(this.#name);
    if (ballot?.sender !== this.#sender || ballot.latestId !== latestId) return undefined;
    return serverNow() - ballot.at < RESEND_WITHIN_MS ? ballot.choice : undefined;
  }

  /** Keeps the key, but never sends the ballot unasked: the voter has been told that it failed. */
  giveUp() {
    const ballot = browserMemory.getJSON(this.#name);
    browserMemory.setJSON(this.#name, ballot && { key: ballot.key, latestId: ballot.latestId });
  }

  clear() {
    browserMemory.set(this.#name, undefined);
  }
}
