import { SubscriptionClient } from "subscriptions-transport-ws";

/**
 * @param {string} url
 * @param {import("./session.js").Session} session
 */
export function connect(url, session) {
  const options = { reconnect: true, connectionParams: () => session.headers };
  const client = new SubscriptionClient(url.replace(/^http/, "ws"), options, WebSocket);
  // A socket keeps the token that it opened with. Closed in this way, it comes back with the new one.
  session.addEventListener("change", () => client.close(false, false));
  return client;
}
