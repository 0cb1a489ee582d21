import assert from "node:assert/strict";
import { test } from "node:test";
import { CombinedGraphQLErrors } from "@apollo/client";
import { createApollo, FRONT_PAGE, LIVE_VOTES, VOTE } from "../recipes/apollo.js";
import { connect } from "../recipes/graphql-ws.js";
import { Session } from "../recipes/session.js";
import { createUrql } from "../recipes/urql.js";
import { eventually, post, Site } from "./site.js";

/** Starts a server with the articles 1, 2 and 3. @param {import("node:test").TestContext} t */
async function frontPage(t) {
  const site = new Site(t);
  const { url } = await site.start();
  const poster = site.token("poster");
  for (const n of [1, 2, 3]) {
    const input = `{title: "Article ${n}", link: "https://example.com/${n}"}`;
    await post(url, poster, `mutation { articlePost(input: ${input}) { article { id } } }`);
  }
  const session = new Session();
  session.token = site.token("alice");
  const socket = connect(url, session);
  return { site, url, session, socket };
}

/** @param {any} data */
const rows = (data) =>
  data.articles.edges.map((/** @type {any} */ { node }) => [
    node.id,
    node.votes,
    node.viewerHasVoted,
  ]);

test("Apollo Client pages, votes and keeps its cache live", async (t) => {
  const { site, url, session, socket } = await frontPage(t);
  const apollo = createApollo(url, session, socket);
  const requests = t.mock.method(globalThis, "fetch");
  const cached = () => rows(apollo.readQuery({ query: FRONT_PAGE }));

  /** @type {any} */
  const first = await apollo.query({ query: FRONT_PAGE, variables: { first: 2 } });
  const variables = { first: 2, after: first.data.articles.pageInfo.endCursor };
  await apollo.query({ query: FRONT_PAGE, variables, fetchPolicy: "network-only" });
  assert.deepEqual(cached(), [
    ["3", 1, false],
    ["2", 1, false],
    ["1", 1, false],
  ]);
  const methods = requests.mock.calls.map((call) => call.arguments[1]?.method);
  assert.deepEqual(methods, ["GET", "POST", "GET"], "the second page is asked for by hash alone");

  const live = apollo.subscribe({ query: LIVE_VOTES, variables: { ids: ["1", "2", "3"] } });
  const subscription = live.subscribe(() => {});
  site.atEnd(() => subscription.unsubscribe());
  await apollo.mutate({ mutation: VOTE, variables: { id: "2" } });
  await post(url, site.token("bob"), "mutation { articleVote(id: 2) { article { id } } }");
  await eventually(() => cached()[1], ["2", 3, true]);

  session.token = "bad";
  await assert.rejects(
    apollo.mutate({ mutation: VOTE, variables: { id: "1" } }),
    (error) =>
      CombinedGraphQLErrors.is(error) && error.errors[0].extensions?.code === "UNAUTHENTICATED",
  );
});

test("urql queries, votes and reads errors", async (t) => {
  const { url, session, socket } = await frontPage(t);
  const urql = createUrql(url, session, socket);
  assert.deepEqual(rows((await urql.query(FRONT_PAGE, { first: 1 })).data), [["3", 1, false]]);
  await urql.mutation(VOTE, { id: "2" });
  assert.deepEqual(rows((await urql.query(FRONT_PAGE, { first: 1 })).data), [["2", 2, true]]);

  session.token = "";
  const { error } = await urql.query(FRONT_PAGE, { first: 101 });
  assert.equal(error?.graphQLErrors[0].extensions.code, "LIMIT_EXCEEDED");
});
