import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { castBallot } from "../recipes/fetch.js";
import * as sse from "../recipes/graphql-sse.js";
import * as ws from "../recipes/graphql-ws.js";
import { Session } from "../recipes/session.js";
import * as older from "../recipes/subscriptions-transport-ws.js";
import { createUrql } from "../recipes/urql.js";
import { Line } from "./line.js";
import { eventually, post, Site } from "./site.js";

const query = "subscription ($id: ID!) { livePoll(id: $id) { options { label votes } } }";

/**
 * @typedef {{data?: any, errors?: unknown}} Result
 * @typedef {{url: string, session: Session, id: string, show: (result: Result) => void}} Page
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
  "graphql-ws": ({ url, session, id, show }) =>
    follow(ws.watchPoll(ws.connect(url, session), id), show),
  "graphql-sse": ({ url, session, id, show }) =>
    sse.watchPoll(url, session, id, show, assert.ifError),
  "subscriptions-transport-ws": ({ url, session, id, show }) => {
    const client = older.connect(url, session);
    client.request({ query, variables: { id } }).subscribe({ next: show });
    return () => client.close();
  },
  urql: ({ url, session, id, show }) =>
    createUrql(url, session, ws.connect(url, session)).subscription(query, { id }).subscribe(show)
      .unsubscribe,
};

/** @param {string} token */
const sessionOf = (token) => Object.assign(new Session(), { token });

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
    const session = new Session();
    const counts = watchCounts(site, client, { url, session, id });
    await eventually(counts, [null, null]);
    // The connection opened before this sign-in.
    session.token = site.token("alice");
    await castBallot(url, session.token, id, options[0].id, "key");
    await eventually(counts, [1, 0]);

    await restart();
    await castBallot(url, site.token("bob"), id, options[1].id, "key");
    await eventually(counts, [1, 1]);

    // Carol has not voted, so the counts vanish once the client has come back with her token.
    session.token = site.token("carol");
    await eventually(counts, [null, null]);
  });
}

test("watchers of a closed poll that reconnect while PostgreSQL is down wait for it", async (t) => {
  const site = new Site(t);
  await site.startRealStores();
  const postgres = await Line.to(t, site.env.OVATION_DATABASE_URL ?? "");
  site.env.OVATION_DATABASE_URL = postgres.url;
  const { url } = await site.start();
  const { id, options } = await site.openPoll(url);
  const admin = site.token("admin", "--role", "admin");
  await post(url, admin, `mutation { pollClose(id: "${id}") { poll { id } } }`);
  const watchers = await Promise.all(
    Object.keys(clients).map(async (client) => {
      const line = await Line.to(t, url);
      return {
        line,
        counts: watchCounts(site, client, { url: line.url, session: sessionOf(admin), id }),
      };
    }),
  );
  for (const { counts } of watchers) await eventually(counts, [0, 0]);

  postgres.down = true;
  postgres.cut();
  // Redis answers for a closed poll until the sweep has dropped its head.
  const read = `${url}?${new URLSearchParams({ query: `{ poll(id: "${id}") { id } }` })}`;
  const failure = async () => (await (await fetch(read)).json()).errors?.[0].extensions.code;
  await eventually(failure, "UNAVAILABLE");
  for (const { line } of watchers) {
    line.calls = 0;
    line.cut();
  }
  await eventually(() => watchers.every(({ line }) => line.calls > 0), true);
  // A watcher that waits is sent nothing, so only time can show that its first try has failed.
  await sleep(1000);

  postgres.down = false;
  await eventually(async () => (await fetch(new URL("/readyz", url))).ok, true);
  await post(url, admin, `mutation { pollOpen(id: "${id}") { poll { id } } }`);
  await castBallot(url, site.token("alice"), id, options[1].id, "key");
  for (const { counts } of watchers) await eventually(counts, [0, 1]);
});

for (const client of ["graphql-ws", "graphql-sse"]) {
  test(`${client} never waits more than 30 seconds, however long the outage`, async (t) => {
    const site = new Site(t);
    const { url } = await site.start();
    const { id } = await site.openPoll(url);
    const line = await Line.to(t, url);
    line.down = true;

    // The recipe's waits are noted and skipped. Others, such as fetch's own, run as they are.
    /** @type {number[]} */
    const waits = [];
    const realTimeout = setTimeout;
    t.mock.method(Math, "random", () => 1);
    t.mock.method(globalThis, "setTimeout", (/** @type {any[]} */ ...[done, wait, ...rest]) => {
      if (!/recipes|graphql-sse/.test(new Error().stack ?? ""))
        return realTimeout(done, wait, ...rest);
      line.down = waits.push(wait / 1000) < 8;
      return realTimeout(done);
    });
    const counts = watchCounts(site, client, { url: line.url, session: new Session(), id });
    await eventually(counts, [null, null]);
    assert.deepEqual(waits, [1, 2, 4, 8, 16, 30, 30, 30]);
  });
}

test("graphql-ws on one server sees ballots cast on another", async (t) => {
  const site = new Site(t);
  await site.startRealStores();
  const [voting, watching] = await Promise.all([site.start(), site.start()]);
  const { id, options } = await site.openPoll(voting.url);
  const token = site.token("overlay", "--role", "observer");
  const counts = watchCounts(site, "graphql-ws", {
    url: watching.url,
    session: sessionOf(token),
    id,
  });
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
