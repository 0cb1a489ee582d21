// /playground: GraphiQL, signed in as this browser is.

import { byId, h, setTitle } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { run, showInstead } from "../lib/messages.js";
import { load, signIn } from "../lib/session.js";
import { createClient } from "../third_party/graphql-ws/client.js";
import { examplesFor } from "./examples.js";

const START = gql(`{
  polls(status: OPEN, first: 1) { nodes { id options { id } } }
  captcha { provider }
}`);

run(async () => {
  setTitle(t("playground.title"));
  const account = await signIn();
  const { React, ReactDOM, GraphiQL } = /** @type {any} */ (window);
  if (!GraphiQL) {
    return showInstead(t("playground.offline"), h("p", {}, t("playground.offlineReason")));
  }
  const { polls, captcha } = await load(START, {});
  new MutationObserver(labelEditors).observe(byId("main"), { childList: true, subtree: true });
  ReactDOM.createRoot(byId("main")).render(
    React.createElement(GraphiQL, {
      fetcher: fetcherWith(GraphiQL, account?.token),
      defaultTabs: examplesFor(account, polls.nodes[0], Boolean(captcha)).map((query) => ({
        query,
      })),
      // A reload keeps what was typed, and a new tab gets the examples again.
      storage: sessionStorage,
    }),
  );
});

/** GraphiQL names each editor's section, but not the field in it that takes the keyboard. */
function labelEditors() {
  for (const field of document.querySelectorAll("textarea:not([aria-label])")) {
    const name = field.closest("[aria-label]")?.getAttribute("aria-label");
    if (name) field.setAttribute("aria-label", name);
  }
}

/**
 * Makes a fetcher for each run, so that a subscription also carries a token from the Headers editor.
 * @param {any} GraphiQL @param {string | undefined} token
 */
function fetcherWith(GraphiQL, token) {
  return (/** @type {object} */ operation, /** @type {{headers?: object}} */ options) => {
    const headers = { ...options?.headers };
    // A header's name has no letter case, and two of this one would be joined into a bad token.
    const typed = Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
    if (token && !typed) Object.assign(headers, { Authorization: `Bearer ${token}` });
    const wsClient = socketWith(headers);
    const settings = { url: "/graphql", wsClient, enableIncrementalDelivery: false };
    return GraphiQL.createFetcher(settings)(operation, { ...options, headers });
  };
}

/**
 * Whoever runs a subscription wants to hear at once that its token was refused. So this client does
 * not retry, and shows why the socket was closed as a result.
 * @param {Record<string, unknown>} connectionParams
 */
function socketWith(connectionParams) {
  const url = `${location.origin.replace(/^http/, "ws")}/graphql`;
  const client = createClient({ url, connectionParams, retryAttempts: 0 });
  return {
    /** @param {{query: string}} operation @param {import("graphql-ws").Sink} sink */
    subscribe: (operation, sink) =>
      client.subscribe(operation, {
        ...sink,
        error(problem) {
          const reason = problem instanceof CloseEvent && problem.reason;
          const message = reason || t("playground.closed");
          sink.next({ errors: Array.isArray(problem) ? problem : [{ message }] });
          sink.complete();
        },
      }),
  };
}
