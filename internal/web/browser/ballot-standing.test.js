// The ballot says what the server has, whatever the page saw or missed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkAccess } from "./access.js";
import { button, intercept, openHall, PHONE, press, shows } from "./hall.js";

const THANKS = "Your ballot is in. Thank you!";
const CHOSEN = ".label:has(.mark:not(:empty)) bdi";

test("a voter hears of a void that other ballots hide in the count", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const phone = await hall.device(PHONE);
  // A subscription may skip values. This one skips those in which the count has fallen.
  await phone.routeWebSocket("**/graphql", (socket) => {
    const server = socket.connectToServer();
    server.onMessage((message) => message.includes('"ballotCount":0') || socket.send(message));
  });
  await phone.goto(`/polls/${poll.id}`);
  await press(button(phone, "Tea"));
  await shows(phone.locator("#guidance, #total"), THANKS, "1 ballot");
  await hall.changeVote("votesVoid", { pollId: poll.id });
  await hall.cast(poll, [1, 1]);
  await shows(
    phone.locator(`#guidance, ${CHOSEN}`),
    "The organizer has voided your ballot, so it is not counted.",
  );
});

test("after a change whose reply was lost and a Cancel, the page marks what counted", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ allowChange: true });
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  await press(button(phone, "Tea"));
  await press(button(phone, "Change my ballot"));
  const reconnect = await intercept(phone, "viewerBallot", (route) => route.abort());
  await intercept(phone, "pollVote", hall.loseReply);
  await press(button(phone, "Coffee"));
  await press(button(phone, "Cancel"));
  await shows(
    phone.locator(`#guidance, ${CHOSEN}`),
    "The server did not answer, so this may not have gone through.",
  );
  reconnect();
  await shows(phone.locator(`#guidance, ${CHOSEN}`), "Your ballot has been changed.", "Coffee");
});

test("a voter with three ballots sees each one's choices and state", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ ballotsPerVoter: 3, allowChange: true });
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  await press(button(phone, "Tea"));
  for (const [spent, label] of ["Coffee", "Water"].entries()) {
    await press(button(phone, `Vote again (${2 - spent} left)`));
    await press(button(phone, label));
  }
  const ballots = phone.locator("#ballots li");
  await shows(ballots, "Tea COUNTED", "Coffee COUNTED", "Water COUNTED");

  await hall.changeVote("votesVoid", { pollId: poll.id, optionId: poll.options[2].id });
  await shows(ballots, "Tea COUNTED", "Coffee COUNTED", "Water VOIDED");
  await shows(
    phone.locator(`#guidance, ${CHOSEN}, #change`),
    "The organizer has voided 1 of your 3 ballots, so it is not counted.",
    "Tea",
    "Coffee",
    "Change a ballot",
  );
  await checkAccess(phone, "with several ballots");
});

test("an option that cannot win is chosen alone", async (t) => {
  const hall = await openHall(t);
  const options = [{ label: "Ada" }, { label: "Bo" }, { label: "Abstain", canWin: false }];
  const poll = await hall.poll({ options, maxChoices: 2 });
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  for (const [label, ...ticked] of [
    ["Ada", "Ada"],
    ["Bo", "Ada", "Bo"],
    ["Abstain", "Abstain"],
    ["Bo", "Bo"],
  ]) {
    await press(button(phone, label));
    await shows(phone.locator(".chosen bdi"), ...ticked);
  }
  await press(phone.locator("#cast"));
  await shows(phone.locator("#guidance"), THANKS);
  assert.deepEqual(await hall.counts(poll), [0, 1, 0]);
});

test("a corrected picture replaces the wrong one, on the options and on the bars", async (t) => {
  const hall = await openHall(t);
  const options = [{ label: "Ada", imageUrl: `${hall.loopback}/wrong.png` }, { label: "Bo" }];
  const poll = await hall.poll({ options });
  await hall.cast(poll, [0]);
  const page = await hall.open(`/polls/${poll.id}#token=${hall.admin}`);
  await shows(page.locator(".votes"), "1", "0");
  const right = new URL("/assets/logo.svg", page.url());
  const corrected = `[{label: "Ada", imageUrl: "${right}"}, {label: "Bo"}]`;
  await hall.change("pollUpdate", poll.id, `input: {options: ${corrected}}`);
  for (const list of ["#options", "#bars"])
    await page.locator(`${list} [src="${right}"]`).waitFor();
});

test("a claim under the ballot can be made again once it is released", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  await hall.coupon({ requiresPollId: poll.id, claimTtlSeconds: 1 });
  const phone = await hall.open(`/polls/${poll.id}#token=${hall.site.token("alice")}`, PHONE);
  await press(button(phone, "Tea"));
  await press(button(phone, "Claim"));
  await shows(phone.locator("#toast"), "Claimed. It is in your wallet.");
  await shows(phone.locator(".stock, .ticket button[aria-disabled=false]"), "5 of 5 left", "Claim");
});
