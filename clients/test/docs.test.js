import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { post, Site } from "./site.js";

test("the code in docs/clients.md is the recipes that these tests run", () => {
  const recipes = join(import.meta.dirname, "../recipes");
  const page = readFileSync(join(import.meta.dirname, "../../docs/clients.md"), "utf8");
  const shown = Array.from(page.matchAll(/^```js\n(.*?)^```$/gms), (block) => block[1]);
  const files = readdirSync(recipes).filter((name) => name.endsWith(".js"));
  const run = files.map((name) => readFileSync(join(recipes, name), "utf8"));
  assert.deepEqual(shown.sort(), run.sort());
});

test("the app in docs/embedding.md is the one that the browser's tests run", () => {
  /** @param {string} path */
  const read = (path) => readFileSync(join(import.meta.dirname, path), "utf8");
  const blocks = read("../../docs/embedding.md").matchAll(/^```(?:js|html)\n(.*?)^```$/gms);
  assert.deepEqual(
    Array.from(blocks, (block) => block[1]),
    ["token.js", "index.html", "page.js"].map((name) => read(`../recipes/app/${name}`)),
  );
});

test("the examples in docs/coupons.md run in order, and give what their comments say", async (t) => {
  const site = new Site(t);
  const { url } = await site.start();
  /** @type {Record<string, string>} */
  const tokens = {
    admin: site.token("manager", "--role", "admin"),
    shop: site.token("shop", "--role", "checkout"),
    user: site.token("alice"),
  };
  const page = readFileSync(join(import.meta.dirname, "../../docs/coupons.md"), "utf8");
  const examples = [...page.matchAll(/^```graphql\n(.*?)^```$/gms)];
  assert(examples.length > 0);
  /** @type {Record<string, string>} The ids of the last coupon and the last claim. */
  const ids = {};
  for (const [, query] of examples) {
    const caller = String(query.match(/^# As the (\w+)/)?.[1]);
    const reply = JSON.stringify(await post(url, tokens[caller], query, ids));
    assert.doesNotMatch(reply, /"userErrors":\[\{/, query);
    for (const [, said] of query.matchAll(/ # (".*")$/gm)) assert(reply.includes(said), reply);
    for (const [, kind, id] of reply.matchAll(/"(coupon|claim)":\{"id":"(\w+)"/g)) ids[kind] = id;
  }
});
