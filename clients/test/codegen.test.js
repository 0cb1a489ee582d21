import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { codegen } from "@graphql-codegen/core";
import * as typescript from "@graphql-codegen/typescript";
import * as operations from "@graphql-codegen/typescript-operations";
import { buildClientSchema, getIntrospectionQuery, parse, printSchema } from "graphql";
import { FRONT_PAGE, LIVE_VOTES, VOTE } from "../recipes/apollo.js";
import { config } from "../recipes/codegen.js";
import { post, Site } from "./site.js";

const use = `
export const votes = (page: FrontPageQuery): number => page.articles.edges[0].node.votes;
export const score = (article: Article): number => article.score;
// @ts-expect-error A time is a string.
export const postedAt = (article: Article): number => article.postedAt;
`;

test("GraphQL Code Generator turns the served schema into types that compile", async (t) => {
  const site = new Site(t);
  const { url } = await site.start();
  const fullest = getIntrospectionQuery({
    specifiedByUrl: true,
    directiveIsRepeatable: true,
    schemaDescription: true,
    inputValueDeprecation: true,
    oneOf: true,
  });
  const schema = buildClientSchema(await post(url, site.token("alice"), fullest));
  const filename = join(site.env.OVATION_DATA_DIR ?? "", "types.ts");
  const types = await codegen({
    filename,
    schema: parse(printSchema(schema)),
    documents: [FRONT_PAGE, LIVE_VOTES, VOTE].map((document) => ({ document })),
    config,
    plugins: [{ typescript: {} }, { operations: {} }],
    pluginMap: { typescript, operations },
  });
  writeFileSync(filename, types + use);
  const tsc = join(import.meta.dirname, "../../node_modules/.bin/tsc");
  const checked = spawnSync(tsc, ["--ignoreConfig", "--noEmit", "--strict", filename]);
  assert.equal(checked.status, 0, `${checked.stdout}`);
});
