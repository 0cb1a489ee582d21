// This browser's part in a board: asking and voting, and what it remembers of both.
//
// A hall's phones do not ask the server what they have voted for. Where the memory is wrong, as on a
// user's second device, the refusal of the next press corrects it.
/** @import { Captcha } from "#schema" */
/** @import { Attempt } from "../lib/action.js" */
/** @import { Account } from "../lib/session.js" */
import { signInAsGuest } from "../ballot/guest.js";
import { ApiError, hasCode, requestWithRetries } from "../lib/api.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { explain } from "../lib/sentences.js";
import { guestToken, signInHasExpired } from "../lib/session.js";
import { browserMemory } from "../lib/storage.js";
import { howToSignIn } from "../parts/account.js";

export const QUESTION = gql("fragment Question on Article { id title votes status postedAt }");
const ASK = gql(
  `mutation($input: ArticlePostInput!, $key: String) {
  articlePost(input: $input, idempotencyKey: $key) { article { ...Question } userErrors { code message field } }
}`,
  QUESTION,
);
const VOTE = gql(
  "mutation($id: ID!) { it: articleVote(id: $id) { article { votes } userErrors { code message field } } }",
);
const UNVOTE = gql(
  "mutation($id: ID!) { it: articleUnvote(id: $id) { article { votes } userErrors { code message field } } }",
);

/** @typedef {{voted: string[], asked: {id: string, title: string}[]}} Record */

export class Participant {
  #user;
  #captcha;

  /** @param {string} board @param {Account | undefined} user @param {Captcha | null} captcha */
  constructor(board, user, captcha) {
    this.board = board;
    this.userId = user?.viewer.id ?? "";
    this.#user = user;
    this.#captcha = captcha;
  }

  get token() {
    return this.#user?.token ?? guestToken();
  }

  /** @returns {Record} */
  get record() {
    return browserMemory.getJSON(this.#name) ?? { voted: [], asked: [] };
  }

  /** @param {string} title @param {string} key @param {Attempt} attempt */
  async ask(title, key, attempt) {
    const variables = { input: { board: this.board, title }, key };
    const options = await this.#signedIn(attempt);
    const { article } = (await requestWithRetries(ASK, variables, options)).articlePost;
    // A repeat finds no article if the first attempt's has been removed since.
    if (!article) throw new ApiError("NOT_FOUND", "the question has been removed");
    this.#noteAsked(article);
    return article;
  }

  /**
   * Returns the question's new count, if the reply had one.
   * @param {{id: string, title: string}} question @param {boolean} wanted @param {Attempt} attempt
   */
  async setVote(question, wanted, attempt) {
    const { id } = question;
    const options = await this.#signedIn(attempt);
    let votes;
    try {
      votes = (await requestWithRetries(wanted ? VOTE : UNVOTE, { id }, options)).it.article?.votes;
    } catch (error) {
      if (hasCode(error, "OWN_ARTICLE")) this.#noteAsked(question);
      // These say that it is as the voter wants it already.
      if (!hasCode(error, "ALREADY_VOTED", "NOT_VOTED")) throw error;
    }
    const others = this.record.voted.filter((each) => each !== id);
    browserMemory.setJSON(this.#name, { ...this.record, voted: wanted ? [...others, id] : others });
    return votes;
  }

  /** A guest whose token is replaced is another voter, and the end of a token tells them apart. */
  get #name() {
    return `questions:${this.board}:${this.userId || guestToken()?.slice(-8)}`;
  }

  /** @param {{id: string, title: string}} question */
  #noteAsked({ id, title }) {
    const others = this.record.asked.filter((each) => each.id !== id);
    browserMemory.setJSON(this.#name, { ...this.record, asked: [{ id, title }, ...others] });
  }

  /** @param {Attempt} attempt */
  async #signedIn(attempt) {
    if (signInHasExpired()) throw new ApiError("SIGN_IN_REQUIRED", "the sign-in has expired");
    const token = this.token ?? (await signInAsGuest(this.#captcha, attempt, () => {}));
    return { token, ...attempt };
  }
}

/** The page's own sentences for these codes speak of ballots. @param {unknown} error */
export function whyRefused(error) {
  if (hasCode(error, "SIGN_IN_REQUIRED")) return [t("questions.needsSignIn"), " ", howToSignIn()];
  if (hasCode(error, "INVALID")) return [t("questions.invalid")];
  if (hasCode(error, "OWN_ARTICLE")) return [t("questions.ownVote")];
  const unsent = ["NOT_SENT", "CAPTCHA_WRONG", "CAPTCHA_FAILED", "CAPTCHA_UNLOADED"];
  return [hasCode(error, ...unsent) ? t("questions.notSent") : explain(error)];
}
