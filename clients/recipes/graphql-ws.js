import { createClient } from "graphql-ws";

/**
 * @param {string} url
 * @param {import("./session.js").Session} session
 */
export function connect(url, session) {
  const client = createClient({
    url: url.replace(/^http/, "ws"),
    connectionParams: () => session.headers,
    // By default the client gives up after five tries, or at once if a server is not there.
    retryAttempts: Infinity,
    shouldRetry: () => true,
    // A random wait keeps a crowd from coming back at the same instant.
    retryWait: (tries) =>
      new Promise((done) => setTimeout(done, Math.random() * Math.min(2 ** tries, 30) * 1000)),
  });
  // A socket keeps the token that it opened with. The client opens another, and subscribes again.
  session.addEventListener("change", () => client.terminate());
  return client;
}

/**
 * @param {import("graphql-ws").Client} client
 * @param {string} id
 */
export function watchPoll(client, id) {
  return client.iterate({
    query: "subscription ($id: ID!) { livePoll(id: $id) { options { label votes } } }",
    variables: { id },
  });
}
