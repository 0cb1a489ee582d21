import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { annLee, claim, openConsole, settingIs, voidVotes } from "./admin.js";
import { button, newTab, openHall, shows } from "./hall.js";

test("the audit log reads as sentences, with names and links", async (t) => {
  const hall = await openHall(t, { OVATION_JWT_NAME_CLAIM: "name" });
  const ann = annLee(hall);
  const poll = await hall.poll();
  await hall.cast(poll, [1, 1]);
  await voidVotes(hall, { pollId: poll.id, optionId: poll.options[1].id }, "Bots", ann);
  await hall.change(
    "pollUpdate",
    poll.id,
    `input: {resultsVisibility: AFTER_CLOSE, closesAt: "2099-01-01T00:00:00Z"}`,
  );
  await hall.coupon({ name: "Pie", requiresPollId: poll.id });
  const cake = await hall.coupon();
  await claim(hall, cake.id, "bob", "B-1");
  await hall.change("couponUpdate", cake.id, "input: {paused: true}", ann);
  await hall.change("articleRemove", await hall.article("Spam", {}, hall.site.token("mallory")));

  const auditor = hall.site.token("auditor", "--role", "observer");
  const { page } = await openConsole(hall, "view=audit", { timezoneId: "Asia/Shanghai" }, auditor);
  await shows(
    page.locator("#audit :is(.sentence, dl)"),
    "producer removed the article “Spam”.",
    "Ann Lee (ann) paused the coupon “Cake”.",
    "producer redeemed a claim of the coupon “Cake”.",
    "Order B-1 Subtotal $20 User bob",
    "producer created the coupon “Cake”.",
    "producer created the coupon “Pie”.",
    "producer edited the poll “Which drink?”.",
    "Closes Jan 1, 2099, 8:00:00 AM Voters see the results After the poll closes",
    "Ann Lee (ann) voided 2 ballots for “Which drink?”.",
    "Reason Bots Option Coffee",
    "producer created the poll “Which drink?”.",
  );
  const pie = page.locator("#audit > li", { hasText: "Pie" });
  await pie.getByText("Settings").click();
  await settingIs(pie.locator("dl"), "Amount off", "$2.50");
  await pie.getByRole("link", { name: "Which drink?" }).click();
  await page.getByRole("link", { name: "History" }).click();
  await shows(page.locator(".sentence a"), "Which drink?", "Which drink?", "Which drink?");
});

test("an observer reads every setting, and is offered no change", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ resultsVisibility: "HIDDEN", maxChoices: 2 });
  await hall.cast(poll, [1, 1]);
  await hall.cast(poll, [0], "203.0.113.9");
  await voidVotes(hall, { pollId: poll.id, network: "203.0.113.9" }, "Bot");
  const startsAt = "2020-03-04T05:06:07Z";
  const coupon = await hall.coupon({
    startsAt,
    claimsPerUser: 3,
    allowSelfRedeem: true,
    requiresPollId: poll.id,
  });
  const observer = hall.site.token("auditor", "--role", "observer");
  const { page } = await openConsole(hall, `poll=${poll.id}`, { timezoneId: "UTC" }, observer);
  const changers = page
    .locator("main button")
    .filter({ hasNotText: /^(Find|More…|Excel|CSV|JSONL)$/ });

  await shows(page.locator(".votes, #sources tr"), "2", "0", "0", "192.0.2.0/24 2 2");
  await page.locator("#voids > li").waitFor();
  await settingIs(
    page.locator("#poll-settings"),
    "Voters see the results",
    "Not until this is changed",
  );
  await settingIs(page.locator("#poll-settings"), "Choices on a ballot", "2");
  await shows(changers);
  await page.getByRole("link", { name: "Cake" }).click();
  await settingIs(page.locator("#coupon-settings"), "Starts", "Mar 4, 2020, 5:06:07 AM");
  await settingIs(page.locator("#coupon-settings"), "Claims for each user", "3");
  await settingIs(page.locator("#coupon-settings"), "Its owner may redeem it", "Yes");
  assert(page.url().endsWith(coupon.id));
  await shows(changers);
});

test("results, votes, claims and redemptions download, with the token in no URL", async (t) => {
  const hall = await openHall(t);
  const [poll, coupon] = [await hall.poll({ question: "喝什么？" }), await hall.coupon()];
  await hall.cast(poll, [1], "203.0.113.9");
  await claim(hall, coupon.id, "bob", "B-1");
  const { page } = await openConsole(hall, `poll=${poll.id}`);
  /** @type {string[]} */
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));

  /** @param {string} what @param {string} name @param {RegExp} content */
  async function downloads(what, name, content) {
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      button(page, `Download ${what}`).click(),
    ]);
    assert.equal(file.suggestedFilename(), name);
    assert.match(await readFile(await file.path(), "latin1"), content);
  }

  await downloads("Results as CSV", "results-喝什么.csv", /,Coffee,1,100\.00,/);
  await downloads("Votes as CSV", "votes-喝什么.csv", /,Coffee,203\.0\.113\.9,/);
  await downloads("Votes as Excel", "votes-喝什么.xlsx", /^PK.*xl\/workbook\.xml/s);
  await page.goto(`/admin?coupon=${coupon.id}`);
  await downloads("Claims as CSV", "claims-Cake.csv", /,bob,/);
  await page.goto("/admin?view=claims");
  await downloads("Redemptions as CSV", "redemptions.csv", /,bob,B-1,USD,20\.00,2\.50,17\.50,/);
  assert.deepEqual(
    urls.filter((url) => url.includes(hall.admin)),
    [],
  );
});

test("a download that hangs can be cancelled, and one that fails says so", async (t) => {
  const hall = await openHall(t);
  const { page } = await openConsole(hall, "view=claims");
  await page.route("**/export/claims*", () => {});
  await page.route("**/export/redemptions*", (route) => route.abort());
  await button(page, "Download Claims as CSV").click();
  await Promise.all([page.waitForEvent("requestfailed"), button(page, "Cancel").click()]);
  await shows(page.locator("#files [role=status], #toast"));
  await button(page, "Download Redemptions as CSV").click();
  await shows(
    page.locator("#toast"),
    "The download was cut off, so nothing was saved. Please try again.",
  );
});

test("staff data leaves the screen when the sign-in expires, or ends in another tab", async (t) => {
  const hall = await openHall(t, { OVATION_SIGN_IN_URL: "https://id.example/login" });
  await hall.poll({ question: "Unlisted?" });
  const { page } = await openConsole(hall, "view=polls");
  await shows(page.locator("#polls a"), "Unlisted?");
  await button(await newTab(page, "/admin?view=audit"), "Sign out").click();
  await shows(page.locator("h1, #polls a"), "The console is for admins and moderators");

  const { page: other } = await openConsole(hall, "view=polls");
  await shows(other.locator("#polls a"), "Unlisted?");
  await hall.expire(other, hall.admin);
  await shows(other.locator("h1, #polls a"), "The console is for admins and moderators");
  const way = await other
    .locator("main")
    .getByRole("link", { name: "Sign in" })
    .getAttribute("href");
  assert.equal(new URL(String(way)).searchParams.get("return_to"), other.url());
});

test("a link to something that does not exist says so", async (t) => {
  const hall = await openHall(t);
  const { page } = await openConsole(hall, "view=polls");
  await page.locator("#polls.loaded").waitFor();
  for (const [kind, id] of [
    ["poll", "x"],
    ["coupon", "x"],
    ["article", "x"],
    ["article", "7"],
  ]) {
    await page.goto(`/admin?${kind}=${id}`);
    await shows(page.locator("h1"), `There is no such ${kind}`);
  }
});
