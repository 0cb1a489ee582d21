import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { button, openHall, PHONE, shows } from "./hall.js";

const WEB = join(import.meta.dirname, "..");
const CHINESE = { locale: "zh-CN", timezoneId: "Asia/Shanghai" };

test("the browser's language is used until the switch chooses another", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const phone = await hall.open(`/polls/${poll.id}`, { ...PHONE, ...CHINESE });
  await button(phone, "Tea").tap();
  await shows(phone.locator("#guidance, #total"), "投票成功，谢谢参与！", "1 张选票");
  assert.equal(await phone.locator("html").getAttribute("lang"), "zh-Hans");

  await phone.getByLabel("语言").selectOption("en");
  await shows(phone.locator("#total"), "1 ballot");
  await phone.goto(`/polls/${poll.id}/scoreboard`);
  await shows(phone.locator("#total-unit"), "ballot");
  await phone.goto(`/polls/${poll.id}/scoreboard?lang=zh`);
  await shows(phone.locator("#total-unit"), "张选票");
  await hall.article("News");
  await shows((await hall.open("/", { locale: "fr-FR" })).locator("h1"), "Articles");
});

test("money, times, refusals and a field's faults are in Chinese", async (t) => {
  const hall = await openHall(t);
  const terms = { currency: "CNY", amountOff: "1200", endsAt: "2099-01-01T16:30:00Z" };
  await hall.coupon({ ...terms, requiresPollId: (await hall.poll()).id });
  const page = await hall.open(`/#token=${hall.site.token("alice")}`, CHINESE);
  await shows(page.locator(".stub strong, h3 + p"), "¥1,200", "有效期至 2099年1月2日 00:30。");
  await button(page, "领取").click();
  await shows(page.locator("#toast"), "在对应投票中投出有效选票后才能领取。");

  await button(page, "发布文章").click();
  const form = page.getByRole("dialog");
  await button(form, "发布").click();
  await shows(form.locator(".problem"), "请填写此项。", "请填写此项。");
  // The page tells these apart by the API's wording, so each is tried against the server.
  for (const [title, link, groups, problem] of [
    ["\u200E", "example.com", "", "请填写此项。"],
    ["长".repeat(301), "example.com", "", "已有 301 个字符，最多 300 个。"],
    ["好", "https://example.com/a and words", "", "请只填写链接，不要带空格或其他文字。"],
    ["好", "https://https://example.com/a", "", "链接或其开头重复粘贴了。"],
    ["好", "https://example.com:999999/", "", "链接中的域名或端口无效。"],
    ["好", "https://a:b@example.com/", "", "请去掉链接中的用户名和密码，否则所有人都能看到。"],
    ["好", "example.com", [..."abcdefghijk"].join("，"), "最多 5 个分组。"],
  ]) {
    await form.getByLabel("标题").fill(title);
    await form.getByLabel("链接").fill(link);
    await form.getByLabel("分组").fill(groups);
    await page.keyboard.press("Enter");
    await shows(form.locator(".problem"), problem);
  }
});

test("the check of messages fails on one that is missing or has lost a placeholder", (t) => {
  const copy = mkdtempSync(join(tmpdir(), "ovation-messages-"));
  t.after(() => rmSync(copy, { recursive: true }));
  cpSync(join(WEB, "languages"), join(copy, "languages"), { recursive: true });
  const check = () => spawnSync(process.execPath, [join(WEB, "check-messages.js"), copy]);
  assert.equal(check().status, 0);

  const file = join(copy, "languages/zh-Hans.json");
  const broken = readFileSync(file, "utf8")
    .replace(/"ballot.one".*/, "")
    .replace("{name}", "");
  writeFileSync(file, broken);
  mkdirSync(join(copy, "assets/ballot"), { recursive: true });
  writeFileSync(join(copy, "assets/ballot/page.js"), 't("ballot.in"); t("console.title");');
  const { status, stderr } = check();
  assert.equal(status, 1);
  assert.deepEqual(String(stderr).trim().split("\n"), [
    "zh-Hans, ballot: ballot.one is missing",
    'zh-Hans, ballot: ballot.asUser must have the placeholders "{name}"',
    "assets/ballot/page.js: console.title has no message",
  ]);
});
