// Subscriptions, over one websocket that heals itself. Select no viewer… field in them: the server
// would then run them for each user, and not once for the whole hall.
import { createClient } from "../third_party/graphql-ws/client.js";
import { pause } from "./api.js";
import { showConnection, toast } from "./messages.js";

const PING_EVERY_MS = 10_000;
const ANSWER_TIMEOUT_MS = 8000;
const CLOSE_FORBIDDEN = 4403;

/** @type {string | undefined} */
let token;
/** @type {Set<string>} */
const refusedTokens = new Set();
/** Each subscription, and whether its last value is still being kept up to date. */
const isFresh = new Map();
let answerTimer = 0;

const client = createClient({
  url: `${location.origin.replace(/^http/, "ws")}/graphql`,
  connectionParams: () => (token ? { Authorization: `Bearer ${token}` } : {}),
  retryAttempts: Infinity,
  retryWait: pause,
  shouldRetry: () => true,
  keepAlive: PING_EVERY_MS,
  on: {
    // A phone that leaves the Wi-Fi gets no close event; only silence tells.
    connecting: awaitAnswer,
    ping: (received) => received || awaitAnswer(),
    message: () => clearTimeout(answerTimer),
    error: lose,
    closed(event) {
      lose();
      if (token && /** @type {CloseEvent} */ (event).code === CLOSE_FORBIDDEN) {
        refusedTokens.add(token);
        token = undefined;
        toast("Your sign-in has expired. This page now shows only what is public.");
      }
    },
  },
});
addEventListener("offline", () => client.terminate());

function awaitAnswer() {
  clearTimeout(answerTimer);
  answerTimer = window.setTimeout(() => client.terminate(), ANSWER_TIMEOUT_MS);
}

function lose() {
  clearTimeout(answerTimer);
  for (const subscription of isFresh.keys()) isFresh.set(subscription, false);
  report();
}

function report() {
  showConnection([...isFresh.values()].every(Boolean));
}

/**
 * Says whose token the socket carries, and reconnects if that has changed.
 * @param {string | undefined} next
 */
export function watchAs(next) {
  if (next === token || (next && refusedTokens.has(next))) return;
  token = next;
  client.terminate();
}

/**
 * Calls show with the present value, and then with each new one. Returns a function that stops it.
 * @param {string} query @param {Record<string, unknown>} variables @param {(data: any) => void} show
 * @returns {() => void}
 */
export function watch(query, variables, show) {
  const subscription = { query, variables };
  let failures = 0;
  let unsubscribe = () => {};

  function subscribe() {
    if (!isFresh.has(subscription)) return;
    unsubscribe = client.subscribe(subscription, {
      next({ data }) {
        if (!data) return;
        failures = 0;
        isFresh.set(subscription, true);
        report();
        show(data);
      },
      // The client repeats a lost connection, but not a subscription that the server could not start.
      error(problem) {
        if (!isFresh.has(subscription)) return;
        console.error(problem);
        isFresh.set(subscription, false);
        report();
        pause(++failures).then(subscribe);
      },
      complete() {},
    });
  }

  isFresh.set(subscription, true);
  subscribe();
  return () => {
    isFresh.delete(subscription);
    unsubscribe();
    report();
  };
}
