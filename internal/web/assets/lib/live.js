// Subscriptions, over one websocket that reconnects by itself. Select no viewer… field in them: the server
// would then run them for each user, and not once for the whole hall.
/** @import { Operation } from "./operation.js" */
import { createClient } from "../third_party/graphql-ws/client.js";
import { ApiError, backOff, ENDPOINT, reports, tokenGuard } from "./api.js";

const PING_EVERY_MS = 10_000;
const ANSWER_TIMEOUT_MS = 8000;
const CLOSE_FORBIDDEN = 4403;

/** @type {string | undefined} */
let token;
/** @type {Set<string>} */
const refusedTokens = new Set();
/** @type {Set<object>} */
const subscriptions = new Set();
let answerTimer = 0;

const client = createClient({
  url: ENDPOINT.replace("http", "ws"),
  connectionParams: () => (token ? { Authorization: `Bearer ${token}` } : {}),
  retryAttempts: Infinity,
  retryWait: backOff,
  shouldRetry: () => true,
  keepAlive: PING_EVERY_MS,
  on: {
    // A phone that leaves the Wi-Fi gets no close event; only silence tells.
    connecting: awaitAnswer,
    ping: (received) => received || awaitAnswer(),
    message: () => clearTimeout(answerTimer),
    error: markStale,
    closed(event) {
      markStale();
      if (token && /** @type {CloseEvent} */ (event).code === CLOSE_FORBIDDEN) {
        refusedTokens.add(token);
        tokenGuard.refused(token);
        token = undefined;
      }
    },
  },
});
addEventListener("offline", () => client.terminate());

function awaitAnswer() {
  clearTimeout(answerTimer);
  answerTimer = window.setTimeout(() => client.terminate(), ANSWER_TIMEOUT_MS);
}

function markStale() {
  clearTimeout(answerTimer);
  for (const subscription of subscriptions) reports.setFresh(subscription, false);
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
 * @template Result
 * @template {Record<string, unknown>} Variables
 * @param {Operation<Result, Variables>} query @param {NoInfer<Variables>} variables
 * @param {(data: NoInfer<Result>) => void} show
 * @returns {() => void}
 */
export function watch(query, variables, show) {
  const subscription = { query, variables };
  let failures = 0;
  let unsubscribe = () => {};

  function subscribe() {
    if (!subscriptions.has(subscription)) return;
    unsubscribe = client.subscribe(subscription, {
      next({ data }) {
        if (!data || !subscriptions.has(subscription)) return;
        failures = 0;
        reports.setFresh(subscription, true);
        show(/** @type {Result} */ (data));
      },
      // The client repeats a lost connection, but not a subscription that the server could not start.
      error(problem) {
        if (!subscriptions.has(subscription)) return;
        const [first] = Array.isArray(problem) ? problem : [];
        if (first?.extensions?.code === "BAD_USER_INPUT") {
          stop();
          return reports.showError(new ApiError("BAD_USER_INPUT", first.message));
        }
        console.error(problem);
        reports.setFresh(subscription, false);
        backOff(++failures).then(subscribe);
      },
      complete() {},
    });
  }

  function stop() {
    subscriptions.delete(subscription);
    unsubscribe();
    reports.setFresh(subscription, true);
  }

  subscriptions.add(subscription);
  subscribe();
  return stop;
}
