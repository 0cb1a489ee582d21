import { SubscriptionClient } from "subscriptions-transport-ws";

/**
 * @param {string} url
 * @param {() => string | undefined} getToken
 */
export function connect(url, getToken) {
  const options = { reconnect: true, connectionParams: () => ({ Authorization: getToken() }) };
  return new SubscriptionClient(url.replace(/^http/, "ws"), options, WebSocket);
}
