import assert from "node:assert/strict";
import { test } from "node:test";
import { auditServer } from "graphql-http";
import { Site } from "./site.js";

test("every audit of GraphQL over HTTP passes, the optional ones too", async (t) => {
  const { url } = await new Site(t).start();
  const results = await auditServer({ url });
  const missed = results.flatMap((result) =>
    result.status === "ok" ? [] : [`${result.name}: ${result.reason}`],
  );
  assert.deepEqual(missed, []);
  assert.ok(results.length >= 60);
  t.diagnostic(`${results.length} audits`);
});
