import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { useByKeyboard } from "./access.js";
import { openConsole, problemIs, settingIs, voidVotes } from "./admin.js";
import { button, openHall, shows } from "./hall.js";

/** @param {import("./hall.js").Hall} hall */
const moderator = (hall) => hall.site.token("mod", "--role", "moderator");

/** @param {import("playwright-core").Page} page @param {string} name */
const follow = (page, name) => page.getByRole("link", { name, exact: true }).first().click();

/** @param {import("./hall.js").Hall} hall @returns {Promise<number[]>} Oldest article first. */
async function countsOf(hall) {
  const { articles } = await hall.api("{ articles(order: NEW) { nodes { votes } } }");
  return articles.nodes.map((/** @type {{votes: number}} */ { votes }) => votes).reverse();
}

test("a moderator edits, unlocks and removes an article, and undoes the removal", async (t) => {
  const hall = await openHall(t);
  const alice = hall.site.token("alice");
  const id = await hall.article("SHOUTING", {}, alice);
  await hall.change("articleVote", id, "", hall.site.token("bob"));
  const poster = await hall.open(`/#token=${alice}`);
  const page = await hall.open(`/#token=${moderator(hall)}`);
  const dialog = page.getByRole("dialog");

  await button(page, "Edit").click();
  await dialog.getByLabel("Title").fill("Calm");
  await button(dialog, "Save").click();
  await shows(poster.locator(".title, .own > *"), "Calm", "Locked by a moderator", "Remove");
  await button(page, "Unlock").click();
  await shows(poster.locator(".own > *"), "Edit", "Remove");

  await button(page, "Remove").click();
  await dialog.getByRole("textbox", { name: "Reason" }).fill("Looks like spam");
  await button(dialog, "Remove").click();
  await shows(poster.locator(".title"));
  await follow(page, "Console");
  await shows(page.locator("#views a"), "Articles", "Boards", "Removed", "Users");
  await follow(page, "Removed");
  await page.getByText("Reason: Looks like spam").waitFor();
  await button(page, "Restore").click();
  await shows(poster.locator(".vote, .title"), "2", "Calm");

  const { page: audit } = await openConsole(hall, "view=audit");
  await shows(
    audit.locator("#audit :is(.sentence, dl)"),
    "mod restored the article “Calm”.",
    "mod removed the article “Calm”.",
    "Reason Looks like spam",
    "mod unlocked the article “Calm”.",
    "mod edited the article “Calm”.",
    "Title Calm",
  );
});

test("a moderator bans a spammer, removes their articles, and lifts the ban", async (t) => {
  const hall = await openHall(t);
  await hall.article("Honest");
  const spammer = hall.site.token("spam@example.com");
  for (const title of ["Pills", "More pills"]) await hall.article(title, {}, spammer);
  const page = await hall.open(`/?order=new#token=${moderator(hall)}`);
  const dialog = page.getByRole("dialog");
  await follow(page, "Review poster");
  await shows(page.locator("#posts .headline"), "More pills", "Pills");

  await useByKeyboard(button(page, "Ban…"));
  await useByKeyboard(button(dialog, "Ban"));
  await problemIs(dialog.getByLabel("Reason"), "Fill this in.");
  await page.keyboard.type("Spam\n");
  await shows(page.locator("#person-ban .badge"), "BANNED");
  await useByKeyboard(button(page, "Remove all…"));
  await dialog.getByLabel("Reason For").fill("Spam");
  await button(dialog, "Remove 2 articles").click();
  await shows(page.locator("#posts-found"), "0 articles");

  const theirs = await hall.open(`/#token=${spammer}`);
  await button(theirs, "1 vote: Honest").click();
  await shows(theirs.locator("#toast"), "This account is banned, so this was refused.");
  await follow(page, "Users");
  await shows(page.locator("#bans a"), "spam@example.com");
  await button(page, "Unban").click();
  await shows(page.locator("#bans a"));
  await button(theirs, "1 vote: Honest").click();
  await shows(theirs.locator(".vote"), "2");
});

test("a moderator voids a ring's votes everywhere, bans it, and undoes just that void", async (t) => {
  const hall = await openHall(t);
  const ids = [await hall.article("A"), await hall.article("B"), await hall.article("C")];
  for (const voter of ["ring1", "ring2", "honest"]) {
    const token = hall.site.token(voter);
    for (const id of ids) await hall.change("articleVote", id, "", token);
  }
  await voidVotes(hall, { articleId: ids[2], voterIds: ["ring1"] }, "Earlier", moderator(hall));
  const { page, dialog } = await openConsole(hall, `article=${ids[0]}`, {}, moderator(hall));
  for (const voter of ["ring1", "ring2"]) await page.getByLabel(`Tick ${voter}`).check();
  await button(page, "Void everywhere…").click();
  await dialog.getByLabel("Reason").fill("A ring");
  await button(dialog, "Void 5 votes").click();
  await settingIs(page.locator("#article-settings"), "Votes", "2");
  await eventually(() => countsOf(hall), [2, 2, 2]);
  await button(page, "Ban…").click();
  await dialog.getByLabel("Reason").fill("A ring");
  await button(dialog, "Ban").click();
  await shows(page.locator("#toast"), "Banned 2 users.");

  await follow(page, "Users");
  await shows(page.locator("#bans a"), "ring2", "ring1");
  await button(page, "Undo…").click();
  await dialog.getByLabel("Reason").fill("A family");
  await button(dialog, "Restore 5 votes").click();
  await eventually(() => countsOf(hall), [4, 4, 3]);
});

test("a moderator is offered nothing that only the staff may see or undo", async (t) => {
  const hall = await openHall(t);
  const bob = hall.site.token("bob");
  const id = await hall.article("Story");
  await hall.change("articleVote", id, "", bob);
  await voidVotes(hall, { articleId: id, voterIds: ["bob"] }, "Paid");
  await hall.change("articleRemove", await hall.article("By an admin", {}, bob));
  await hall.change("articleRemove", await hall.article("By its poster", {}, bob), "", bob);
  await hall.api('mutation { userBan(userId: "bob", reason: "Paid") { userId } }');
  const { page } = await openConsole(hall, "view=polls", {}, moderator(hall));
  const offered = page.locator("main :is(button, .button), #toast, .bad");

  await shows(page.locator("#articles .headline"), "Story");
  await shows(offered, "Find", "Mark done", "Remove");
  await follow(page, "Story");
  await page.locator("#voids > li").waitFor();
  await shows(page.locator("#votes strong"), "producer", "bob");
  await shows(
    offered,
    "Edit or remove it",
    "Void or restore…",
    "Find",
    "Void everywhere…",
    "Ban…",
    "Void…",
  );
  assert.doesNotMatch(await page.locator("main").innerText(), /192\.0\.2|Network/);
  await follow(page, "bob");
  await shows(
    page.locator("#person-ban .badge, #person-votes a"),
    "BANNED",
    "Story",
    "By an admin",
    "By its poster",
  );
  await shows(offered, "Void or restore…");
  await follow(page, "Removed");
  await shows(page.locator("#removed .headline"), "By its poster", "By an admin");
  await shows(offered, "Find");
});

test("an admin erases a user after typing their id, and the counts stay", async (t) => {
  const hall = await openHall(t);
  await hall.change("articleVote", await hall.article("Story"), "", hall.site.token("carol"));
  const { page, dialog } = await openConsole(hall, "view=users");
  await page.getByLabel("A user’s id").fill(" carol ");
  await page.keyboard.press("Enter");
  await shows(page.locator("#person-votes a"), "Story");
  await button(page, "Erase…").click();
  await dialog.getByLabel("Type the id").fill("carl");
  await page.keyboard.press("Enter");
  await problemIs(dialog.getByLabel("Type the id"), "This is not the id above.");
  await dialog.getByLabel("Type the id").fill("carol");
  await button(dialog, "Erase for good").click();
  await shows(page.locator("#toast"), "The user is erased.");
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(sessionStorage)), /carol/);

  await follow(page, "Audit");
  await page.locator(".sentence", { hasText: "producer erased a user" }).getByRole("link").click();
  await shows(page.locator("#person-votes a"), "Story");
  assert.doesNotMatch(await page.locator("main").innerText(), /carol/);
  assert.deepEqual(await countsOf(hall), [2]);
});
