import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import Relay from "relay-runtime";
import { connect } from "../recipes/graphql-ws.js";
import { createRelay } from "../recipes/relay.js";
import { Session } from "../recipes/session.js";
import { eventually, post, Site } from "./site.js";

const documents = [
  `query pageQuery($after: String) {
    viewer { id guest }
    articles(first: 1, after: $after, order: NEW) @connection(key: "page_articles") {
      edges { node { id title votes viewerHasVoted } }
    }
  }`,
  "mutation pageMutation($id: ID!) { articleVote(id: $id) { article { id viewerHasVoted } } }",
  "subscription pageSubscription($ids: [ID!]!) { liveArticles(ids: $ids) { id votes } }",
];

/**
 * Runs Relay's compiler on the documents, as an application's build would.
 * @param {string} folder
 * @returns {(name: string) => any}
 */
function compile(folder) {
  const config = {
    src: ".",
    schema: "schema.graphql",
    language: "javascript",
    eagerEsModules: false,
  };
  mkdirSync(folder);
  copyFileSync(join(import.meta.dirname, "../../schema.graphqls"), join(folder, config.schema));
  writeFileSync(join(folder, "relay.config.json"), JSON.stringify(config));
  writeFileSync(join(folder, "page.js"), documents.map((text) => `graphql\`${text}\`;\n`).join(""));
  const compiler = join(import.meta.dirname, "../../node_modules/.bin/relay-compiler");
  const compiled = spawnSync(compiler, ["--noWatchman"], { cwd: folder });
  assert.equal(compiled.status, 0, `${compiled.stdout}${compiled.stderr}`);
  return (name) => createRequire(import.meta.url)(join(folder, `__generated__/${name}.graphql.js`));
}

test("Relay keeps user 1 and article 1 apart, pages, votes and stays live", async (t) => {
  const site = new Site(t);
  const { url } = await site.start();
  const compiled = compile(join(site.env.OVATION_DATA_DIR ?? "", "application"));
  for (const n of [1, 2]) {
    const input = `{title: "Article ${n}", link: "https://example.com/${n}"}`;
    const mutation = `mutation { articlePost(input: ${input}) { article { id } } }`;
    await post(url, site.token("poster"), mutation);
  }
  const session = new Session();
  session.token = site.token("1");
  const relay = createRelay(url, session, connect(url, session));
  const query = compiled("pageQuery");
  const operation = Relay.createOperationDescriptor(query, {});
  relay.retain(operation);
  const page = () => /** @type {any} */ (relay.lookup(operation.fragment).data);
  const rows = () => page().articles.edges.map((/** @type {any} */ { node }) => ({ ...node }));

  await Relay.fetchQuery(relay, query, {}).toPromise();
  const after = page().articles.pageInfo.endCursor;
  await Relay.fetchQuery(relay, query, { after }).toPromise();
  assert.deepEqual(rows(), [
    { id: "2", title: "Article 2", votes: 1, viewerHasVoted: false, __typename: "Article" },
    { id: "1", title: "Article 1", votes: 1, viewerHasVoted: false, __typename: "Article" },
  ]);
  const records = /** @type {any[]} */ (Object.values(relay.getStore().getSource().toJSON()));
  const types = records.filter((record) => record.id === "1").map((record) => record.__typename);
  assert.deepEqual(types.sort(), ["Article", "Viewer"]);

  const subscription = compiled("pageSubscription");
  const live = Relay.requestSubscription(relay, { subscription, variables: { ids: ["1"] } });
  site.atEnd(() => live.dispose());
  /** @param {string} id */
  const vote = (id) =>
    new Promise((onCompleted, onError) => {
      const mutation = compiled("pageMutation");
      Relay.commitMutation(relay, { mutation, variables: { id }, onCompleted, onError });
    });
  await vote("1");
  await post(url, site.token("bob"), "mutation { articleVote(id: 1) { article { id } } }");
  await eventually(() => [rows()[1].votes, rows()[1].viewerHasVoted], [3, true]);

  session.token = "bad";
  await assert.rejects(
    vote("2"),
    (/** @type {any} */ error) => error.source.errors[0].extensions.code === "UNAUTHENTICATED",
  );
});
