import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { annLee, openConsole, problemIs, settingIs, unfoldVoters, voidVotes } from "./admin.js";
import { button, centreOf, openHall, shows } from "./hall.js";

test("a void changes the ballots that its preview counted, and a restore brings them back", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const { page, dialog } = await openConsole(hall, `poll=${poll.id}`);
  await hall.cast(poll, [0, 0], "198.51.100.7");
  await hall.cast(poll, [1, 1, 1], "203.0.113.9");
  await shows(page.locator("#sources tr"), "203.0.113.0/24 3 3 Void…", "198.51.100.0/24 2 2 Void…");
  await button(page, "Void 203.0.113.0/24").click();
  await button(dialog, "Void 3 ballots").click();
  await problemIs(dialog.getByLabel("Reason"), "Fill this in.");
  // A ballot that comes after the preview is not part of what the admin agreed to.
  await hall.cast(poll, [1], "203.0.113.9");
  await dialog.getByLabel("Reason").fill("A script");
  await button(dialog, "Void 3 ballots").click();
  await shows(page.locator("#toast"), "Voided 3 ballots.");
  assert.deepEqual(await hall.counts(poll), [2, 1, 0]);

  await button(page, "Void or restore…").click();
  await dialog.getByLabel("Restore:").check();
  await dialog.getByLabel("Network").fill("203.0.113");
  await problemIs(
    dialog.getByLabel("Network"),
    "Enter an address or a range, such as 203.0.113.0/24.",
  );
  await dialog.getByLabel("Network").fill("");
  await dialog.getByLabel("Reason").fill("A school class");
  await button(dialog, "Restore 3 ballots").click();
  await eventually(() => hall.counts(poll), [2, 4, 0]);
});

test("any one of a poll's past voids can be undone", async (t) => {
  const hall = await openHall(t, { OVATION_JWT_NAME_CLAIM: "name" });
  const poll = await hall.poll();
  await hall.cast(poll, [0, 1], "203.0.113.9");
  await hall.cast(poll, [1], "198.51.100.7");
  await voidVotes(hall, { pollId: poll.id, network: "203.0.113.0/24" }, "Bots", annLee(hall));
  const { page, dialog } = await openConsole(hall, `poll=${poll.id}`);
  const voids = page.locator("#voids > li");
  await voids.waitFor();
  await voidVotes(hall, { pollId: poll.id, optionId: poll.options[1].id }, "Rigged");
  await shows(
    voids.locator("p:first-child, dl"),
    "producer voided 1 ballot.",
    "Reason Rigged Option Coffee",
    "Ann Lee (ann) voided 2 ballots.",
    "Reason Bots Network 203.0.113.0/24",
  );
  await button(voids.last(), "Undo…").click();
  await dialog.getByLabel("Reason").fill("A school class");
  await button(dialog, "Restore 2 ballots").click();
  await voids.last().getByText("All restored since").waitFor();
  assert.deepEqual(await hall.counts(poll), [1, 1, 0]);
  await shows(voids.getByRole("button"), "Undo…");

  await hall.change("pollClose", poll.id);
  await hall.change("pollFinalize", poll.id);
  await shows(page.locator("#votes-view").getByRole("button"), "Find");
});

test("Top sources keeps its rows in place under the pointer", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  await hall.cast(poll, [0, 0], "198.51.100.7");
  await hall.cast(poll, [1], "203.0.113.9");
  const { page, dialog } = await openConsole(hall, `poll=${poll.id}`);
  await page.locator("#chart div").first().waitFor();
  const spot = await centreOf(button(page, "Void 198.51.100.0/24"));
  await page.mouse.move(...spot);
  await hall.cast(poll, [1, 1], "203.0.113.9");
  await page.getByRole("row", { name: "203.0.113.0/24 3 3" }).waitFor();
  await page.mouse.click(...spot);
  await eventually(() => dialog.getByLabel("Network").inputValue(), "198.51.100.0/24");
});

test("ballots page to the end, and a search narrows them and their sources", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  for (let i = 0; i < 11; i++) await hall.cast(poll, [0], `10.0.${i}.1`);
  await hall.cast(poll, [2], "203.0.113.9");
  const { page } = await openConsole(hall, `poll=${poll.id}`);
  const [filter, votes, sources] = ["#votes-filter", "#votes > li", "#sources tr"].map((all) =>
    page.locator(all),
  );
  await page.getByText("12 ballots, oldest first").waitFor();
  await unfoldVoters(page);
  await button(page, "Show more").click();
  await button(page, "Show up to 100").click();
  await eventually(async () => [await votes.count(), await sources.count()], [12, 12]);

  await filter.getByLabel("Network").fill("nonsense");
  await button(filter, "Find").click();
  await problemIs(
    filter.getByLabel("Network"),
    "Enter an address or a range, such as 203.0.113.0/24.",
  );
  await filter.getByLabel("Network").fill("");
  await filter.getByLabel("Option").selectOption("Water");
  await shows(sources, "203.0.113.0/24 1 1 Void…");
  assert.match(await votes.innerText(), /^Water\s+guest-\w+\s+Guest\s.*\s203\.0\.113\.9/s);
});

test("an admin adds an older article, finds it, and voids one user's vote on it", async (t) => {
  const hall = await openHall(t);
  await hall.article("Another");
  const { page, dialog } = await openConsole(hall, "view=articles", { timezoneId: "UTC" });
  await button(page, "Add an older article").click();
  await dialog.getByLabel("Title").fill("From the old site");
  await dialog.getByLabel("Link").fill("example.com/old");
  await dialog.getByLabel("Groups").fill("go，news,");
  await dialog.getByLabel("Posted").fill("2099-01-01T00:00");
  await button(dialog, "Add article").click();
  await problemIs(dialog.getByLabel("Posted"), "Enter a time that has passed.");
  await dialog
    .getByLabel("Posted")
    .fill(new Date(Date.now() - 86_400_000).toISOString().slice(0, 16));
  await dialog.getByLabel(/^Poster/).fill("olga");
  await dialog.getByLabel("Votes").fill("40");
  await button(dialog, "Add article").click();
  await settingIs(page.locator("#article-settings"), "Groups", "go news");
  await settingIs(page.locator("#article-settings"), "Poster", "olga");

  await hall.change("articleVote", "2", "", hall.site.token("mallory"));
  await page.getByRole("link", { name: "Articles" }).click();
  await page.locator("#articles-filter").getByLabel("Group").fill("NEWS");
  await page.keyboard.press("Enter");
  await shows(page.locator("#articles .headline"), "From the old site");
  await page.locator("#articles .headline a").click();
  await button(page.locator("#votes > li", { hasText: "mallory" }), "Void…").click();
  await dialog.getByLabel("Reason").fill("Paid");
  await button(dialog, "Void 1 vote").click();
  await settingIs(page.locator("#article-settings"), "Votes", "40");

  await hall.change("articleRemove", "2");
  await shows(page.locator("#article-title"), "Removed: From the old site");
  await page.reload();
  await shows(
    page.locator("#article-title, #votes .badge"),
    "Removed: From the old site",
    "VOIDED",
  );
});
