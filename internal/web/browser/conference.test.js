// The audience's side of a conference: questions, ratings, earlier polls, the end and a reset.
/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { checkAccess } from "./access.js";
import {
  button,
  centreOf,
  countRequests,
  intercept,
  openHall,
  PHONE,
  PROJECTOR,
  press,
  shows,
  stopClock,
} from "./hall.js";

const THANKS = "Your ballot is in. Thank you!";

/** @param {number} most */
const rating = (most) => ({
  kind: "RATING",
  question: "How was the talk?",
  options: Array.from({ length: most }, (_, i) => ({ label: String(i + 1) })),
});

/** Starts a show of one poll, with questions. @param {import("node:test").TestContext} t @param {object} [rules] */
async function startConference(t, rules) {
  const hall = await openHall(t);
  const usual = { whoPosts: "ANYONE", whoVotes: "ANYONE", anonymous: true };
  const board = await hall.board({ ...usual, ...rules });
  const poll = await hall.poll();
  const show = await hall.show([poll], { boardId: board });
  return {
    hall,
    poll,
    show,
    /** @param {string} title */
    ask: (title, votes = 1) => hall.article(title, { board, votes }),
    /** @param {string} status @returns {Promise<{id: string, title: string, votes: number}[]>} */
    async stored(status) {
      const query = `{ articles(board: "${board}", status: ${status}, order: NEW) { nodes { id title votes } } }`;
      return (await hall.api(query)).articles.nodes;
    },
  };
}

/** @param {Page} phone */
const rowsOf = (phone) => phone.locator("#question-list li");
/** @param {Page} phone @param {string} title */
const upvote = (phone, title) => button(phone, new RegExp(`^Vote for “${title}`));

test("a question is asked once, waits for review, goes on stage and is answered", async (t) => {
  const { hall, show, stored } = await startConference(t, { reviewFirst: true });
  const screen = await hall.open("/s/GALA/scoreboard", PROJECTOR);
  const phone = await hall.open("/s/GALA", PHONE);
  const field = phone.getByRole("textbox", { name: "Your question" });
  await field.fill("🎉".repeat(301));
  await shows(phone.locator("#ask-hint"), "1 character too many");
  assert(await button(phone, "Ask").isDisabled());

  const title = "Why <b>Go</b>, and why now?";
  await field.fill(" Why <b>Go</b>,\nand why now? ");
  const reconnect = await intercept(phone, "articlePost", (route) => hall.loseReply(route));
  await press(button(phone, "Ask"));
  await phone.getByText("Still trying").waitFor();
  await phone.reload();
  reconnect();
  await press(button(phone, "Ask"));
  await shows(phone.locator("#own-questions li"), `${title} Waiting for review`);
  const [question, ...doubles] = await stored("PENDING");
  assert.deepEqual([question.title, doubles, await field.inputValue()], [title, [], ""]);
  await shows(screen.locator("h1, #leaders li, #scan"), "Spring gala", "Scan to ask or vote");

  await hall.change("articleSetStatus", question.id, "status: OPEN");
  await shows(phone.locator("#questions li"), `${title} Published`, `${title} Yours 1`);
  await shows(screen.locator("#leaders li"), `1 ${title}`);
  await checkAccess(phone, "the questions");
  await checkAccess(screen, "the leading questions");
  await hall.change("showPresent", show.id, `articleId: "${question.id}"`);
  await shows(screen.locator("#on-stage, #leaders li"), title);
  await shows(rowsOf(phone), `${title} On stage now · Yours 1`);
  const overlay = await hall.open("/s/GALA/scoreboard?transparent", PROJECTOR);
  await shows(overlay.locator("main"), title);

  await hall.change("articleSetStatus", question.id, "status: DONE");
  await hall.present(show, null);
  await shows(phone.locator("#questions li"), `${title} Answered`, `${title} Answered · Yours 1`);
  await shows(screen.locator("#floor, #no-poll-title"), "Spring gala");
  await shows(overlay.locator("main"));
  await hall.change("articleRemove", question.id);
  await phone.reload();
  await shows(phone.locator("#questions li"), `${title} Removed`);
});

test("votes move the counts at once, and the rows only when the reader asks", async (t) => {
  const { hall, ask, stored } = await startConference(t);
  const [rude] = [await ask("Rude", 9), await ask("Early", 2), await ask("Late")];
  const phone = await hall.open("/s/GALA", PHONE);
  await shows(rowsOf(phone), "Rude 9", "Early 2", "Late 1");
  const height = async () => (await upvote(phone, "Late").boundingBox())?.y;
  const before = await height();
  await press(upvote(phone, "Late"));
  await ask("Popular", 50);
  await hall.change("articleRemove", rude);
  await shows(rowsOf(phone), "Early 2", "Late 2", "Popular 50");
  assert.equal(await height(), before);
  await press(button(phone, "Update order"));
  await shows(phone.locator("#question-list .title").first(), "Popular");
  assert.equal(await rowsOf(phone).count(), 3);

  await phone.reload();
  await press(button(phone, "Newest"));
  await shows(rowsOf(phone), "Popular 50", "Late 2", "Early 2");
  await press(upvote(phone, "Late").and(phone.locator("[aria-pressed=true]")));
  await shows(rowsOf(phone), "Popular 50", "Late 1", "Early 2");
  const counts = (await stored("OPEN")).map(({ votes }) => votes);
  assert.deepEqual(counts, [50, 1, 2]);
});

test("a question that is overtaken stays in its place, and a long list fits the screen", async (t) => {
  const { hall, ask } = await startConference(t);
  for (let i = 1; i <= 25; i++) await ask(`${i} ${"long words ".repeat(26)}`, i);
  const phone = await hall.open("/s/GALA", PHONE);
  await eventually(() => rowsOf(phone).count(), 25);
  await ask("Short", 10);
  await shows(phone.locator("#question-list .upvote").nth(25), "10");
  await shows(phone.locator("#question-list .upvote").nth(24), "1");
  await press(button(phone, "Update order"));
  await eventually(() => rowsOf(phone).count(), 25);
  await press(button(phone, "Show more"));
  await eventually(() => rowsOf(phone).count(), 26);

  const screen = await hall.open("/s/GALA/scoreboard", PROJECTOR);
  await shows(screen.locator("#leaders strong").first(), "25");
  const last = await screen.locator("#leaders li:visible").last().boundingBox();
  assert(last && last.y + last.height <= PROJECTOR.viewport.height);
});

test("a phone follows the stage unless its owner is typing, and goes on after a reset", async (t) => {
  const { hall, poll, show, ask } = await startConference(t);
  await ask("Rehearsed");
  const screen = await hall.open("/s/GALA/scoreboard", PROJECTOR);
  const phone = await hall.open("/s/GALA", PHONE);
  const field = phone.getByRole("textbox", { name: "Your question" });
  await field.fill("Half a");
  await hall.present(show, poll);
  await phone.locator(".calling").waitFor();
  await shows(phone.locator("#question, #question-list .title"), "Rehearsed");
  await press(button(phone, "Poll"));
  await press(button(phone, "Tea"));
  await shows(phone.locator("#guidance"), THANKS);

  await hall.change("showEnd", show.id);
  await shows(phone.locator("#no-poll-reason, #ask, #open-polls"), "Thank you for taking part!");
  await shows(screen.locator("main"), "Spring gala Thank you for taking part!");

  const { showCopy } = await hall.api(`mutation {
    showCopy(id: "${show.id}", takeCode: true, idempotencyKey: "1") { show { id polls { id options { id } } } } }`);
  await field.fill("For real");
  await press(button(phone, "Ask"));
  await shows(phone.locator("#questions li"), "For real Published", "For real Yours 1");
  await shows(screen.locator("#leaders li, #scan"), "1 For real", "Scan to ask or vote");
  const [copy] = showCopy.show.polls;
  await hall.change("pollOpen", copy.id);
  await hall.present(showCopy.show, copy);
  await press(button(phone, "Water"));
  await shows(screen.locator(".votes, #floor"), "1", "0", "0");
  assert.deepEqual(await hall.counts(copy), [0, 0, 1]);
});

test("a tap that was meant for a question casts no ballot in a poll that opens", async (t) => {
  const { hall, poll, show } = await startConference(t);
  await hall.change("pollClose", poll.id);
  await hall.present(show, poll);
  const phone = await hall.device(PHONE);
  await phone.clock.install();
  await phone.goto("/s/GALA");
  await press(button(phone, "Questions"));
  const sent = await countRequests(phone, "pollVote");
  await phone.clock.runFor(1000);
  await stopClock(phone);
  await hall.change("pollOpen", poll.id);
  await button(phone, "Tea").waitFor();
  const spot = await centreOf(button(phone, "Tea"));
  await phone.mouse.click(...spot);
  assert.equal(await sent(), 0);
  await phone.clock.runFor(1000);
  await phone.mouse.click(...spot);
  await shows(phone.locator("#guidance"), THANKS);
});

test("a talk is rated with stars after the show has moved on, with no further script", async (t) => {
  const hall = await openHall(t);
  const [talk, venue] = [
    await hall.poll(rating(5)),
    await hall.poll({ ...rating(10), question: "And the venue?" }),
  ];
  const show = await hall.show([talk, venue]);
  await hall.present(show, talk);
  await hall.cast(talk, [0, 0, 4]);
  await hall.present(show, venue);
  const phone = await hall.open("/s/GALA", PHONE);
  await shows(phone.locator("#options"), "1 2 3 4 5 6 7 8 9 10");
  await checkAccess(phone, "a rating of 10");
  await press(button(phone, "How was the talk?"));
  await shows(phone.locator("#options"), "★ 1 ★ 2 ★ 3 ★ 4 ★ 5");
  await press(button(phone, "4"));
  await shows(phone.locator("#verdict, .votes"), "Mean: 2.8 of 5", "2", "0", "0", "1", "1");
  await checkAccess(phone, "a rating's result");
  await press(button(phone, "Back to the show"));
  await shows(phone.locator("#question, #open-list"), "And the venue?", "How was the talk?");
  await hall.change("pollClose", talk.id);
  await shows(phone.locator("#question, #open-polls"), "And the venue?");
  const scripts = await phone.evaluate(() =>
    performance.getEntriesByType("resource").flatMap(({ name }) => name.match(/\w+\.js/) ?? []),
  );
  assert.deepEqual(scripts, ["ballot.js"]);
});
