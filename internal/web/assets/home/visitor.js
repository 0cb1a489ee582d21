// Who is at a board: the signed-in user, or else this browser's guest where the board lets guests in.
/** @import { BoardRules } from "#graphql" */
/** @import { Audience, Captcha } from "#schema" */
/** @import { Attempt } from "../lib/action.js" */
/** @import { Account } from "../lib/session.js" */

import { signInAsGuest } from "../ballot/guest.js";
import { hasCode } from "../lib/api.js";
import { guestToken, signInHasExpired } from "../lib/session.js";
import { moderates } from "../parts/account.js";

export class Visitor {
  #captcha;
  /** @type {Promise<string> | undefined} Presses that come while a guest signs in share that sign-in. */
  #signingIn;

  /** @param {BoardRules} board @param {Account | undefined} user @param {Captcha | null} captcha */
  constructor(board, user, captcha) {
    this.board = board;
    this.user = user;
    this.#captcha = captcha;
  }

  /** Undefined for a guest who has yet to vote or post. */
  get token() {
    const { whoPosts, whoVotes } = this.board;
    if (this.user || (this.mustSignIn(whoPosts) && this.mustSignIn(whoVotes))) {
      return this.user?.token;
    }
    return guestToken();
  }

  /** A user whose sign-in has expired is not taken for a guest. @param {Audience} audience */
  mustSignIn(audience) {
    return !this.user && (audience !== "ANYONE" || signInHasExpired());
  }

  /** @param {Audience} audience */
  isLeftOutOf(audience) {
    return audience === "MODERATORS" && !moderates(this.user);
  }

  /**
   * Runs a mutation with the visitor's token, and first makes a guest of one who has none.
   * @template Result
   * @param {Attempt} attempt @param {(token: string) => Promise<Result>} send
   */
  async act(attempt, send) {
    return this.read(async (token) => send(token ?? (await this.#signIn(attempt))));
  }

  /**
   * Runs a request with the visitor's token, if there is one.
   * @template Result
   * @param {(token: string | undefined) => Promise<Result>} send
   */
  async read(send) {
    const { token } = this;
    try {
      return await send(token);
    } catch (error) {
      if (this.user || !token || !hasCode(error, "UNAUTHENTICATED")) throw error;
      // The guest's token has expired, and the session has just forgotten it.
      return send(this.token);
    }
  }

  /** @param {Attempt} attempt */
  async #signIn(attempt) {
    // Nothing outside a modal dialog can be pressed, and a CAPTCHA puts its puzzle there.
    const dialog = this.#captcha && document.querySelector("dialog[open]");
    if (dialog instanceof HTMLDialogElement) dialog.close();
    try {
      this.#signingIn ??= signInAsGuest(this.#captcha, attempt, () => {});
      return await this.#signingIn;
    } finally {
      this.#signingIn = undefined;
      if (dialog instanceof HTMLDialogElement && !dialog.open) dialog.showModal();
    }
  }
}
