// Sends ballots, for the voter or for a member whom they represent, and keeps a secret poll's receipts.
/** @import { Poll } from "#graphql" */
/** @import { Options } from "../lib/api.js" */
/** @import { VariablesOf } from "../lib/operation.js" */
/** @import { Account } from "../lib/session.js" */

import { STANDING } from "../ballot/standing-fields.js";
import { hasCode, newKey, requestWithRetries } from "../lib/api.js";
import { gql } from "../lib/gql.js";
import { browserMemory } from "../lib/storage.js";

/**
 * What is kept of one member's secret ballot, which is never its choices.
 * @typedef {object} Kept
 * @property {string} [memberId] Left out for the voter's own ballot.
 * @property {string} [receipt]
 * @property {string[]} keys Those that have had no answer. One of them may have counted.
 */

const VOTE = gql(
  `mutation($id: ID!, $optionIds: [ID!]!, $replaces: ID, $key: String, $memberId: ID) {
    pollVote(id: $id, optionIds: $optionIds, replaces: $replaces, idempotencyKey: $key, onBehalfOf: $memberId) {
      ballot { receipt } poll { ...LatestStanding } userErrors { code message field }
    }
  }`,
  STANDING,
);

export class Sender {
  #poll;
  #token;
  #name;

  /** @param {() => Poll} poll @param {Account | undefined} user */
  constructor(poll, user) {
    this.#poll = poll;
    this.#token = user?.token;
    this.#name = `receipts:${poll().id}:${user?.viewer.id}`;
  }

  /** @param {VariablesOf<typeof VOTE>} variables @param {Options} options */
  async send(variables, options) {
    const sending = { token: this.#token, ...options };
    if (!this.#poll().secret) return requestWithRetries(VOTE, variables, sending);
    // The server does not compare a secret repeat's choices. With an earlier press's key, it would
    // confirm this choice while the earlier one stands. A member has one ballot, so none counts twice.
    const key = newKey();
    const memberId = variables.memberId ?? undefined;
    this.#change(memberId, (kept) => kept.keys.push(key));
    return this.#sendSecret({ ...variables, key }, sending);
  }

  receipts() {
    return this.#read().flatMap(({ memberId, receipt }) => (receipt ? { memberId, receipt } : []));
  }

  /**
   * Repeats the keys that had no answer, since the repeat of the one that counted returns its receipt.
   * These members have voted, so no repeat can cast a ballot, whichever option it names.
   * @param {string[]} memberIds @param {boolean} own Whether the voter has voted too.
   */
  async recoverReceipts(memberIds, own) {
    const { id, status, options } = this.#poll();
    for (const { memberId, keys } of this.#read()) {
      if (status !== "OPEN" || !(memberId ? memberIds.includes(memberId) : own)) continue;
      for (const key of keys) {
        const variables = { id, optionIds: [options[0].id], key, memberId };
        await this.#sendSecret(variables, { token: this.#token, attempts: 3 }).catch(() => {});
      }
    }
  }

  /** @param {VariablesOf<typeof VOTE> & {key: string}} variables @param {Options} options */
  async #sendSecret(variables, options) {
    const memberId = variables.memberId ?? undefined;
    try {
      const reply = await requestWithRetries(VOTE, variables, options);
      const receipt = reply.pollVote.ballot?.receipt;
      if (receipt) this.#change(memberId, (kept) => Object.assign(kept, { receipt, keys: [] }));
      return reply;
    } catch (error) {
      if (hasCode(error, "ALREADY_VOTED")) {
        this.#change(memberId, (kept) => {
          kept.keys = kept.keys.filter((key) => key !== variables.key);
        });
      }
      throw error;
    }
  }

  /** @returns {Kept[]} */
  #read() {
    return browserMemory.getJSON(this.#name) ?? [];
  }

  /** @param {string | undefined} memberId @param {(kept: Kept) => unknown} change */
  #change(memberId, change) {
    const all = this.#read();
    if (!all.some((kept) => kept.memberId === memberId)) all.push({ memberId, keys: [] });
    for (const kept of all) if (kept.memberId === memberId) change(kept);
    browserMemory.setJSON(this.#name, all);
  }
}
