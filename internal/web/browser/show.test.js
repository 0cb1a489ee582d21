import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { problemIs } from "./admin.js";
import {
  button,
  centreOf,
  countRequests,
  intercept,
  openHall,
  PHONE,
  PROJECTOR,
  press,
  scanQRCode,
  shows,
  stopClock,
} from "./hall.js";

const THANKS = "Your ballot is in. Thank you!";

/** Starts a show of two polls, with the first on stage. @param {import("node:test").TestContext} t @param {object} [input] For both polls. */
async function startShow(t, input) {
  const hall = await openHall(t);
  const first = await hall.poll({ question: "First?", ...input });
  const second = await hall.poll({ question: "Second?", ...input });
  const show = await hall.show([first, second]);
  await hall.present(show, first);
  return { hall, first, second, show };
}

test("a code typed on the home page leads to its show, in any script and letter case", async (t) => {
  const hall = await openHall(t);
  const show = await hall.show([], { code: "春晚-gala" });
  const phone = await hall.open("/", PHONE);
  const field = phone.getByLabel("At a show?");
  await field.fill("nothing");
  await press(button(phone, "Join"));
  await problemIs(field, "No show has this code.");
  await field.fill(" 春晚-Gala ");
  await phone.keyboard.press("Enter");
  await shows(phone.locator("#no-poll-title"), "Spring gala");

  const board = await hall.open(`/s/${show.code}/scoreboard`, PROJECTOR);
  assert.equal(await scanQRCode(board), phone.url());
  await hall.change("showRemove", show.id);
  for (const page of [phone, board]) await shows(page.locator("h1, #qr"), "There is no such show");
  await phone.reload();
  await shows(phone.locator("h1"), "There is no such show");
});

test("a tap never lands on a poll that has just replaced another", async (t) => {
  const { hall, second, show } = await startShow(t);
  const phone = await hall.device(PHONE);
  await phone.clock.install();
  await phone.goto("/s/GALA");
  // A sign-in that comes later makes the socket reconnect, which a stopped clock would hold up.
  await eventually(() => phone.evaluate(() => "ovation:guest" in localStorage), true);
  const spot = await centreOf(button(phone, "Tea"));
  const sent = await countRequests(phone, "pollVote");
  await stopClock(phone);
  await hall.present(show, second);
  await shows(phone.locator(":focus"), "Second?");
  await phone.mouse.click(...spot);
  assert.equal(await sent(), 0);

  await phone.clock.runFor(1000);
  await phone.mouse.click(...spot);
  await shows(phone.locator("#guidance"), THANKS);
  assert.deepEqual(await hall.counts(second), [1, 0, 0]);
});

test("a ballot on its way stays with its own poll when the show moves on", async (t) => {
  const { hall, first, second, show } = await startShow(t);
  const phone = await hall.open("/s/GALA", PHONE);
  const reconnect = await intercept(phone, "pollVote", (route) => route.abort());
  await press(button(phone, "Coffee"));
  await phone.getByText("Still sending").waitFor();
  await hall.present(show, second);
  await shows(phone.locator("#question, #guidance"), "Second?", "Tap one to vote.");
  reconnect();
  await shows(phone.locator("#toast"), "Your ballot for “First?” is in.");
  await shows(phone.locator("#question, #guidance"), "Second?", "Tap one to vote.");
  assert.deepEqual(
    [await hall.counts(first), await hall.counts(second)],
    [
      [0, 1, 0],
      [0, 0, 0],
    ],
  );
});

test("a phone asks nothing for a fresh poll, and recalls its ballot in one that returns", async (t) => {
  const { hall, first, second, show } = await startShow(t, { resultsVisibility: "AFTER_VOTE" });
  const phone = await hall.open("/s/GALA", PHONE);
  await press(button(phone, "Water"));
  await shows(phone.locator(".votes"), "1", "0", "0");

  const asked = await countRequests(phone, "viewerBallot");
  await hall.present(show, second);
  await shows(phone.locator("#question, #guidance, .votes"), "Second?", "Tap one to vote.");
  assert.equal(await asked(), 0);
  await hall.present(show, first);
  await shows(phone.locator("#guidance, .label"), THANKS, "Water Your choice", "Tea", "Coffee");
});

test("an overlay with a display token has hidden counts, and is clear between polls", async (t) => {
  const { hall, first, show } = await startShow(t, { resultsVisibility: "HIDDEN" });
  await hall.cast(first, [1]);
  const token = hall.site.token("overlay", "--role", "display");
  const overlay = await hall.open(`/s/GALA/scoreboard?transparent#token=${token}`, PROJECTOR);
  await shows(overlay.locator(".votes"), "1", "0", "0");
  await overlay.reload();
  await shows(overlay.locator(".votes"), "1", "0", "0");
  await hall.present(show, null);
  await shows(overlay.locator("main"));
});

test("a phone and a scoreboard that were opened before the show existed follow it", async (t) => {
  const hall = await openHall(t);
  const pages = [
    await hall.open("/s/gala", PHONE),
    await hall.open("/s/gala/scoreboard", PROJECTOR),
  ];
  for (const page of pages) await shows(page.locator("h1"), "There is no such show");
  const poll = await hall.poll();
  await hall.present(await hall.show([poll]), poll);
  for (const page of pages) await shows(page.locator("h1"), "Which drink?");
  await shows(pages[1].locator("#short-path"), "/s/GALA");
});

test("a ballot that was voided while its poll was off the stage is called voided", async (t) => {
  const { hall, first, second, show } = await startShow(t);
  const phone = await hall.open("/s/GALA", PHONE);
  await press(button(phone, "Tea"));
  await shows(phone.locator("#guidance"), THANKS);
  await hall.present(show, second);
  await shows(phone.locator("#question"), "Second?");
  await hall.changeVote("votesVoid", { pollId: first.id });
  await hall.present(show, first);
  await shows(
    phone.locator("#guidance"),
    "The organizer has voided your ballot, so it is not counted.",
  );
});

test("a waiting phone signs in before its first tap, and needs one socket for its results", async (t) => {
  const { hall, first, show } = await startShow(t, { resultsVisibility: "AFTER_VOTE" });
  await hall.present(show, null);
  const phone = await hall.device(PHONE);
  /** @type {boolean[]} Whether each socket had a token. */
  const sockets = [];
  await phone.routeWebSocket("**/graphql", (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => {
      if (message.includes("connection_init")) sockets.push(message.includes("Bearer"));
      server.send(message);
    });
  });
  const signIns = await countRequests(phone, "guestSignIn");
  await phone.goto("/s/GALA");
  await eventually(() => sockets.at(-1), true);
  const before = sockets.length;

  await hall.present(show, first);
  await press(button(phone, "Water"));
  await shows(phone.locator(".votes"), "1", "0", "0");
  await hall.cast(first, [2]);
  await shows(phone.locator(".votes"), "2", "0", "0");
  assert.deepEqual([await signIns(), sockets.length], [1, before]);
});

test("an overlay whose token is revoked or has expired shows what the public sees", async (t) => {
  const { hall, first } = await startShow(t, { resultsVisibility: "HIDDEN" });
  await hall.cast(first, [1]);
  const token = hall.site.token("overlay", "--role", "display");
  const overlay = await hall.open(`/s/GALA/scoreboard?transparent#token=${token}`, PROJECTOR);
  await shows(overlay.locator(".votes"), "1", "0", "0");

  async function isAsThePublicSees() {
    await overlay.getByText("The results are hidden until the organizer").waitFor();
    assert.equal(await overlay.locator("#toast").textContent(), "");
  }
  await hall.revoke("overlay");
  await isAsThePublicSees();
  // Broadcast software opens the link anew each time.
  await overlay.goto(`/s/GALA/scoreboard?transparent&theme=dark#token=${hall.expired(token)}`);
  await isAsThePublicSees();
});
