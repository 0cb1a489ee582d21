// Motions, elections and secret ballots in the console: their form, their page and their report.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { formatShare, parseShare } from "../assets/admin/share.js";
import { checkAccess } from "./access.js";
import {
  downloadOf,
  logOf,
  openConsole,
  option,
  problemIs,
  question,
  settingIs,
  unfoldSettings,
  unfoldVoters,
  voidVotes,
} from "./admin.js";
import { button, openHall, PHONE, shows } from "./hall.js";

/** @typedef {import("./hall.js").Hall} Hall */

const MOTION = {
  kind: "MOTION",
  options: ["For", "Against", "Abstain"].map((label) => ({ label })),
};

/** Returns the id of a roll whose weights add up to 10. @param {Hall} hall */
async function makeRoll(hall) {
  const members = [
    { userId: "ann", name: "Ann Lee", weight: "4.5" },
    { userId: "bob", weight: "2", proxyId: "ann" },
    { userId: "cy", name: "Cy <b>", weight: "2.5" },
    { userId: "di", name: "Di Wu" },
  ];
  const query = "mutation($input: RollCreateInput!) { rollCreate(input: $input) { roll { id } } }";
  return (await hall.api(query, { input: { name: "Owners", members } })).rollCreate.roll.id;
}

/** @param {Hall} hall @returns {Promise<import("./hall.js").Poll>} */
async function newestPoll(hall) {
  return (await hall.api("{ polls { nodes { id options { id } } } }")).polls.nodes[0];
}

/** @param {Hall} hall @param {import("./hall.js").Poll} poll @param {string} userId @param {number[]} positions */
function vote(hall, poll, userId, positions, more = "") {
  const ids = JSON.stringify(positions.map((position) => poll.options[position].id));
  return hall.change("pollVote", poll.id, `optionIds: ${ids} ${more}`, hall.site.token(userId));
}

test("a share is read as people write it, and written so that it reads back", () => {
  for (const [typed, numerator, denominator] of /** @type {const} */ ([
    [" 3 / 5 ", 3, 5],
    ["３／５", 3, 5],
    ["⅗", 3, 5],
    ["60％", 60, 100],
    ["62,5 %", 625, 1000],
    ["33.33%", 3333, 10_000],
    ["100%", 100, 100],
  ])) {
    assert.deepEqual(parseShare(typed), { numerator, denominator });
    assert.deepEqual(parseShare(formatShare({ numerator, denominator })), parseShare(typed));
  }
  for (const typed of [
    "",
    "60",
    "0.6",
    "0%",
    "101%",
    "5/3",
    "1/0",
    "-1/2",
    "1 1/2",
    "1½",
    "1.000%",
  ]) {
    assert.equal(parseShare(typed), undefined, typed);
  }
});

test("a motion on a weighted roll is written, followed, decided and reported", async (t) => {
  const hall = await openHall(t);
  const rollId = await makeRoll(hall);
  const { page, dialog } = await openConsole(hall, "", { timezoneId: "UTC" });
  await button(page, "New poll").click();
  await dialog.getByLabel("A motion").check();
  await question(dialog).fill("Mend the roof?");
  await dialog.getByLabel("The members on a roll").check();
  await button(dialog, "Create poll").click();
  const roll = dialog.locator("[name=roll]");
  await problemIs(roll, "Fill this in.");
  await roll.selectOption("Owners (4 members)");
  await dialog.locator("[name=majority]").selectOption("At least two thirds");
  await dialog.locator("[name=quorum]").selectOption("Another share…");
  await dialog.getByLabel("Quorum: share").fill("60");
  await button(dialog, "Create poll").click();
  await problemIs(dialog.getByLabel("Quorum: share"), /^Enter a fraction such as 3\/5/);
  await dialog.getByLabel("Quorum: share").fill("60 %");
  await checkAccess(page, t.name);
  await page.reload();
  await button(page, "New poll").click();
  await button(dialog, "Create poll").click();

  const settings = page.locator("#poll-settings");
  await settingIs(settings, "Roll", "Owners");
  await settingIs(settings, "Quorum", "At least 60%");
  const [, input] = (await logOf(hall)).at(-1) ?? [];
  assert.deepEqual(
    [input.kind, input.options, input.rollId, input.majority],
    ["MOTION", MOTION.options, rollId, { numerator: 2, denominator: 3, orEqual: true }],
  );

  await page.getByText("Not voted yet").click();
  const absent = page.locator("#non-voters a");
  await shows(absent, "Ann Lee", "bob", "Cy <b>", "Di Wu");
  const poll = await newestPoll(hall);
  await vote(hall, poll, "ann", [0]);
  await vote(hall, poll, "ann", [1], 'onBehalfOf: "bob"');
  await vote(hall, poll, "di", [1]);
  await shows(absent, "Cy <b>");
  await shows(page.locator("#turnout"), "3 of 4 voted, with 7.5 of 10 votes (75.0%).");
  await unfoldVoters(page);
  await page
    .locator("#votes > li", { hasText: "Cast by their proxy, ann" })
    .getByText("Weight 2")
    .waitFor();
  await button(page, "Close now").click();
  await shows(page.locator("#verdict"), "Failed: 4.5 for, 3 against");

  await voidVotes(hall, { pollId: poll.id, voterIds: ["di"] }, "Dues unpaid");
  await page.getByRole("link", { name: "Report" }).click();
  const report = page.locator("#report");
  await shows(
    report.locator(".notice, .report-verdict, tbody tr"),
    "This result is not final: the poll can still be reopened, and ballots voided.",
    "Carried: 4.5 for, 2 against",
    "For 1 4.5 69.2%",
    "Against 1 2 30.8%",
    "Abstain 0 0 0.0%",
  );
  await report.getByText(/producer voided 1 ballot on .*“Dues unpaid”/).waitFor();
  await report.getByText("Needs at least two thirds of the votes for and against.").waitFor();
  assert.doesNotMatch(await report.innerText(), /\bdi\b|Di Wu/);

  await page.goto(`/admin?history=${poll.id}`);
  await page.locator("#audit").getByText("Settings").click();
  await settingIs(page.locator("#audit details dl"), "Majority", "At least two thirds");
});

test("a secret election shows no count and no choice, and closes only for good", async (t) => {
  const hall = await openHall(t);
  await makeRoll(hall);
  const { page, dialog } = await openConsole(hall, "");
  await button(page, "New poll").click();
  await dialog.getByLabel("An election").check();
  await question(dialog).fill("The board");
  await option(dialog, 1).focus();
  await page.keyboard.type("Ida\nJo\nKit");
  await dialog.getByLabel("Seats").fill("4");
  await dialog.getByLabel("The members on a roll").check();
  await dialog.locator("[name=roll]").selectOption({ index: 1 });
  await dialog.getByLabel("Secret ballot").check();
  await button(dialog, "Create poll").click();
  await problemIs(dialog.getByLabel("Seats"), "There are more seats than candidates.");
  await dialog.getByLabel("Seats").fill("2");
  await button(dialog, "Create poll").click();
  const weighted = dialog.getByLabel("Count each member by their weight");
  await problemIs(weighted, /^This roll’s weights differ/);
  await weighted.uncheck();
  await button(dialog, "Create poll").click();
  await settingIs(page.locator("#poll-settings"), "Choices on a ballot", "2");

  const poll = await newestPoll(hall);
  await vote(hall, poll, "ann", [0, 1]);
  await vote(hall, poll, "cy", [0, 2]);
  await unfoldVoters(page);
  await shows(page.locator("#votes strong"), "ann", "cy");
  await shows(
    page.locator("#secret-note"),
    "This is a secret ballot, so nobody sees a count until it closes.",
  );
  await shows(page.locator("#bars :is(.votes, .percent), #chart-view, #votes-view button"), "Find");
  await button(page, "Close now").click();
  await button(dialog, "Close for good").click();
  await shows(page.locator("#status"), "FINAL");

  const list = await downloadOf(button(page, "Download the list of receipts"));
  const digest = createHash("sha256").update(list).digest("hex");
  await page.getByRole("link", { name: "Report" }).click();
  const report = page.locator("#report");
  await shows(
    report.locator(".notice, tbody tr"),
    "Ida (won) 2 100.0%",
    "Jo (tied) 1 50.0%",
    "Kit (tied) 1 50.0%",
  );
  await settingIs(report, "SHA-256 of the list of ballots", digest);
});

test("a change of kind resets the rules that no longer fit, and keeps written options", async (t) => {
  const hall = await openHall(t);
  const quorum = { numerator: 2, denominator: 7, orEqual: false };
  const rules = { ...MOTION, majorityOf: "ELIGIBLE", quorum, minVoters: 3, secret: true };
  const { id } = await hall.poll({ ...rules, allowGuests: false, voterIds: ["ann", "bob"] });
  const { page, dialog } = await openConsole(hall, `poll=${id}`);
  await settingIs(page.locator("#poll-settings"), "Quorum", "More than 2/7");
  await settingIs(page.locator("#poll-settings"), "Voters", "ann bob");
  await button(page, "Edit poll").click();
  await option(dialog, 3).fill("Later");
  await dialog.getByLabel("A rating").check();
  await dialog.getByLabel("Anyone with the link").check();
  await button(dialog, "Save").click();
  await settingIs(page.locator("#poll-settings"), "Kind", "A rating");
  const query = `query($id: ID!) { poll(id: $id) {
    majorityOf quorum { numerator } minVoters secret voterIds options { label } } }`;
  assert.deepEqual((await hall.api(query, { id })).poll, {
    majorityOf: "FOR_AND_AGAINST",
    quorum: null,
    minVoters: null,
    secret: false,
    voterIds: null,
    options: ["For", "Against", "Later"].map((label) => ({ label })),
  });
});

test("a fault in the folded settings unfolds them, and one in a hidden field stops nothing", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "");
  await button(page, "New poll").click();
  await dialog.getByLabel("An election").check();
  await dialog.getByLabel("Seats").fill("0");
  await dialog.getByLabel("A rating").check();
  await question(dialog).fill("How was it?");
  await dialog.getByLabel("Anyone with the link").check();
  const closes = dialog.locator("[name=closesAt]");
  for (const [time, problem] of /** @type {const} */ ([
    ["20990-01-01T00:00", /^Enter a full date/],
    ["2001-01-01T00:00", /2001|passed/],
  ])) {
    await unfoldSettings(dialog);
    await closes.fill(time);
    await unfoldSettings(dialog);
    await button(dialog, "Create poll").click();
    await problemIs(closes, problem);
    await closes.fill("");
    await unfoldSettings(dialog);
  }
  await button(dialog, "Create poll").click();
  await shows(page.locator(".label"), "1", "2", "3", "4", "5");
});

test("an observer prints a show's report, and the paper has nothing else", async (t) => {
  const hall = await openHall(t);
  const motion = await hall.poll({ ...MOTION, question: "Raise the dues?", minVoters: 3 });
  const open = await hall.poll({ question: "Next <venue>?" });
  await hall.cast(motion, [0, 0]);
  for (const step of ["pollClose", "pollFinalize"]) await hall.change(step, motion.id);
  const show = await hall.show([motion, open]);
  const observer = hall.site.token("auditor", "--role", "observer");
  const { page } = await openConsole(hall, `show=${show.id}`, PHONE, observer);
  await page.getByRole("link", { name: "Report" }).click();
  await shows(
    page.locator("#report :is(h2, h3, .notice, .report-verdict)"),
    "Spring gala",
    "1. Raise the dues?",
    "No quorum, so nothing is decided",
    "2. Next <venue>?",
    "This poll has not closed, so it has no result yet.",
  );
  await checkAccess(page, t.name);
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await shows(page.locator("h1, h2, nav, button"), "Spring gala");
  const ink = await page.locator("#report h2").evaluate((title) => getComputedStyle(title).color);
  assert.equal(ink, "rgb(0, 0, 0)");
});
