import assert from "node:assert/strict";
import { test } from "node:test";
import { castBallot } from "../recipes/fetch.js";
import * as sse from "../recipes/graphql-sse.js";
import * as ws from "../recipes/graphql-ws.js";
import * as older from "../recipes/subscriptions-transport-ws.js";
import { createUrql } from "../recipes/urql.js";
import { eventually, Site } from "./site.js";

const query = "subscription ($id: ID!) { livePoll(id: $id) { options { label votes } } }";

/**
 * @typedef {{data?: any, errors?: unknown}} Result
 * @typedef {{url: string, getToken: () => string, id: string, show: (result: Result) => void}} Page
 */

/** @param {AsyncIterableIterator<Result>} results @param {Page["show"]} show */
function follow(results, show) {
  const done = (async () => {
    for await (const result of results) show(result);
  })();
  return () => Promise.all([results.return?.(), done]);
}

/** Each starts watching a poll and returns how to stop. @type {Record<string, (page: Page) => () => unknown>} */
const clients = {
  "graphql-ws": ({ url, getToken, id, show }) =>
    follow(ws.watchPoll(ws.connect(url, getToken), id), show),
  "graphql-sse": ({ url, getToken, id, show }) => follow(sse.watchPoll(url, getToken, id), show),
  "subscriptions-transport-ws": ({ url, getToken, id, show }) => {
    const client = older.connect(url, getToken);
    client.request({ query, variables: { id } }).subscribe({ next: show });
    return () => client.close();
  },
  urql: ({ url, getToken, id, show }) =>
    createUrql(url, getToken, ws.connect(url, getToken)).subscription(query, { id }).subscribe(show)
      .unsubscribe,
};

/** @param {Site} site @param {string} client @param {Omit<Page, "show">} page */
function watchCounts(site, client, page) {
  /** @type {Result | undefined} */
  let last;
  site.atEnd(clients[client]({ ...page, show: (result) => (last = result) }));
  return () =>
    last?.data?.livePoll.options.map((/** @type {{votes: unknown}} */ option) => option.votes);
}

for (const client of Object.keys(clients)) {
  test(`${client} watches as its user, through a restart and a new token`, async (t) => {
    const site = new Site(t);
    const { url, restart } = await site.start();
    const { id, options } = await site.openPoll(url);
    let token = site.token("alice");
    const counts = watchCounts(site, client, { url, getToken: () => token, id });
    await eventually(counts, [null, null]);
    await castBallot(url, token, id, options[0].id, "key");
    await eventually(counts, [1, 0]);

    token = site.token("alice", "--expires-in", "6s");
    await restart();
    await castBallot(url, site.token("bob"), id, options[1].id, "key");
    await eventually(counts, [1, 1]);

    // Carol has not voted, so the counts vanish once the client has come back with her token.
    token = site.token("carol");
    await eventually(counts, [null, null]);
  });
}

test("graphql-ws on one server sees ballots cast on another", async (t) => {
  const site = new Site(t);
  await site.useRealStores();
  const [voting, watching] = await Promise.all([site.start(), site.start()]);
  const { id, options } = await site.openPoll(voting.url);
  const token = site.token("overlay", "--role", "observer");
  const counts = watchCounts(site, "graphql-ws", { url: watching.url, getToken: () => token, id });
  await eventually(counts, [0, 0]);
  for (const voter of [1, 2, 3]) {
    await castBallot(voting.url, site.token(`voter ${voter}`), id, options[1].id, "key");
    await eventually(counts, [0, voter]);
  }
});

test("fetch repeats a ballot safely, and tells a refusal from an error", async (t) => {
  const site = new Site(t);
  const { url } = await site.start();
  const { id, options } = await site.openPoll(url);
  const token = site.token("alice");
  const first = await castBallot(url, token, id, options[0].id, "key");
  assert.deepEqual(first.poll.options[0], { label: "A", votes: 1 });
  assert.deepEqual(await castBallot(url, token, id, options[0].id, "key"), first);
  const second = await castBallot(url, token, id, options[0].id, "other key");
  assert.equal(second.userErrors[0].code, "ALREADY_VOTED");
  await assert.rejects(castBallot(url, "bad", id, options[0].id, "key"), {
    cause: { code: "UNAUTHENTICATED" },
  });
});
