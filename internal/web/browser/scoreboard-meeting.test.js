import { test } from "node:test";
import { checkAccess } from "./access.js";
import { openHall, PROJECTOR, shows } from "./hall.js";
import { ELECTION, MOTION, openClub } from "./meeting.js";

const MEMBERS = [
  { userId: "ann", weight: "4" },
  { userId: "bob", weight: "2" },
  { userId: "cat", weight: "3" },
];
const TWO_THIRDS = { numerator: 2, denominator: 3, orEqual: true };

test("a scoreboard gives a motion's verdict, rule and turnout", async (t) => {
  const hall = await openHall(t);
  const club = await openClub(hall, MEMBERS);
  const board = await hall.device(PROJECTOR);
  const needs = "Needs at least two thirds of";
  const weighted = "Ballots count by their members’ weights.";
  for (const [rules, verdict, rule] of /** @type {[object, string, string][]} */ ([
    [{}, "Carried: 4 for, 2 against", `${needs} the votes for and against.`],
    [{ majorityOf: "ELIGIBLE" }, "Failed: 4 for, 2 against", `${needs} all eligible votes.`],
    [
      { quorum: { numerator: 75, denominator: 100, orEqual: false }, minVoters: 2 },
      "No quorum, so nothing is decided",
      `${needs} the votes for and against. Quorum: more than 75% of all eligible votes and 2 voters.`,
    ],
  ])) {
    const poll = await club.poll({ ...MOTION, majority: TWO_THIRDS, ...rules });
    await club.vote(poll, "ann", 0);
    await club.vote(poll, "bob", 1);
    await hall.change("pollClose", poll.id);
    await board.goto(`/polls/${poll.id}/scoreboard`);
    const turnout = "2 of 3 voted, with 6 of 9 votes (66.6%).";
    await shows(
      board.locator("#verdict, #rule, #turnout"),
      verdict,
      `${rule} ${weighted}`,
      turnout,
    );
  }
  await checkAccess(board, "a motion's scoreboard");
});

test("a secret election has no bars until it closes, and then names the elected and the tied", async (t) => {
  const hall = await openHall(t);
  const club = await openClub(hall, MEMBERS);
  const poll = await club.poll(ELECTION);
  const board = await hall.open(`/polls/${poll.id}/scoreboard#token=${hall.admin}`, PROJECTOR);
  await club.vote(poll, "ann", 0, 2);
  await club.vote(poll, "bob", 0, 3);
  await shows(board.locator("#sealed strong, .label, #verdict"), "2 of 3 voted (66.6%).");
  await hall.change("pollClose", poll.id);
  await shows(
    board.locator("#verdict, #rule, #sealed"),
    "Elected: Ada. Tied for 1 seat: Cy and Di.",
    "2 seats.",
  );
  await shows(board.locator(".won .label"), "Ada");
});

test("a rating keeps its order, and has a mean and no winner", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ kind: "RATING" });
  await hall.cast(poll, [2, 2, 1]);
  await hall.change("pollClose", poll.id);
  for (const path of ["", "/scoreboard"]) {
    const page = await hall.open(`/polls/${poll.id}${path}`);
    await shows(page.locator("#verdict, .won, .label"), "Mean: 2.7 of 3", "Tea", "Coffee", "Water");
  }
});
