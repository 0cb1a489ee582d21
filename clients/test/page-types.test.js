// The check of the pages' operations has to fail on a wrong one.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const top = join(import.meta.dirname, "../..");
const paths = { "#graphql": ["./generated/operations.ts"], "#schema": ["./generated/schema.ts"] };
const compilerOptions = { checkJs: true, noEmit: true, strict: true, module: "preserve", paths };

/**
 * Generates the types for the pages' library and one more file. Returns its output and folder.
 * @param {import("node:test").TestContext} t @param {string} code
 */
function generate(t, code) {
  const web = mkdtempSync(join(tmpdir(), "ovation-types-"));
  t.after(() => rmSync(web, { recursive: true }));
  cpSync(join(top, "internal/web/assets/lib"), join(web, "assets/lib"), { recursive: true });
  writeFileSync(join(web, "assets/page.js"), code);
  const script = join(top, "internal/web/generate-types.js");
  return { web, ...spawnSync(process.execPath, [script, web], { encoding: "utf8" }) };
}

for (const [operation, message] of [
  ["{ poll(id: 1) { questoin } }", 'Cannot query field "questoin"'],
  ["query($id: Int) { poll(id: $id) { id } }", 'Variable "$id" of type "Int"'],
  ["{ poll(id: 1) { ...Unknown } }", 'Unknown fragment "Unknown"'],
  ["{ poll(id: 1) { id }", "Syntax Error"],
  ["mutation { pollOpen(id: 1) { poll { id } } }", "Select userErrors"],
]) {
  test(`the pages' types are not generated for ${operation}`, (t) => {
    const { status, stderr } = generate(t, `\ngql("${operation}");`);
    assert.equal(status, 1);
    assert(stderr.includes(message) && stderr.includes("page.js:2:"), stderr);
  });
}

const page = `
import { request } from "./lib/api.js";
import { gql } from "./lib/gql.js";
const PART = gql("fragment Part on Poll { question }");
const POLL = gql("query($id: ID!) { poll(id: $id) { ...Part } }", PART);
const { poll } = await request(POLL, { id: "1" });
poll?.question.trim();
// @ts-expect-error The poll may be null.
poll.question;
// @ts-expect-error The field is not selected.
poll?.status;
// @ts-expect-error A variable is missing.
request(POLL, {});
// @ts-expect-error The fragment is missing.
gql("query($id: ID!) { poll(id: $id) { ...Part } }");
// @ts-expect-error The schema has not checked this text.
request("{ viewer { id } }", {});
`;

test("tsc refuses a page's wrong use of an operation", (t) => {
  const { web, status, stderr } = generate(t, page);
  assert.equal(status, 0, stderr);
  const project = { compilerOptions, files: ["assets/page.js"] };
  writeFileSync(join(web, "tsconfig.json"), JSON.stringify(project));
  const checked = spawnSync(join(top, "node_modules/.bin/tsc"), ["--project", web]);
  assert.equal(checked.status, 0, `${checked.stdout}`);
});
