import { Client, cacheExchange, fetchExchange, subscriptionExchange } from "@urql/core";

/**
 * @param {string} url
 * @param {import("./session.js").Session} session
 * @param {import("graphql-ws").Client} socket from the graphql-ws recipe
 */
export function createUrql(url, session, socket) {
  return new Client({
    url,
    fetchOptions: () => ({ headers: session.headers }),
    exchanges: [
      cacheExchange,
      subscriptionExchange({
        forwardSubscription: (request) => ({
          subscribe: (sink) => ({
            unsubscribe: socket.subscribe({ ...request, query: request.query ?? "" }, sink),
          }),
        }),
      }),
      fetchExchange,
    ],
  });
}
