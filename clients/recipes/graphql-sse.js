import { createClient } from "graphql-sse";

/**
 * @param {string} url
 * @param {() => string | undefined} getToken
 * @param {string} id
 */
export function watchPoll(url, getToken, id) {
  const client = createClient({
    url,
    headers: () => ({ Authorization: getToken() ? `Bearer ${getToken()}` : "" }),
    retryAttempts: Infinity,
  });
  return client.iterate({
    query: "subscription ($id: ID!) { livePoll(id: $id) { options { label votes } } }",
    variables: { id },
  });
}
