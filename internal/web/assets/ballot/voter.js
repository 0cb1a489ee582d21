// This browser's part in one poll: who it votes as, and casting a ballot exactly once.
/** @import { OwnBallot, Poll } from "#graphql" */
/** @import { Account } from "../lib/session.js" */
/** @import { VariablesOf } from "../lib/operation.js" */
/** @import { Attempt } from "../lib/action.js" */
/** @import { Standing } from "./standing.js" */
import { ApiError, hasCode, Refusal, requestWithRetries } from "../lib/api.js";
import { gql } from "../lib/gql.js";
import { guestToken, rememberGuest, signInHasExpired } from "../lib/session.js";
import { signInAsGuest } from "./guest.js";
import { Outbox } from "./outbox.js";
import { ballotsSpent, readGuestStanding, readStanding } from "./standing.js";
import { STANDING } from "./standing-fields.js";

const VOTE = gql(
  `mutation($id: ID!, $optionIds: [ID!]!, $replaces: ID, $key: String) {
  pollVote(id: $id, optionIds: $optionIds, replaces: $replaces, idempotencyKey: $key) {
    poll { ...LatestStanding } userErrors { code message field }
  }
}`,
  STANDING,
);
const NOT_LISTED = { code: "NOT_LISTED", message: "is not on the list of voters", field: null };
// These refusals mean that the page was wrong about where the voter stands.
const MISTAKES = ["ALREADY_VOTED", "CONFLICT", "NOT_VOTED", "NOT_LISTED"];

export class Voter {
  /** @type {OwnBallot | null} The latest one. */
  ballot = null;
  /** @type {OwnBallot[]} All that have not been replaced, oldest first. */
  ballots = [];
  ballotsLeft;
  isGuest;
  /** Whether the last ballot that this page cast replaced another. */
  hasChanged = false;
  /** @type {string[] | undefined} The options of the ballot that is on its way. */
  sending;
  /** @type {"captcha" | "server" | undefined} What that ballot is held up by. */
  waitingFor;
  /** @type {unknown} Why the last ballot was not counted. */
  problem;
  /** Whether that ballot got no answer, and the server has not said since which ballots it has. */
  isUnsure = false;
  /**
   * A meeting replaces this, to keep receipts.
   * @param {VariablesOf<typeof VOTE>} variables @param {import("../lib/api.js").Options} options
   */
  send = (variables, options) => requestWithRetries(VOTE, variables, options);

  #id;
  #user;
  #captcha;
  #changed;
  #ignoresGuest = false;
  /** @type {string | undefined} The ballot that the last one was sent to replace. */
  #replaced;
  /** These number the readings and the ballots, so that an older answer cannot replace a newer one. */
  #asked = 0;
  #answered = 0;

  /**
   * @param {Poll} poll @param {Account | undefined} user
   * @param {import("#schema").Captcha | null} captcha @param {() => void} changed
   */
  constructor(poll, user, captcha, changed) {
    this.#id = poll.id;
    this.#user = user;
    this.#captcha = captcha;
    this.#changed = changed;
    this.isGuest = !user;
    this.ballotsLeft = poll.ballotsPerVoter;
  }

  get token() {
    return this.isGuest ? guestToken() : this.#user?.token;
  }

  get hasVoted() {
    return this.ballot !== null;
  }

  get counted() {
    return this.ballots.filter(({ status }) => status === "COUNTED");
  }

  get voidedCount() {
    return this.ballots.length - this.counted.length;
  }

  /** @param {Poll} poll */
  mayVoteIn(poll) {
    return this.ballotsLeft > 0 && (poll.allowGuests || !this.isGuest) && !signInHasExpired();
  }

  /** @param {Poll} poll */
  mayChangeIn(poll) {
    return poll.allowChange && this.counted.length > 0 && !signInHasExpired();
  }

  /** Whether the poll has a list of voters that this one is not on. @param {Poll} poll */
  isLeftOutOf(poll) {
    if (poll.eligibleCount === null || this.hasVoted) return false;
    return this.isGuest || this.ballotsLeft === 0;
  }

  /**
   * Reads where this voter stands. Someone who voted as a guest and then signed in is shown that
   * ballot, for as long as it counts, so that signing in does not invite a second one.
   */
  async reload() {
    const turn = ++this.#asked;
    const own = this.#user && (await readStanding(this.#id, this.#user.token));
    const asksGuest = !own?.viewerBallot && !this.#ignoresGuest;
    const guest = asksGuest ? await readGuestStanding(this.#id) : undefined;
    if (turn < this.#answered || this.sending) return;
    this.#answered = turn;
    const guestBallots = guest?.viewerBallots ?? [guest?.viewerBallot];
    this.isGuest = !own || guestBallots.some((ballot) => ballot?.status === "COUNTED");
    const standing = this.isGuest ? guest : own;
    const isAnother = standing && standing.viewerBallot?.id !== this.ballot?.id;
    if (isAnother && hasCode(this.problem, "UNAVAILABLE")) {
      // The ballot that got no answer has counted.
      this.problem = undefined;
      this.hasChanged = Boolean(this.#replaced);
    }
    if (standing) this.#take(standing);
    if (hasCode(this.problem, "NOT_LISTED") && this.ballotsLeft > 0) this.problem = undefined;
    this.isUnsure = false;
    this.#changed();
  }

  /** For a signed-in user who says that the guest was someone else. */
  voteAsUser() {
    this.#ignoresGuest = true;
    return this.reload();
  }

  /** The ballot that was on its way when this page was last open, if one was. */
  get unsent() {
    return signInHasExpired() ? undefined : this.outbox.due(this.ballot?.id);
  }

  /** @param {import("./outbox.js").Choice} choice @param {Attempt} attempt */
  async cast(choice, { signal, onRepeat }) {
    const outbox = this.outbox;
    const key = outbox.put(choice, this.ballot?.id);
    const attempt = {
      signal,
      onRepeat: () => {
        onRepeat();
        this.#waitFor("server");
      },
    };
    signal.addEventListener("abort", () => outbox.giveUp());
    this.#replaced = choice.replaces;
    this.sending = choice.optionIds;
    this.problem = undefined;
    this.#changed();
    let missesBallots = false;
    try {
      const showSolving = (/** @type {boolean} */ on) => this.#waitFor(on ? "captcha" : undefined);
      const token = this.token ?? (await signInAsGuest(this.#captcha, attempt, showSolving));
      this.#changed();
      if (signal.aborted) throw new ApiError("NOT_SENT", "the ballot was cancelled");
      const variables = { id: this.#id, ...choice, key };
      const { poll } = (await this.send(variables, { token, ...attempt })).pollVote;
      const kept = this.ballots.filter(({ id }) => id !== choice.replaces);
      if (poll) this.#take(poll, kept);
      // Another device may have cast some.
      missesBallots = poll !== null && ballotsSpent(poll) !== this.ballots.length;
      this.hasChanged = Boolean(choice.replaces);
      outbox.clear();
    } catch (error) {
      if (error instanceof Refusal) outbox.clear();
      else outbox.giveUp();
      this.problem = error;
      // On this page, NOT_ELIGIBLE has the message of a coupon's refusal.
      if (hasCode(error, "NOT_ELIGIBLE")) this.problem = new Refusal(NOT_LISTED);
      if (this.isGuest && hasCode(error, "UNAUTHENTICATED")) {
        rememberGuest(undefined);
        this.problem = new ApiError("NOT_SENT", "the guest's token has expired");
      }
    }
    this.sending = this.waitingFor = undefined;
    this.#answered = ++this.#asked;
    this.isUnsure = hasCode(this.problem, "UNAVAILABLE");
    if (missesBallots || hasCode(this.problem, ...MISTAKES)) await this.reload();
    this.#changed();
  }

  get outbox() {
    return new Outbox(this.#id, this.isGuest ? undefined : this.#user);
  }

  /** @param {Standing} standing @param {OwnBallot[]} [earlier] The ballots before the latest one. */
  #take({ viewerBallot, viewerBallots, viewerBallotsLeft }, earlier = []) {
    const others = earlier.filter(({ id }) => id !== viewerBallot?.id);
    this.ballot = viewerBallot;
    this.ballots = viewerBallots ?? (viewerBallot ? [...others, viewerBallot] : []);
    this.ballotsLeft = viewerBallotsLeft;
  }

  /** @param {Voter["waitingFor"]} cause */
  #waitFor(cause) {
    this.waitingFor = cause;
    this.#changed();
  }
}
