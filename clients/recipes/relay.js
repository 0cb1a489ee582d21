import Relay from "relay-runtime";

/**
 * @param {string} url
 * @param {import("./session.js").Session} session
 * @param {import("graphql-ws").Client} socket from the graphql-ws recipe
 */
export function createRelay(url, session, socket) {
  /** @type {import("relay-runtime").FetchFunction} */
  const request = async ({ text }, variables) => {
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...session.headers },
      body: JSON.stringify({ query: text, variables }),
    });
    return response.json();
  };
  /** @type {import("relay-runtime").SubscribeFunction} */
  const subscribe = ({ text }, variables) =>
    Relay.Observable.create((sink) =>
      socket.subscribe({ query: text ?? "", variables }, /** @type {any} */ (sink)),
    );
  return new Relay.Environment({
    network: Relay.Network.create(request, subscribe),
    // Relay would keep user 42 and article 42 in one record: it takes an id to be unique across types.
    getDataID: ({ id }, type) => (id == null ? undefined : `${type}:${id}`),
  });
}
