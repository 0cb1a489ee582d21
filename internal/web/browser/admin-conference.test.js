import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { checkAccess } from "./access.js";
import { createBoard, downloadOf, logOf, openConsole, problemIs, settingIs } from "./admin.js";
import { button, openHall, PHONE, shows } from "./hall.js";

/** @param {import("./hall.js").Hall} hall */
async function guestOf(hall) {
  return (await hall.api("mutation { guestSignIn { token } }")).guestSignIn.token;
}

/** @param {import("./hall.js").Hall} hall */
async function gala(hall) {
  const fields = "id ended question { title } board { id anonymous whoPosts whoVotes reviewFirst }";
  return (await hall.api(`{ show(code: "GALA") { ${fields} } }`)).show;
}

test("questions are turned on, moderated from a phone, and reported after the end", async (t) => {
  const hall = await openHall(t);
  const options = ["1", "2", "3"].map((label) => ({ label }));
  const rating = await hall.poll({ question: "The talk?", kind: "RATING", options });
  const show = await hall.show([rating]);
  await hall.cast(rating, [0, 2, 2, 2]);
  const { page: desk, dialog } = await openConsole(hall, `show=${show.id}`);
  await desk.getByRole("switch", { name: "Let the audience ask" }).click();
  await button(desk, "Invite a moderator…").click();
  await dialog.getByRole("textbox", { name: /^Id/ }).fill("maria");
  await button(dialog, "Make pass").click();
  await desk.locator("#handout-link").waitFor();
  const phone = await hall.open(await desk.locator("#handout-link").innerText(), PHONE);
  await button(dialog, "Done").click();
  const { id: board, ...rules } = (await gala(hall)).board;
  const open = { whoPosts: "ANYONE", whoVotes: "ANYONE" };
  assert.deepEqual(rules, { ...open, anonymous: true, reviewFirst: true });

  const spammer = await guestOf(hall);
  await hall.article("Why Go?", { board }, await guestOf(hall));
  await hall.article("Pills", { board }, spammer);
  const asked = phone.locator("li .asked");
  const row = (/** @type {string} */ hasText) => phone.getByRole("listitem").filter({ hasText });
  await shows(asked, "Why Go?", "Pills");
  await button(row("Pills"), "Ban…").tap();
  await phone.getByRole("dialog").getByLabel("Reason").fill("Spam");
  await button(phone, "Ban").tap();
  await shows(phone.locator("#toast"), "Banned 1 user.");
  const asking = `mutation($board: ID!) {
    articlePost(input: {board: $board, title: "More"}, idempotencyKey: "1") { userErrors { code } } }`;
  const again = (await hall.api(asking, { board }, spammer)).articlePost;
  assert.deepEqual(again.userErrors, [{ code: "BANNED" }]);
  await button(row("Pills"), "Remove").tap();
  await button(row("Why Go?"), "Approve").tap();
  await button(phone, "Approved 1").tap();

  await button(desk, "Present the poll").click();
  await phone.locator("#staged-note", { hasText: "An open poll is on stage." }).waitFor();
  await button(phone, "Present").tap();
  await phone.locator("#toast", { hasText: "An open poll is on stage." }).waitFor();
  await button(desk, "Clear the stage").click();
  await shows(phone.locator("#staged-note"), "No question is on stage.");
  await button(phone, "Present").tap();
  await shows(desk.locator("#stage-asked"), "Why Go?");
  await checkAccess(phone, "a question on stage");
  await button(phone.locator("#staged"), "Answered").tap();
  await shows(phone.locator("#question-tabs button"), "Waiting 0", "Approved 0", "Answered 1");
  await eventually(async () => (await gala(hall)).question, null);

  await button(desk, "End now…").click();
  await button(dialog, "End the show").click();
  await shows(desk.locator("#step"), "The show has ended");
  assert.match(await downloadOf(button(desk, "Download Votes as CSV")), new RegExp(rating.id));
  await desk.getByRole("link", { name: "Report" }).click();
  await desk.getByText("5 participants voted or asked.").waitFor();
  assert.match(await desk.locator(".report-verdict").innerText(), /2\.5/);
  await shows(desk.locator("#report .long td"), "Why Go? (answered)", "1");
  await desk.goto(`/admin?history=${show.id}`);
  await shows(
    desk.locator("#audit li:nth-child(-n+3) .sentence"),
    "producer ended the show “Spring gala”.",
    "maria cleared the stage of the show “Spring gala”.",
    "maria put a question on stage in the show “Spring gala”.",
  );
});

test("votes move no question on a moderator's phone until it is asked to", async (t) => {
  const hall = await openHall(t);
  const board = await createBoard(hall, { title: "Questions" });
  await hall.show([], { boardId: board });
  const older = await hall.article("Older", { board });
  await hall.article("Newer", { board });
  const { page } = await openConsole(hall, "questions=gala", PHONE);
  await shows(page.locator("li .asked"), "Newer", "Older");
  await hall.change("articleVote", older, "", hall.site.token("ann"));
  await page.getByText("2 votes").waitFor();
  assert.deepEqual(await page.locator("li .asked").allInnerTexts(), ["Newer", "Older"]);
  await button(page, "Update order").tap();
  await shows(page.locator("li .asked"), "Older", "Newer");
});

test("a reset warns of a coupon, and other consoles and moderators follow the code", async (t) => {
  const hall = await openHall(t);
  const board = await createBoard(hall, { title: "Questions" });
  const poll = await hall.poll();
  const show = await hall.show([poll], { boardId: board });
  await hall.cast(poll, [0]);
  await hall.article("Testing?", { board });
  await hall.coupon({ name: "For voters", requiresPollId: poll.id });
  await hall.coupon({ name: "For others", requiresPollId: (await hall.poll()).id });
  const { page, dialog } = await openConsole(hall, `show=${show.id}`);
  const { page: other } = await openConsole(hall, `show=${show.id}`);
  const { page: phone } = await openConsole(hall, "questions=GALA", PHONE);

  const questions = page.getByRole("switch", { name: "Let the audience ask" });
  await questions.click();
  await button(dialog, "Turn questions off").click();
  await shows(phone.locator("h1"), "This show takes no questions");
  await questions.click();
  await shows(phone.locator("li .asked"), "Testing?");

  await button(page, "Reset…").click();
  await shows(dialog.getByRole("link"), "For voters");
  await button(dialog, "Reset show").click();
  for (const desk of [page, other]) {
    await shows(desk.locator("#show-code, #running-order .row"), "GALA", "DRAFT 0 ballots");
  }
  await shows(phone.locator("#OPEN-tab, li .asked"), "Approved 0");
  assert.deepEqual(await hall.counts(poll), [1, 0, 0]);

  const { id } = await gala(hall);
  await button(page, "Copy…").click();
  await button(dialog, "Copy show").click();
  await shows(page.locator("#toast"), "This is the copy.");
  assert.equal((await gala(hall)).id, id);
});

test("each reset hides again the results that were revealed, and no others", async (t) => {
  const hall = await openHall(t);
  const prize = await hall.poll({ question: "The prize?", resultsVisibility: "HIDDEN" });
  const [plain, edited] = [
    await hall.poll({ resultsVisibility: "AFTER_CLOSE" }),
    await hall.poll(),
  ];
  await hall.change("pollUpdate", edited.id, "input: {resultsVisibility: AFTER_CLOSE}");
  const show = await hall.show([plain, prize, edited]);
  const { page, dialog } = await openConsole(hall, `show=${show.id}`);
  const polls = async () =>
    (await hall.api('{ show(code: "GALA") { polls { id resultsVisibility } } }')).show.polls;
  for (let rehearsal = 0; rehearsal < 2; rehearsal++) {
    const { id } = (await polls())[1];
    await hall.change("pollOpen", id);
    await hall.change("pollClose", id);
    await hall.change("showPresent", (await gala(hall)).id, `pollId: "${id}"`);
    await button(page, "Reveal the result").click();
    await button(page, "Present the next poll").waitFor();
    await button(page, "Reset…").click();
    await shows(dialog.getByRole("listitem"), "The prize?");
    await Promise.all([page.waitForEvent("load"), button(dialog, "Reset show").click()]);
    assert.deepEqual(
      (await polls()).map(
        (/** @type {{resultsVisibility: string}} */ poll) => poll.resultsVisibility,
      ),
      ["AFTER_CLOSE", "HIDDEN", "AFTER_CLOSE"],
    );
  }
});

test("a poll is copied as a draft with its rules and its voters, and no schedule", async (t) => {
  const hall = await openHall(t);
  const rules = {
    kind: "MOTION",
    voterIds: ["ann", "bob"],
    majority: { numerator: 3, denominator: 5, orEqual: true },
    resultsVisibility: "HIDDEN",
  };
  const closesAt = new Date(Date.now() + 3_600_000);
  const poll = await hall.poll({ ...rules, allowGuests: false, closesAt });
  const { page, dialog } = await openConsole(hall, `poll=${poll.id}`);
  await button(page, "Copy poll").click();
  await button(dialog, "Create poll").click();
  await shows(page.locator("#status, #bars .label"), "DRAFT", "Tea", "Coffee", "Water");
  const [action, copy] = (await logOf(hall))[1];
  assert.equal(action, "pollCreate");
  assert.deepEqual({ ...copy, ...rules }, copy);
  assert.equal(copy.closesAt, undefined);
});

test("only the tabs in use show, and the site's name and colour are one press away", async (t) => {
  const hall = await openHall(t);
  await hall.show([]);
  const { page, dialog } = await openConsole(hall, "view=polls");
  await shows(page.locator("#views > *"), "Polls", "Shows", "Audit", "More…");
  await button(page, "More…").click();
  await page.getByRole("link", { name: "Site" }).click();
  await button(page, "Edit").click();
  await dialog.getByLabel("Name").fill("GopherCon");
  await dialog.getByLabel("Colour").fill("green");
  await button(dialog, "Save").click();
  await problemIs(dialog.getByLabel("Colour"), "Enter a colour such as #0a7d4f.");
  await checkAccess(page, "the site's form");
  await dialog.getByLabel("Pick from a palette").fill("#0a7d4f");
  await button(dialog, "Save").click();
  await settingIs(page.locator("#site-settings"), "Colour", "#0a7d4f");
  await settingIs(page.locator("#site-settings"), "Name", "GopherCon");
});
