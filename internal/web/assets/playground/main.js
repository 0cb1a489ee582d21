// /playground: GraphiQL, signed in as this browser is.
import { byId, h } from "../lib/dom.js";
import { run, showInstead } from "../lib/messages.js";
import { load, signIn } from "../lib/session.js";
import { createClient } from "../third_party/graphql-ws/client.js";
import { examplesFor } from "./examples.js";

const START = `{
  polls(status: OPEN, first: 1) { nodes { id options { id } } }
  captcha { provider }
}`;

run(async () => {
  document.title = "Playground · Ovation";
  const account = await signIn();
  const { React, ReactDOM, GraphiQL } = /** @type {any} */ (window);
  if (!GraphiQL) {
    const reason = "Its editor comes from cdn.jsdelivr.net, which this browser did not reach.";
    return showInstead("The playground needs the internet", h("p", {}, reason));
  }
  const { polls, captcha } = await load(START);
  const headers = account ? { Authorization: `Bearer ${account.token}` } : {};
  ReactDOM.createRoot(byId("main")).render(
    React.createElement(GraphiQL, {
      fetcher: fetcherWith(GraphiQL, headers),
      defaultTabs: examplesFor(account, polls.nodes[0], Boolean(captcha)).map((query) => ({
        query,
      })),
      // A reload keeps what was typed, and a new tab gets the examples again.
      storage: sessionStorage,
    }),
  );
});

/**
 * Makes a fetcher for each run, so that a subscription also carries a token from the Headers editor.
 * @param {any} GraphiQL @param {object} headers
 */
function fetcherWith(GraphiQL, headers) {
  return (/** @type {object} */ operation, /** @type {{headers?: object}} */ options) => {
    const wsClient = createClient({
      url: `${location.origin.replace(/^http/, "ws")}/graphql`,
      connectionParams: { ...headers, ...options?.headers },
    });
    const settings = { url: "/graphql", headers, wsClient, enableIncrementalDelivery: false };
    return GraphiQL.createFetcher(settings)(operation, options);
  };
}
