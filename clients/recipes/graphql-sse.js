import { createClient } from "graphql-sse";

/**
 * @param {string} url
 * @param {import("./session.js").Session} session
 * @param {string} id
 * @param {(result: import("graphql-sse").ExecutionResult) => void} next
 * @param {(error: unknown) => void} error
 * @returns {() => void} stops watching
 */
export function watchPoll(url, session, id, next, error) {
  const client = createClient({
    url,
    headers: () => session.headers,
    retryAttempts: Infinity,
    // The client's own wait doubles without end: after an outage of an hour it can be another hour.
    retry: (tries) =>
      new Promise((done) => setTimeout(done, Math.random() * Math.min(2 ** tries, 30) * 1000)),
  });
  const query = "subscription ($id: ID!) { livePoll(id: $id) { options { label votes } } }";
  const subscribe = () =>
    client.subscribe({ query, variables: { id } }, { next, error, complete() {} });
  let unsubscribe = subscribe();
  // A stream keeps the token that it opened with.
  const resubscribe = () => {
    unsubscribe();
    unsubscribe = subscribe();
  };
  session.addEventListener("change", resubscribe);
  return () => {
    session.removeEventListener("change", resubscribe);
    unsubscribe();
  };
}
