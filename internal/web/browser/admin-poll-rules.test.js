import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import {
  logOf,
  openConsole,
  option,
  problemIs,
  settingIs,
  unfoldSettings,
  unfoldVoters,
  writePoll,
} from "./admin.js";
import { button, openHall, shows } from "./hall.js";

/** @param {import("./hall.js").Hall} hall @param {string} fields */
async function newestPoll(hall, fields) {
  const { id } = (await hall.api("{ polls { nodes { id } } }")).polls.nodes[0];
  return (await hall.api(`query($id: ID!) { poll(id: $id) { ${fields} } }`, { id })).poll;
}

/** Playwright's fill is slow with thousands of lines. @param {import("playwright-core").Locator} field @param {string} text */
function paste(field, text) {
  return field.evaluate((element, value) => {
    Object.assign(element, { value }).dispatchEvent(new Event("input", { bubbles: true }));
  }, text);
}

test("a draft is written with an option that cannot win, edited, and opened", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "");
  await button(page, "New poll").click();
  await writePoll(dialog, "Adopt the budget?");
  await button(dialog, "Add an option").click();
  await option(dialog, 3).fill("Abstain");
  await dialog.getByLabel("Can win: option 3").uncheck();
  await unfoldSettings(dialog);
  await dialog.getByLabel("Draft").check();
  await button(dialog, "Create poll").click();
  await shows(page.locator("#status"), "DRAFT");
  await settingIs(page.locator("#poll-settings"), "Options", "Yes No Abstain (cannot win)");

  await button(page, "Edit poll").click();
  await dialog.getByLabel("Choices on a ballot").fill("2");
  await dialog.getByLabel("Ballots for each voter").fill("3");
  await dialog.getByLabel("Voters may change their ballot").check();
  await button(dialog, "Save").click();
  await settingIs(page.locator("#poll-settings"), "Voters may change their ballot", "Yes");
  const changes = { maxChoices: 2, ballotsPerVoter: 3, allowChange: true };
  assert.deepEqual((await logOf(hall)).at(-1), ["pollUpdate", changes]);
  await button(page, "Open now").click();
  await shows(page.locator("#status"), "LIVE");
});

test("a list of voters is pasted, checked, counted against, replaced and removed", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "");
  const list = dialog.getByLabel("User ids");
  await button(page, "New poll").click();
  await writePoll(dialog, "Jury?");
  await dialog.getByLabel("Only the users on a list").check();
  for (const [text, problem] of /** @type {const} */ ([
    ["\n", "Fill this in."],
    ["ann\r\nbob\tBob Ray\r\n", /^Line 2 has more than one id/],
    [
      Array.from({ length: 10_001 }, (_, i) => i).join("\n"),
      "This list has 10,001 ids; the limit is 10,000.",
    ],
  ])) {
    await paste(list, text);
    await button(dialog, "Create poll").click();
    await problemIs(list, problem);
  }
  await list.fill(' ann \r\n\r\n"bob"\r\nann\r\n"cn=cy,dc=org"\r\ndi\r\n');
  await dialog.getByText("4 voters, beginning with ann. 1 repeat is left out.").waitFor();
  await button(dialog, "Create poll").click();
  await settingIs(page.locator("#poll-settings"), "Voters", "ann bob cn=cy,dc=org di");

  const { id, options } = await newestPoll(hall, "id options { id }");
  await hall.change("pollVote", id, `optionIds: ["${options[0].id}"]`, hall.site.token("bob"));
  await shows(page.locator("#turnout"), "Turnout: 1 of 4 (25.0%)");
  await button(page, "Edit poll").click();
  await list.fill((await list.inputValue()).replace("di", "ed"));
  await button(dialog, "Save").click();
  await settingIs(page.locator("#poll-settings"), "Voters", "ann bob cn=cy,dc=org ed");

  await button(page, "Edit poll").click();
  await dialog.getByLabel("Anyone with the link").check();
  await button(dialog, "Save").click();
  await shows(page.locator("#turnout"));
  const open = { allowGuests: true, voterIds: null };
  await eventually(() => newestPoll(hall, "allowGuests voterIds"), open);
});

test("the longest list of voters is saved whole, and the log gives its length", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.poll();
  const ids = Array.from({ length: 10_000 }, (_, i) => `member-${i}@association.example`);
  const { page, dialog } = await openConsole(hall, `poll=${id}`);
  await button(page, "Edit poll").click();
  await dialog.getByLabel("Only the users on a list").check();
  await paste(dialog.getByLabel("User ids"), ids.join("\r\n"));
  await button(dialog, "Save").click();
  await settingIs(page.locator("#poll-settings"), "Voters", "10,000 in all");
  assert.deepEqual(await newestPoll(hall, "voterIds"), { voterIds: ids });
  await page.goto(`/admin?history=${id}`);
  await settingIs(page.locator("#audit .settings-line").first(), "Voters", "10,000 in all");
});

test("the staff see changed and voided ballots", async (t) => {
  const hall = await openHall(t);
  const { id, options } = await hall.poll({ allowChange: true });
  const vote = `mutation($id: ID!, $option: ID!, $replaces: ID, $key: String) {
    pollVote(id: $id, optionIds: [$option], replaces: $replaces, idempotencyKey: $key) { ballot { id } } }`;
  const { ballot } = (await hall.api(vote, { id, option: options[0].id })).pollVote;
  await hall.api(vote, { id, option: options[1].id, replaces: ballot.id, key: "change" });
  await hall.changeVote("votesVoid", { pollId: id });

  const { page, dialog } = await openConsole(hall, `poll=${id}`);
  await shows(page.locator("#total"), "0 ballots from 0 voters · 1 voided");
  await unfoldVoters(page);
  await shows(page.locator("#votes :is(strong, .badge)"), "Tea", "WITHDRAWN", "Coffee", "VOIDED");
  await page.getByText("Replaced an earlier ballot").waitFor();
  await page.locator("#votes-filter").getByLabel("Status").selectOption("WITHDRAWN");
  await shows(page.locator("#votes strong"), "Tea");
  // A voided ballot locks the wording, although the count is 0.
  await button(page, "Edit poll").click();
  await dialog.locator("#wording-locked").waitFor();
});

test("a poll is removed unless a coupon needs it, and another admin is told", async (t) => {
  const hall = await openHall(t);
  const [needed, spare] = [await hall.poll({ question: "Needed?" }), await hall.poll()];
  await hall.coupon({ requiresPollId: needed.id });
  const { page, dialog } = await openConsole(hall, `poll=${needed.id}`);
  await button(page, "Remove poll").click();
  await button(dialog, "Remove poll").click();
  await dialog.getByText("a coupon needs a ballot in it").waitFor();

  const other = (await openConsole(hall, `poll=${spare.id}`)).page;
  await shows(other.locator("#question"), "Which drink?");
  await page.goto(`/admin?poll=${spare.id}`);
  await button(page, "Remove poll").click();
  await button(dialog, "Remove poll").click();
  for (const each of [page, other]) {
    await shows(each.locator("#polls a, #toast"), "Needed?", "It has been removed.");
  }
  await page.goto(`/admin?history=${spare.id}`);
  await page.getByText("producer removed the poll “Which drink?”.").waitFor();
});
