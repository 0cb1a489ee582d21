/** Holds the token, and tells the open connections when it changes. */
export class Session extends EventTarget {
  #token = "";

  get token() {
    return this.#token;
  }

  /** Set it at each sign-in and renewal, and to "" at a sign-out. */
  set token(next) {
    if (next === this.#token) return;
    this.#token = next;
    this.dispatchEvent(new Event("change"));
  }

  get headers() {
    return { Authorization: this.#token && `Bearer ${this.#token}` };
  }
}
