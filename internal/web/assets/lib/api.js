// Queries and mutations, over HTTP.
/** @import { Operation } from "./operation.js" */
import { noteServerTime } from "./clock.js";
import { gql } from "./gql.js";

// By this script's own address, since it may be running on another site's page.
export const ENDPOINT = new URL("/graphql", import.meta.url).href;
const REQUEST_TIMEOUT_MS = 15_000;
const MAX_ATTEMPTS = 60;
const MAX_PAUSE_MS = 5000;
const MAX_RATE_WAIT_SECONDS = 20;
const END_OF_BAN = gql("{ viewer { bannedUntil } }");

/** A top-level error, or a Refusal. */
export class ApiError extends Error {
  /** @param {string} code @param {string} message @param {number} [retryAfterSeconds] */
  constructor(code, message, retryAfterSeconds) {
    super(message);
    this.code = code;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

/** A UserError from a mutation's payload. Unlike other errors, it means that nothing changed. */
export class Refusal extends ApiError {
  /** @type {string | undefined} With BANNED, the end of the caller's ban, if it has one. */
  bannedUntil;

  /**
   * @param {{code: string, message: string, field: string[] | null}} userError
   * @param {any} [payload] What else the mutation returned.
   */
  constructor({ code, message, field }, payload) {
    super(code, message);
    this.field = field ?? [];
    this.payload = payload;
  }
}

/**
 * @typedef {object} Options
 * @property {string} [token]
 * @property {() => void} [onRepeat] Called when an attempt has failed and another will follow.
 * @property {AbortSignal} [signal] Stops further attempts. One that is on its way cannot be called
 *   back, so its outcome is still awaited.
 * @property {number} [timeoutMs]
 * @property {number} [attempts] The most that `requestWithRetries` makes.
 */

/** The session sets these, to hear of each token that is about to be sent or has been refused. */
export const tokenGuard = {
  /** @type {(token: string) => boolean} */
  allows: () => true,
  /** @type {(token: string) => void} */
  refused() {},
};

/** How a subscription tells of trouble. A page sets these to show it. */
export const reports = {
  /** @type {(source: object, fresh: boolean) => void} */
  setFresh() {},
  /** @type {(error: unknown) => void} */
  showError: console.error,
};

/**
 * Sends an operation once and returns its data.
 * @template Result
 * @template Variables
 * @param {Operation<Result, Variables>} query @param {NoInfer<Variables>} variables
 * @param {Options} [options]
 * @returns {Promise<Result>}
 */
export async function request(query, variables, { token, timeoutMs = REQUEST_TIMEOUT_MS } = {}) {
  // The page is about to load anew as someone else, so nothing should follow from this request.
  if (token && !tokenGuard.allows(token)) return new Promise(() => {});
  const headers = new Headers({ "Content-Type": "application/json" });
  if (token) headers.set("Authorization", `Bearer ${token}`);
  // Safari 15 has no AbortSignal.timeout.
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), timeoutMs);
  let reply;
  try {
    const sentAt = Date.now();
    const response = await fetch(ENDPOINT, {
      method: "POST",
      headers,
      body: JSON.stringify({ query, variables }),
      signal: timeout.signal,
    });
    noteServerTime(response, sentAt);
    reply = await response.json();
  } catch {
    // No reply, or a proxy's error page: the operation may have run all the same.
  }
  clearTimeout(timer);
  const error = reply?.errors?.[0];
  if (error) {
    if (token && error.extensions?.code === "UNAUTHENTICATED") tokenGuard.refused(token);
    throw new ApiError(error.extensions?.code, error.message, error.extensions?.retryAfterSeconds);
  }
  if (!reply?.data) throw new ApiError("UNAVAILABLE", "the server did not answer");
  const [payload] = Object.values(reply.data);
  if (!payload?.userErrors?.length) return reply.data;
  const refusal = new Refusal(payload.userErrors[0], payload);
  if (refusal.code === "BANNED") refusal.bannedUntil = await readEndOfBan(token);
  throw refusal;
}

/** A failure here only leaves the date out of the message. @param {string | undefined} token */
async function readEndOfBan(token) {
  const data = await request(END_OF_BAN, {}, { token }).catch(console.error);
  return data?.viewer?.bannedUntil ?? undefined;
}

/**
 * Sends an operation until its outcome is known. It must be one that is safe to repeat: a query, or
 * a mutation whose variables hold an idempotency key.
 * @template Result
 * @template Variables
 * @param {Operation<Result, Variables>} query @param {NoInfer<Variables>} variables
 * @param {Options} [options]
 * @returns {Promise<Result>}
 */
export async function requestWithRetries(query, variables, options = {}) {
  const { attempts = MAX_ATTEMPTS } = options;
  /** The error of an attempt that may have counted. It is thrown in place of a later RATE_LIMITED. */
  let unsure;
  for (let attempt = 1; ; attempt++) {
    try {
      return await request(query, variables, options);
    } catch (error) {
      if (!hasCode(error, "UNAVAILABLE", "RATE_LIMITED")) throw error;
      if (hasCode(error, "UNAVAILABLE")) unsure = error;
      const seconds = /** @type {ApiError} */ (error).retryAfterSeconds ?? 0;
      const givesUp = attempt === attempts || seconds > MAX_RATE_WAIT_SECONDS;
      if (givesUp || options.signal?.aborted) throw unsure ?? error;
      options.onRepeat?.();
      await backOff(attempt, seconds, options.signal);
      if (options.signal?.aborted) throw unsure ?? error;
    }
  }
}

/**
 * Waits longer after each attempt, and at random, so that a hall of phones does not return at once.
 * @param {number} attempt @param {number} [leastSeconds] @param {AbortSignal} [signal] Ends the wait.
 * @returns {Promise<void>}
 */
export function backOff(attempt, leastSeconds = 0, signal) {
  const longest = Math.min(250 * 2 ** attempt, MAX_PAUSE_MS);
  return sleep(leastSeconds * 1000 + (longest * (1 + Math.random())) / 2, signal);
}

/** @param {number} ms @param {AbortSignal} [signal] Ends the wait. @returns {Promise<void>} */
export function sleep(ms, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    signal?.addEventListener("abort", () => resolve());
  });
}

/** Returns an idempotency key. A page on plain http has no crypto.randomUUID. */
export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** @param {unknown} error @param {string[]} codes */
export function hasCode(error, ...codes) {
  return error instanceof ApiError && codes.includes(error.code);
}
