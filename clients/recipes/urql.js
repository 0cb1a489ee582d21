import { Client, cacheExchange, fetchExchange, subscriptionExchange } from "@urql/core";

/**
 * @param {string} url
 * @param {() => string | undefined} getToken
 * @param {import("graphql-ws").Client} socket from the graphql-ws recipe
 */
export function createUrql(url, getToken, socket) {
  return new Client({
    url,
    fetchOptions: () => ({ headers: { Authorization: getToken() ? `Bearer ${getToken()}` : "" } }),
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
