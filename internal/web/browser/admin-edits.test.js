// An edit does what its form shows, also when another admin is at work.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { merge } from "../assets/admin/merge.js";
import {
  logOf,
  openConsole,
  option,
  problemIs,
  settingIs,
  unfoldSettings,
  writePoll,
} from "./admin.js";
import { button, centreOf, intercept, openHall, shows } from "./hall.js";

/**
 * Makes a change while the page's next mutation is on its way, so that only the server can know of it.
 * @param {import("playwright-core").Page} page @param {string} mutation @param {() => Promise<unknown>} change
 */
async function justBefore(page, mutation, change) {
  const stop = await intercept(page, mutation, async (route) => {
    stop();
    await change();
    await route.fallback();
  });
}

test("two edits of a list are joined", () => {
  for (const [original, mine, theirs, joined] of [
    ["ab", "abm", "abt", "abtm"],
    ["abc", "ac", "ab", "a"],
    ["abc", "cba", "tabc", "tcba"],
    ["abc", "Abc", "aBc", "ABc"],
    ["a", "ax", "ax", "ax"],
    ["abc", "abcm", "cba", "cbam"],
  ]) {
    const lists = { original: [...original], mine: [...mine], theirs: [...theirs] };
    assert.equal(merge(lists, String).join(""), joined);
  }
});

test("two admins edit one list of voters, and neither's voters are dropped", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.poll({ allowGuests: false, voterIds: ["ann", "bob"] });
  const replace = (/** @type {string[]} */ ...ids) =>
    hall.change("pollUpdate", id, `input: {voterIds: ${JSON.stringify(ids)}}`);
  const { page, dialog } = await openConsole(hall, `poll=${id}`);
  const [list, settings] = [dialog.getByLabel("User ids"), page.locator("#poll-settings")];
  await button(page, "Edit poll").click();
  await list.fill("ann\nbob\nmine");
  await replace("ann", "theirs");
  await settingIs(settings, "Voters", "ann theirs");
  await button(dialog, "Save").click();
  await dialog.getByText("another admin has changed the list of voters").waitFor();
  assert.equal(await list.inputValue(), "ann\ntheirs\nmine");

  await justBefore(page, "pollUpdate", () => replace("ann", "theirs", "late"));
  await button(dialog, "Save").click();
  await eventually(() => list.inputValue(), "ann\ntheirs\nlate\nmine");
  await button(dialog, "Save").click();
  await settingIs(settings, "Voters", "ann theirs late mine");
});

test("a refused list of voters is joined while a later read of it is still on its way", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.poll({ allowGuests: false, voterIds: ["ann"] });
  const replace = (/** @type {string[]} */ ...ids) =>
    hall.change("pollUpdate", id, `input: {voterIds: ${JSON.stringify(ids)}}`);
  const { page, dialog } = await openConsole(hall, `poll=${id}`);
  const list = dialog.getByLabel("User ids");
  await button(page, "Edit poll").click();
  await list.fill("ann\nmine");
  /** @type {import("playwright-core").Route[]} */
  const reads = [];
  await intercept(page, "{ voterListId voterIds }", async (route) => void reads.push(route));
  await justBefore(page, "pollUpdate", () => replace("ann", "theirs"));
  await button(dialog, "Save").click();
  // The refusal starts one read, and each change of the list another.
  await eventually(() => reads.length, 2);
  await replace("ann", "theirs", "late");
  await eventually(() => reads.length, 3);
  for (const route of reads.slice(0, 2)) await route.fallback();
  await eventually(() => list.inputValue(), "ann\ntheirs\nlate\nmine");
  await reads[2].fallback();
});

test("a kept running order drops no poll that was added since", async (t) => {
  const hall = await openHall(t);
  const polls = [];
  for (const question of ["A?", "B?", "C?", "D?", "E?"]) polls.push(await hall.poll({ question }));
  const ids = polls.map(({ id }) => id);
  const show = await hall.show(polls.slice(0, 2));
  const reorder = (/** @type {string[]} */ order) =>
    hall.change("showUpdate", show.id, `input: {pollIds: ${JSON.stringify(order)}}`);
  const { page, dialog } = await openConsole(hall, `show=${show.id}`);
  await button(page, "Edit show").click();
  await button(dialog, "Move up: B?").click();
  await reorder(ids.slice(0, 3));
  await hall.present(show, polls[2]);
  await page.reload();
  await button(page, "Edit show").click();
  await button(dialog, "Save").click();
  await dialog.getByText("the running order has changed meanwhile").waitFor();

  await justBefore(page, "showUpdate", () => reorder(ids.slice(0, 4)));
  await button(dialog, "Save").click();
  await shows(dialog.locator(".order-rows li:not(.gone) bdi"), "B?", "A?", "C?", "D?");
  await button(dialog, "Save").click();
  await shows(page.locator("#stage-question, #running-order a"), "C?", "B?", "A?", "C?", "D?");

  await button(page, "Add a new poll").click();
  await writePoll(dialog, "F?");
  await justBefore(page, "showUpdate", () => reorder(ids));
  await button(dialog, "Create poll").click();
  await shows(page.locator("#running-order a"), "A?", "B?", "C?", "D?", "E?", "F?");
});

test("a list behind a dialog is not frozen by the mouse that the dialog leaves on it", async (t) => {
  const hall = await openHall(t);
  const polls = [await hall.poll({ question: "A?" }), await hall.poll({ question: "B?" })];
  const show = await hall.show(polls);
  const { page, dialog } = await openConsole(hall, `show=${show.id}`);
  await button(page, "Edit show").click();
  await page.mouse.move(...(await centreOf(page.locator("#running-order"))));
  await button(dialog, "Cancel").press("Enter");
  const pollIds = JSON.stringify([polls[1].id, polls[0].id]);
  await hall.change("showUpdate", show.id, `input: {pollIds: ${pollIds}}`);
  await shows(page.locator("#running-order a"), "B?", "A?");
});

test("a countdown never reopens a poll, and an edit that would asks first", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.poll();
  const { page, dialog } = await openConsole(hall, `poll=${id}`);
  await justBefore(page, "pollUpdate", () => hall.change("pollClose", id));
  await button(page, "Start countdown").click();
  const refused = "The poll has closed and stays closed, so nothing was changed.";
  await shows(page.locator("#status, #toast"), "CLOSED", refused);

  await button(page, "Edit poll").click();
  const closes = dialog.locator("[name=closesAt]");
  await closes.fill("2099-01-01T00:00");
  await button(dialog, "Save").click();
  await button(page.locator("#confirm-form"), "Cancel").click();
  await problemIs(closes, refused);
  assert.equal((await logOf(hall)).at(-1)?.[0], "pollClose");
  await button(dialog, "Save").click();
  await button(dialog, "Reopen the poll").click();
  await shows(page.locator("#status"), "LIVE");
  await page.getByRole("link", { name: "History" }).click();
  await page.getByText("producer reopened the poll “Which drink?” by changing").waitFor();
});

test("pictures are corrected after the first ballot, by two admins at once", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  await hall.cast(poll, [0]);
  const [mine, theirs] = [1, 2].map((n) => `${hall.loopback}/assets/logo.svg?${n}`);
  const { page, dialog } = await openConsole(hall, `poll=${poll.id}`);
  await button(page, "Edit poll").click();
  await dialog.getByLabel("Picture of option 1").fill(mine);
  assert.equal(await option(dialog, 1).isEditable(), false);
  await shows(dialog.getByRole("button"), "Cancel", "Save");
  const options = `[{label: "Tea"}, {label: "Coffee", imageUrl: "${theirs}"}, {label: "Water"}]`;
  await hall.change("pollUpdate", poll.id, `input: {options: ${options}}`);
  await settingIs(page.locator("#poll-settings"), "Options", "Tea Coffee (picture) Water");
  await button(dialog, "Save").click();
  await dialog.getByText("another admin has changed the options").waitFor();
  await button(dialog, "Save").click();

  const query = "query($id: ID!) { poll(id: $id) { options { id imageUrl } } }";
  await eventually(
    async () => (await hall.api(query, poll)).poll.options,
    poll.options.map(({ id }, i) => ({ id, imageUrl: [mine, theirs, null][i] })),
  );
});

test("a list of voters is refused by its line, and is fixed once the result is final", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.poll({ allowGuests: false, voterIds: ["ann"] });
  const { page, dialog } = await openConsole(hall, `poll=${id}`);
  const list = dialog.getByLabel("User ids");
  await button(page, "Edit poll").click();
  for (const [text, problem] of /** @type {const} */ ([
    ["ann\n张三，李四", /^Line 2 has more than one id/],
    [`\nann\n${"x".repeat(256)}`, /^Line 3 is too long/],
    ["Ann@x.org\n\u200b\nann@x.org", /^Line 3: “ann@x.org” and “Ann@x.org” differ only in letter/],
  ])) {
    await list.fill(text);
    await button(dialog, "Save").click();
    await problemIs(list, problem);
  }
  await list.fill("ann\nbob");
  await hall.change("pollClose", id);
  await hall.change("pollFinalize", id);
  await button(dialog, "Save").click();
  await problemIs(list, "The result is final, so who may vote can no longer change.");
  await button(dialog, "Cancel").click();
  await shows(page.locator("#status"), "FINAL");
  await button(page, "Edit poll").click();
  await shows(dialog.locator("legend"), "Options");
});

test("the form and the page say that a draft does not open at its opening time", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "");
  const warning = dialog.getByText("This is a draft, so it will not open at that time.");
  await button(page, "New poll").click();
  await writePoll(dialog, "Later?");
  await unfoldSettings(dialog);
  await dialog.locator("[name=opensAt]").fill("2099-01-02T08:52");
  assert.equal(await warning.count(), 0);
  await dialog.getByLabel("Draft").check();
  await warning.waitFor();
  await button(dialog, "Create poll").click();
  await settingIs(page.locator("#poll-settings"), "Opens", "By hand, while it is a draft");
  await page.getByText("A draft never opens by itself.").waitFor();

  await button(page, "Edit poll").click();
  await warning.waitFor();
  await dialog.getByLabel("Draft").uncheck();
  await button(dialog, "Save").click();
  await settingIs(page.locator("#poll-settings"), "Opens", "Jan 2, 2099, 8:52:00 AM");
  await shows(page.locator("#status, #draft-waits"), "SCHEDULED");
});

test("a coupon's edit is refused with both kinds of discount, or with neither", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.coupon({ amountOff: "5" });
  const { page, dialog } = await openConsole(hall, `coupon=${id}`);
  await button(page, "Edit coupon").click();
  for (const [amount, percent] of [
    ["5.00", "15"],
    ["", ""],
  ]) {
    await dialog.getByLabel("Amount off").fill(amount);
    await dialog.getByLabel("Percent off").fill(percent);
    await button(dialog, "Save").click();
    await problemIs(dialog.getByLabel("Amount off"), "Give either an amount or a percentage.");
  }
  assert.equal((await logOf(hall)).length, 1);
});
