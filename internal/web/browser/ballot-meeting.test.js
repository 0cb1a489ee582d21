import assert from "node:assert/strict";
import { test } from "node:test";
import { checkAccess } from "./access.js";
import { button, intercept, openHall, PHONE, press, shows } from "./hall.js";
import { ELECTION, MOTION, openClub } from "./meeting.js";

const THANKS = "Your ballot is in. Thank you!";
const ALL_IN = "All the ballots are in. Thank you!";
const MEMBERS = [
  { userId: "ann", name: "Ann", weight: "2.5" },
  { userId: "bob", name: "Bob", weight: "10", proxyId: "ann" },
  { userId: "cat", name: "Cat", proxyId: "ann" },
  { userId: "dan", name: "Dan" },
];

test("a proxy votes for several members at once, and for another apart", async (t) => {
  const hall = await openHall(t);
  const club = await openClub(hall, MEMBERS);
  const poll = await club.poll(MOTION);
  const phone = await club.phone(`/polls/${poll.id}`, "ann");
  await shows(
    phone.locator("#weight, #privacy"),
    "The organizers can see how you vote.",
    "Your ballot has a weight of 2.5.",
  );
  await checkAccess(phone, "a proxy's ballot");
  await phone.getByLabel("Bob").uncheck();
  await press(button(phone, "For"));
  await shows(phone.locator("#guidance"), "Choose for Bob.");
  await press(button(phone, "Against"));
  await shows(phone.locator("#guidance"), ALL_IN);
  await shows(
    phone.locator("#represented small"),
    "Weight 2.5 · Voted",
    "Weight 10 · Voted: Against",
    "Weight 1 · Voted: For",
  );
  await shows(phone.locator(".votes"), "3.5", "10", "0");
  assert.deepEqual(await hall.counts(poll), [2, 1, 0]);
});

test("a proxy who is no member is noted at the door, changes a ballot, and cannot overrule a member", async (t) => {
  const hall = await openHall(t);
  const club = await openClub(hall, MEMBERS);
  const poll = await club.poll({ ...MOTION, allowChange: true });
  const phone = await club.phone(`/polls/${poll.id}`, "lawyer");
  await shows(phone.locator("#guidance"), "You are not on this poll’s list of voters.");
  await club.update(
    '{put: [{userId: "cat", proxyId: "lawyer"}, {userId: "dan", proxyId: "lawyer"}]}',
  );
  await shows(phone.locator("#represented bdi"), "Cat", "Dan");
  await club.vote(poll, "cat", 2);
  await press(button(phone, "For"));
  await shows(phone.locator("#represented .problem"), "An earlier ballot for this member stands.");
  // The refusal shows before the page has read where each member stands. Until then Dan is still ticked.
  await shows(
    phone.locator("#guidance"),
    "Not every ballot was confirmed. The list above says why.",
  );
  assert(await phone.getByLabel("Cat").isDisabled());
  await phone.getByLabel("Dan").check();
  await press(button(phone, "Against"));
  await shows(phone.locator("#guidance"), ALL_IN);
  assert.deepEqual(await hall.counts(poll), [0, 1, 1]);
});

test("a member keeps a receipt, and after the close finds it and recounts the list", async (t) => {
  const hall = await openHall(t);
  const club = await openClub(hall, MEMBERS);
  const poll = await club.poll(ELECTION);
  const phone = await club.phone(`/polls/${poll.id}`, "dan");
  await shows(
    phone.locator("#privacy"),
    "Secret ballot: the organizers see who voted, but not how.",
  );
  await press(button(phone, "Ada"));
  await press(button(phone, 'Bo, "the Bear"'));
  await press(button(phone, /Cast ballot/));
  await shows(
    phone.locator("#guidance, #withheld, #bars"),
    THANKS,
    "The results are hidden until the poll closes.",
  );
  const receipt = await phone.locator("#receipt-list code").innerText();
  const kept = await phone.evaluate(() => JSON.stringify(localStorage));
  assert(!kept.includes("optionIds"), kept);

  await club.vote(poll, "ann", 0, 2);
  await hall.change("pollClose", poll.id);
  await phone.reload();
  await phone.getByLabel("Another receipt").fill(" 2222 2222-2222 2222");
  await press(button(phone, "Check and recount"));
  await shows(
    phone.locator("#findings p"),
    `${receipt} is in the list, for Ada and Bo, "the Bear".`,
    "2222-2222-2222-2222 is not in the list. If it is typed right, tell the chair.",
    "This device recounted the list’s 2 ballots, and got the same result.",
  );
  await checkAccess(phone, "a receipt's check");

  const list = await (await fetch(`${hall.loopback}/polls/${poll.id}/ballots.csv`)).text();
  const body = list.replace(new RegExp(`${receipt.replaceAll("-", "")}.*\r?\n`), "");
  await phone.route("**/ballots.csv", (route) => route.fulfill({ body }));
  await phone.getByLabel("Another receipt").fill("");
  await press(button(phone, "Check and recount"));
  await shows(
    phone.locator("#findings .bad"),
    `${receipt} is not in the list. If it is typed right, tell the chair.`,
    "The list’s 1 ballot does not give the result above. Tell the chair.",
  );
});

test("receipts whose replies were lost are fetched again, a member's and a proxy's", async (t) => {
  const hall = await openHall(t);
  const club = await openClub(hall, MEMBERS);
  const poll = await club.poll({ ...MOTION, secret: true, weighted: false });
  const phone = await club.phone(`/polls/${poll.id}`, "ann");
  await phone.getByLabel("Cat").uncheck();
  for (const [unticked, choice] of [
    ["Bob", "Against"],
    ["Cat", "Abstain"],
  ]) {
    await phone.getByLabel(unticked).uncheck();
    const mend = await intercept(phone, "pollVote", hall.loseReply);
    await press(button(phone, choice));
    await phone.getByText("Still trying").waitFor();
    await phone.goto("about:blank");
    mend();
    await phone.goto(`/polls/${poll.id}`);
  }
  await shows(phone.locator("#receipt-list bdi"), "Your receipt", "Bob");
  await hall.change("pollClose", poll.id);
  assert.deepEqual(await hall.counts(poll), [0, 1, 1]);
  await press(button(phone, "Check and recount"));
  await phone.locator("#findings").getByText("for Against").waitFor();
  await phone.locator("#findings").getByText("for Abstain").waitFor();
});

test("a show's phone loads the meeting's script for its first motion, though the first try fails", async (t) => {
  const hall = await openHall(t);
  const [question, motion] = [await hall.poll(), await hall.poll(MOTION)];
  const show = await hall.show([question, motion]);
  await hall.present(show, question);
  const phone = await hall.device(PHONE);
  let tries = 0;
  await phone.route("**/meeting.js*", (route) =>
    ++tries === 1 ? route.abort() : route.continue(),
  );
  await phone.goto("/s/GALA");
  await button(phone, "Tea").waitFor();
  assert.equal(tries, 0);
  await hall.present(show, motion);
  await shows(phone.locator("#rule"), "Needs more than half of the votes for and against.");
  await press(button(phone, "Against"));
  await shows(phone.locator("#guidance"), THANKS);
  await hall.change("pollClose", motion.id);
  await shows(phone.locator("#verdict"), "Failed: 0 for, 1 against");
});
