// Bans, revocations, erasures and removals reach whom the admin means, and say what they reach.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { logOf, openConsole, problemIs } from "./admin.js";
import { button, intercept, openHall, shows } from "./hall.js";

/** Puts some ids on record. @param {import("./hall.js").Hall} hall @param {string[]} userIds */
async function haveVoted(hall, ...userIds) {
  const id = await hall.article("Story");
  for (const userId of userIds) await hall.change("articleVote", id, "", hall.site.token(userId));
}

test("a ban and a void by voter read a list as a poll does, and name the line", async (t) => {
  const hall = await openHall(t);
  await haveVoted(hall, "user1", "cn=bob,dc=org");
  const { page, dialog } = await openConsole(hall, "view=users");
  await button(page, "Void by voter…").click();
  await dialog.getByLabel("Voters").fill("\nuser1、user2");
  await problemIs(dialog.getByLabel("Voters"), /^Line 2 has more than one id/);
  await button(dialog, "Cancel").click();

  await button(page, "Ban…").click();
  const users = dialog.getByLabel("Users");
  await dialog.getByLabel("Reason").fill("A ring");
  await users.fill("user1, user2, user3");
  await button(dialog, "Ban").click();
  await problemIs(users, /^Line 1 has more than one id/);
  await users.fill('user1\n\n"cn=bob,dc=org"\nproducer');
  await button(dialog, "Ban").click();
  await problemIs(users, "Line 4: This is your own id, and you would be locked out.");
  await shows(page.locator("#bans a"), "cn=bob,dc=org", "user1");
});

test("ids that differ in letter case or a prefix are shown before a ban and an erasure", async (t) => {
  const hall = await openHall(t);
  await haveVoted(hall, "ann@example.com", "guest:ann@example.com");
  const { page, dialog } = await openConsole(hall, "view=users");
  await button(page, "Ban…").click();
  await dialog.getByLabel("Reason").fill("Spam");
  for (const [typed, note] of [
    ["nobody", "No record has this id yet: nobody"],
    ["ann@example.com", "A similar id is on record, and is not included: guest:ann@example.com"],
  ]) {
    await dialog.getByLabel("Users").fill(typed);
    await button(dialog, "Ban").click();
    await shows(dialog.locator(".alike"), note);
    await dialog.getByText("Nobody is banned yet.").waitFor();
  }
  await button(dialog, "Ban").click();
  await shows(page.locator("#bans a"), "ann@example.com");

  for (const [userId, refusal] of [
    ["Ann@example.com", "No record has this id, so nothing was changed. Letter case counts."],
    ["producer", "This is your own id, and you would be locked out."],
  ]) {
    await page.goto(`/admin?${new URLSearchParams({ person: userId })}`);
    await button(page, "Erase…").click();
    await dialog.getByLabel("Type the id").fill(userId);
    const alike = (await dialog.locator(".alike a").allInnerTexts()).sort();
    assert.deepEqual(
      alike,
      userId === "producer" ? [] : ["ann@example.com", "guest:ann@example.com"],
    );
    await button(dialog, "Erase for good").click();
    await shows(dialog.getByRole("alert"), refusal);
  }
});

test("a pseudonym is no lookalike of its user, and a failed search holds up no ban", async (t) => {
  const hall = await openHall(t);
  await hall.article("Story", {}, hall.site.token("ann@example.com"));
  const [{ poster }] = (await hall.api("{ articles { nodes { poster } } }")).articles.nodes;
  const { page, dialog } = await openConsole(hall, "view=users");
  /** @param {string} userId */
  async function ban(userId) {
    await button(page, "Ban…").click();
    await dialog.getByLabel("Users").fill(userId);
    await dialog.getByLabel("Reason").fill("Spam");
    await button(dialog, "Ban").click();
  }
  await ban(poster);
  await shows(page.locator("#bans a"), "ann@example.com");

  await intercept(page, "usersLike", (route) => route.abort());
  await ban("bob");
  await shows(dialog.locator(".alike"), "Similar ids could not be looked up.");
  await button(dialog, "Ban").click();
  await shows(page.locator("#toast"), "Banned 1 user.");
  await page.mouse.move(0, 0);
  await shows(page.locator("#bans a"), "bob", "ann@example.com");
});

test("a moderator's ban says what it reaches, and a change keeps what was not changed", async (t) => {
  const hall = await openHall(t);
  await haveVoted(hall, "bob");
  const moderator = hall.site.token("mod", "--role", "moderator");
  const until = "2099-01-01T00:00:30Z";
  const banning = `mutation { userBan(userId: "bob", reason: "Spam", until: "${until}") { userId } }`;
  await hall.api(banning, {}, moderator);
  const { page, dialog } = await openConsole(hall, "person=bob", {}, moderator);
  await page.locator("#person-ban").getByText("Articles only").waitFor();
  assert.equal(await button(page, "Revoke tokens…").count(), 0);
  await button(page, "Change the ban…").click();
  await dialog.getByText("It does not reach polls, coupons or roles.").waitFor();
  await dialog.getByLabel("Users").fill("someone else");
  await page.keyboard.press("Escape");
  await button(page, "Change the ban…").click();
  await dialog.getByLabel("Reason").fill("Much spam");
  await button(dialog, "Ban").click();
  const bans = async () => {
    const { nodes } = (await hall.api("{ bans { nodes { userId reason until } } }")).bans;
    return nodes.map((/** @type {any} */ ban) => [ban.userId, ban.reason, Date.parse(ban.until)]);
  };
  await eventually(bans, [["bob", "Much spam", Date.parse(until)]]);
});

test("an admin revokes a user's tokens, which signs them out", async (t) => {
  const hall = await openHall(t);
  const observer = hall.site.token("olive", "--role", "observer");
  const { page: theirs } = await openConsole(hall, "view=polls", {}, observer);
  await shows(theirs.locator("h1"), "Console");
  const { page, dialog } = await openConsole(hall, "person=olive");
  await button(page, "Revoke tokens…").click();
  await dialog.getByText("a token with no “iat” claim counts as issued before").waitFor();
  await button(dialog, "Revoke tokens").click();
  await shows(page.locator("#toast"), "Their tokens are revoked.");
  await shows(theirs.locator("h1"), "The console is for admins and moderators");
  await page.getByRole("link", { name: "History" }).click();
  await shows(page.locator(".sentence"), "producer revoked the tokens of the user olive.");
});

test("Removed has the newest removal first, and Remove all has one undo", async (t) => {
  const hall = await openHall(t);
  const spammer = hall.site.token("spammer");
  for (const title of ["One", "Two"]) await hall.article(title, {}, spammer);
  await hall.change("articleRemove", await hall.article("Earlier", {}, spammer));
  const { page, dialog } = await openConsole(hall, "person=spammer");
  await button(page, "Remove all…").click();
  await dialog.getByLabel("Reason For").fill("Adverts");
  await dialog.getByLabel("Show the reason to the poster").check();
  await button(dialog, "Remove 2 articles").click();
  await shows(page.locator("#posts-removed"), "Removed 2 articles.");
  assert.deepEqual((await logOf(hall)).at(-1)?.[1], { reason: "Adverts", showReason: true });

  await page.getByRole("link", { name: "Removed" }).click();
  await shows(page.locator("#removed .headline"), "One", "Two", "Earlier");
  await page.getByText("Reason, shown to its poster: Adverts").first().waitFor();
  await page.goBack();
  await button(page, "Undo").click();
  await shows(page.locator("#posts .headline, #toast"), "Two", "One", "Restored 2 articles.");
  await shows(page.locator("#posts-undo"));
});
