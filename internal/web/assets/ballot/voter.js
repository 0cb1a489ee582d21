// This browser's part in one poll: who it votes as, and casting a ballot exactly once.
/** @import { Account, Poll } from "../lib/types.js" */
import { hasCode, insist, newKey, REFUSALS, Refusal } from "../lib/api.js";
import { explain } from "../lib/sentences.js";
import { guestToken, load, rememberedGuest, rememberGuest } from "../lib/session.js";
import { browserMemory } from "../lib/storage.js";
import { signInAsGuest } from "./guest.js";

const STANDING = "viewerBallot { optionIds } viewerBallotsLeft";
const RECALL = `query($id: ID!) { poll(id: $id) { ${STANDING} } }`;
const VOTE = `mutation($id: ID!, $optionIds: [ID!]!, $key: String) {
  pollVote(id: $id, optionIds: $optionIds, idempotencyKey: $key) { poll { ${STANDING} } ${REFUSALS} }
}`;

/** @typedef {{viewerBallot: {optionIds: string[]} | null, viewerBallotsLeft: number}} Standing */

export class Voter {
  /** @type {string | undefined} */
  token;
  /** @type {string[]} The options of the latest ballot. */
  chosenIds = [];
  ballotsLeft;
  /** @type {string[] | undefined} The options of the ballot that is on its way. */
  sending;
  /** @type {"captcha" | "server" | undefined} What that ballot is held up by. */
  waitingFor;
  /** Why the last ballot was not counted. */
  problem = "";

  #id;
  #user;
  #captcha;
  #changed;

  /**
   * @param {Poll} poll @param {Account | undefined} user
   * @param {import("./guest.js").Captcha | null} captcha @param {() => void} changed
   */
  constructor(poll, user, captcha, changed) {
    this.#id = poll.id;
    this.#user = user;
    this.#captcha = captcha;
    this.#changed = changed;
    this.token = user?.token;
    this.ballotsLeft = poll.ballotsPerVoter;
  }

  get hasVoted() {
    return this.chosenIds.length > 0;
  }

  get isGuest() {
    return !this.#user || this.token !== this.#user.token;
  }

  /** @param {Poll} poll */
  mayVoteIn(poll) {
    return this.ballotsLeft > 0 && (poll.allowGuests || !this.isGuest);
  }

  /** Finds earlier ballots. One who voted as a guest stays that guest here, even after signing in. */
  async recall() {
    for (const account of [this.#user, await rememberedGuest()]) {
      if (!account || this.hasVoted) continue;
      const { poll } = await load(RECALL, { id: this.#id }, account.token);
      if (account !== this.#user && !poll.viewerBallot) continue;
      this.token = account.token;
      this.#take(poll);
    }
  }

  /** Sends the ballot that was on its way when this page was last open, if there was one. */
  async resume() {
    const unanswered = this.#unanswered;
    if (unanswered && (this.token ?? guestToken())) await this.cast(unanswered.optionIds);
  }

  /** @param {string[]} optionIds */
  async cast(optionIds) {
    if (this.sending) return;
    this.sending = optionIds;
    this.problem = "";
    this.#changed();
    try {
      this.token ??= guestToken() ?? (await signInAsGuest(this.#captcha, this.#waitFor));
      await this.#send(optionIds);
    } catch (error) {
      this.problem = explain(error);
      if (this.isGuest && hasCode(error, "UNAUTHENTICATED")) {
        rememberGuest(undefined);
        this.token = undefined;
        this.problem = "That did not go through. Please choose again.";
      }
    }
    this.sending = this.waitingFor = undefined;
    this.#changed();
  }

  /** @param {string[]} optionIds */
  async #send(optionIds) {
    const options = { token: this.token, onRepeat: () => this.#waitFor("server") };
    // Until the server has answered a key, every attempt uses it, so at most one of them counts.
    const ballot = { optionIds, key: this.#unanswered?.key ?? newKey() };
    this.#unanswered = ballot;
    try {
      const { pollVote } = await insist(VOTE, { id: this.#id, ...ballot }, options);
      this.#unanswered = undefined;
      this.#take(pollVote.poll);
    } catch (error) {
      if (error instanceof Refusal) this.#unanswered = undefined;
      if (hasCode(error, "ALREADY_VOTED", "CONFLICT")) {
        this.#take((await insist(RECALL, { id: this.#id }, options)).poll);
        this.problem = "You had already voted, and that earlier ballot stands.";
      } else if (hasCode(error, "INVALID")) {
        this.problem = "The options have changed. Please choose again.";
      } else {
        throw error;
      }
    }
  }

  /** @param {Standing} standing */
  #take({ viewerBallot, viewerBallotsLeft }) {
    this.chosenIds = viewerBallot?.optionIds ?? [];
    this.ballotsLeft = viewerBallotsLeft;
  }

  /** @param {Voter["waitingFor"]} cause */
  #waitFor = (cause) => {
    this.waitingFor = cause;
    this.#changed();
  };

  /** A ballot is remembered for its voter, so that nobody else who signs in here sends it. */
  get #memoryName() {
    return `ballot:${this.#id}:${this.isGuest ? "" : this.#user?.viewer.id}`;
  }

  /** @returns {{optionIds: string[], key: string} | undefined} */
  get #unanswered() {
    const text = browserMemory.get(this.#memoryName);
    return text ? JSON.parse(text) : undefined;
  }

  set #unanswered(ballot) {
    browserMemory.set(this.#memoryName, ballot && JSON.stringify(ballot));
  }
}
