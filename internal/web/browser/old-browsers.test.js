import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { button, openHall, PHONE, PROJECTOR, shows } from "./hall.js";

test("the ballot and the scoreboard work without AbortSignal.timeout, as in Safari 15", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const [phone, board] = [await hall.device(PHONE), await hall.device(PROJECTOR)];
  for (const page of [phone, board]) {
    await page.addInitScript(() => Reflect.deleteProperty(AbortSignal, "timeout"));
  }
  await phone.goto(`/polls/${poll.id}`);
  await board.goto(`/polls/${poll.id}/scoreboard`);
  await button(phone, "Tea").tap();
  await shows(board.locator("#total, #too-old"), "1");
});

test("a browser that cannot run the script is told why, in every language", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.poll();
  const page = await hall.device(PHONE);
  await page.route("**/*.js", (route) => route.abort());
  await page.route("**/*.css", async (route) => {
    const { pathname } = new URL(route.request().url());
    const style = await (await fetch(hall.loopback + pathname)).text();
    const body = style.replace("font-palette", "unknown-property");
    await route.fulfill({ contentType: "text/css", body });
  });
  for (const path of [`/polls/${id}`, `/polls/${id}/scoreboard`]) {
    await page.goto(path);
    await page.getByText("This browser is too old for this page.").waitFor();
    await page.getByText("浏览器版本过旧").waitFor();
  }
});

test("the lint names what the oldest browsers lack, and nothing else", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "ovation-lint-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const script = `AbortSignal.timeout(1); [].toSorted().findLast(); // form.requestSubmit()
list.matches(":has(a)");
// Newer browsers only: a reason.
row.inert = true;`;
  const style = "a:has(b):focus-visible {\n  translate: 0;\n  color: color-mix(red, blue);\n}";
  writeFileSync(join(folder, "a.js"), script);
  writeFileSync(join(folder, "b.css"), style);
  const lint = join(import.meta.dirname, "../check-browsers.js");
  const { status, stderr } = spawnSync(process.execPath, [lint, folder], { encoding: "utf8" });
  assert.equal(status, 1);
  assert.deepEqual(stderr.match(/^\S+ \S+/gm), [
    "a.js:1: AbortSignal.timeout",
    "a.js:1: .toSorted",
    "a.js:2: :has",
    "b.css:1: :has",
    "b.css:2: translate:",
    "b.css:3: color-mix()",
  ]);
});
