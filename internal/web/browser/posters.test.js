// What a poster is told about a moderator's acts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { checkAccess } from "./access.js";
import { button, openHall, shows } from "./hall.js";

/** @param {import("playwright-core").Page} page @param {string} link */
async function post(page, link) {
  await button(page, "Post an article").click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Title").fill("Story");
  await form.getByLabel("Link").fill(link);
  await button(form, "Post").click();
  return form.locator(".problem, [role=alert]");
}

test("a banned poster is told when the ban ends", async (t) => {
  const hall = await openHall(t);
  const token = hall.site.token("alice");
  await hall.api(
    'mutation { userBan(userId: "alice", reason: "Spam", until: "2099-01-02T15:04:00Z") { userId } }',
  );
  const isBanned = async () =>
    (await hall.api("{ viewer { bannedUntil } }", {}, token)).viewer.bannedUntil !== null;
  await eventually(isBanned, true);
  const page = await hall.open(`/#token=${token}`, { timezoneId: "UTC" });
  await shows(
    await post(page, "example.com"),
    "This account is banned until Jan 2, 2099, 3:04 PM, so this was refused.",
  );
});

test("a poster finds a removed article, its reason if that is shown, and why its link is refused", async (t) => {
  const hall = await openHall(t);
  const alice = hall.site.token("alice@example.com");
  const told = await hall.article("Told", { link: "https://example.com/told" }, alice);
  await hall.article("Untold", {}, alice);
  const moderator = await hall.open(`/#token=${hall.site.token("maria", "--role", "moderator")}`);
  for (const [title, reason, isShown] of /** @type {const} */ ([
    ["Told", "Off topic", true],
    ["Untold", "Known spammer", false],
  ])) {
    const row = moderator.locator("li", { has: moderator.getByText(title, { exact: true }) });
    await button(row, "Remove").click();
    const form = moderator.getByRole("dialog");
    await form.locator("[name=reason]").fill(reason);
    if (isShown) await form.getByLabel("Show the reason to its poster too").check();
    await button(form, "Remove").click();
    await row.waitFor({ state: "detached" });
  }

  const page = await hall.open(`/#token=${alice}`);
  await page.getByRole("link", { name: "Posted by me" }).click();
  const removed = page.locator("#removed li > :not(.muted)");
  await shows(removed, "Untold", "Told", "Reason: Off topic");
  assert.doesNotMatch(page.url(), /alice/);
  await checkAccess(page, "with removed articles");
  await page.goto(`/?article=${told}`);
  await shows(removed, "Told", "Reason: Off topic");
  await page.getByText(/^A moderator removed it on /).waitFor();

  await shows(
    await post(page, "example.com/told"),
    "A moderator has removed or locked an article with this link, so it cannot be posted again for now.",
  );
});
