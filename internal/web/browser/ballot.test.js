import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import {
  bodyOf,
  button,
  intercept,
  newTab,
  openHall,
  PHONE,
  PROJECTOR,
  press,
  shows,
} from "./hall.js";

const THANKS = "Your ballot is in. Thank you!";

test("a phone votes as a guest while another tab's scoreboard moves", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const scoreboard = await hall.open(`/polls/${poll.id}/scoreboard`, PROJECTOR);
  await shows(scoreboard.locator(".percent"), "0.0%", "0.0%", "0.0%");

  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  assert.equal(await phone.evaluate(() => isSecureContext), false);
  await press(button(phone, "Coffee"));
  await shows(phone.locator("#guidance"), THANKS);
  await shows(scoreboard.locator(".label"), "Coffee", "Tea", "Water");
  await shows(scoreboard.locator(".percent"), "100.0%", "0.0%", "0.0%");

  await phone.reload();
  await hall.cast(poll, [0, 0, 0]);
  await shows(phone.locator(".label"), "Tea", "Coffee Your choice", "Water");
  await shows(phone.locator(".votes"), "3", "1", "0");
  await shows(phone.locator(".option"));
});

test("a ballot whose reply is lost counts once, even across a reload", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ ballotsPerVoter: 5 });
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  const keys = new Set();
  let delivered = 0;
  let losing = true;
  await intercept(phone, "pollVote", (route) => {
    keys.add(JSON.parse(bodyOf(route)).variables.key);
    delivered++;
    return losing ? hall.loseReply(route) : route.continue();
  });

  await press(button(phone, "Tea"));
  await phone.getByText("Still sending").waitFor();
  await eventually(() => delivered >= 2, true);
  await phone.reload();
  await shows(phone.locator("#again"), "Vote again (4 left)");
  await shows(phone.locator("#guidance"), THANKS);
  assert.equal(keys.size, 1);
  assert.deepEqual(await hall.counts(poll), [1, 0, 0]);

  losing = false;
  await press(phone.locator("#again"));
  await press(button(phone, "Tea"));
  await shows(phone.locator("#again"), "Vote again (3 left)");
  assert.deepEqual(await hall.counts(poll), [2, 0, 0]);
});

test("the keyboard casts a ballot of several choices, which reveals the result", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ maxChoices: 2, resultsVisibility: "AFTER_VOTE" });
  const page = await hall.open(`/polls/${poll.id}`);
  await button(page, "Tea").focus();
  // The third tick is one too many, and is ignored.
  for (const key of ["Space", "Tab", "Space", "Tab", "Space", "Tab", "Enter"]) {
    await page.keyboard.press(key);
  }
  await shows(page.locator(".votes"), "1", "1", "0");
  await shows(page.locator(":focus"), THANKS);
});

test("a voter is told why there is no ballot or no result", async (t) => {
  const hall = await openHall(t);
  const phone = await hall.open("/polls/nothing", PHONE);
  await shows(phone.locator("h1"), "There is no such poll");

  await phone.goto(`/polls/${(await hall.poll({ allowGuests: false })).id}`);
  await phone.getByText("This poll is for signed-in voters.").waitFor();
  assert(await button(phone, "Tea").isDisabled());

  const { id } = await hall.poll({ resultsVisibility: "AFTER_CLOSE" });
  await phone.goto(`/polls/${id}`);
  await press(button(phone, "Tea"));
  await shows(phone.locator("#withheld"), "The results are hidden until the poll closes.");
  await hall.change("pollClose", id);
  await shows(phone.locator("#verdict"), "Winner: Tea");

  const late = await hall.poll();
  await phone.goto(`/polls/${late.id}`);
  await intercept(phone, "pollVote", async (route) => {
    await hall.change("pollClose", late.id);
    await route.continue();
  });
  await press(button(phone, "Tea"));
  await shows(phone.locator("#guidance"), "Voting has closed, so this was not counted.");
  await hall.change("pollOpen", late.id);
  await shows(phone.locator("#guidance"), "Tap one to vote.");
});

test("the countdown follows the server on a phone whose clock is wrong", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ closesAt: new Date(Date.now() + 2.5 * 3_600_000) });
  const phone = await hall.device(PHONE);
  await phone.clock.setSystemTime(Date.now() + 5 * 3_600_000);
  await phone.goto(`/polls/${poll.id}`);
  await phone.getByText(/^Closes in 2:2\d:\d\d$/).waitFor();
});

test("a guest's ballot unlocks a coupon, to claim after signing in", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  await hall.coupon({ requiresPollId: poll.id });
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  await press(button(phone, "Water"));
  await shows(
    phone.locator(".stub, .hint"),
    "$2.50 off",
    "Claiming needs a sign-in. Sign in with a code",
  );

  await phone.goto(`/polls/${poll.id}#token=${hall.site.token("alice")}`);
  await press(button(phone, "Claim"));
  await shows(phone.locator(".stock, .ticket button"), "4 of 5 left", "Claimed");
  // Signing in gives this browser no second ballot.
  await shows(phone.locator(".option"));
});

test("a browser that blocks storage can vote", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const phone = await hall.device(PHONE);
  await phone.addInitScript(() => {
    const get = () => {
      throw new DOMException("blocked", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
  });
  await phone.goto(`/polls/${poll.id}`);
  await press(button(phone, "Tea"));
  await shows(phone.locator("#guidance"), THANKS);
});

test("a guest's first ballot outlasts a reload while the server is out of reach", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const phone = await hall.device(PHONE);
  const reconnect = await intercept(phone, "guestSignIn", (route) => route.abort());
  await phone.goto(`/polls/${poll.id}`);
  await press(button(phone, "Coffee"));
  await phone.getByText("Still sending").waitFor();
  await phone.reload();
  await phone.getByText("Still sending").waitFor();
  reconnect();
  await shows(phone.locator("#guidance"), THANKS);
  assert.deepEqual(await hall.counts(poll), [0, 1, 0]);
});

test("a cancelled ballot is not sent again, even after a reload", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  const reconnect = await intercept(phone, "pollVote", (route) => route.abort());
  await press(button(phone, "Coffee"));
  await press(button(phone, "Cancel"));
  await phone.getByText("The server did not answer").waitFor();
  reconnect();
  await phone.reload();
  await press(button(phone, "Water"));
  await shows(phone.locator("#guidance"), THANKS);
  assert.deepEqual(await hall.counts(poll), [0, 0, 1]);
});

test("a refusal for load after a lost reply is not taken for a ballot that failed", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  const extensions = { code: "RATE_LIMITED", retryAfterSeconds: 60 };
  let attempts = 0;
  await intercept(phone, "pollVote", (route) =>
    attempts++ ? route.fulfill({ json: { errors: [{ extensions }] } }) : route.abort(),
  );
  await press(button(phone, "Coffee"));
  await phone.getByText("The server did not answer").waitFor();
  assert.equal(attempts, 2);
});

test("choosing again after a lost reply does not spend a second ballot", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ ballotsPerVoter: 5 });
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  await button(phone, "Coffee").waitFor();
  const answerAgain = await intercept(phone, "poll(id", (route) => route.abort());
  const reconnect = await intercept(phone, "pollVote", hall.loseReply);
  await press(button(phone, "Coffee"));
  await press(button(phone, "Cancel"));
  await phone.getByText("The server did not answer").waitFor();
  reconnect();
  const refused = phone.waitForResponse("**/graphql");
  await press(button(phone, "Water"));
  await refused;
  answerAgain();
  await shows(phone.locator("#guidance"), "You had already voted, and that earlier ballot stands.");
  assert.deepEqual(await hall.counts(poll), [0, 1, 0]);
});

test("a ballot that got no answer is called in, once the page learns that it counted", async (t) => {
  const hall = await openHall(t);
  const phone = await hall.open(`/polls/${(await hall.poll()).id}`, PHONE);
  await intercept(phone, "pollVote", hall.loseReply);
  await press(button(phone, "Coffee"));
  await press(button(phone, "Cancel"));
  await shows(phone.locator("#guidance"), THANKS);
});

test("with the socket down, the result has the voter's ballot and the page warns", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ maxChoices: 2 });
  const phone = await hall.device(PHONE);
  await phone.routeWebSocket("**/graphql", (socket) => socket.close({ code: 4000 }));
  await phone.goto(`/polls/${poll.id}`);
  await phone.getByText("This page may be out of date").waitFor();
  await press(button(phone, "Coffee"));
  const [warning, cast] = await Promise.all(
    ["#connection", "#cast"].map((id) => phone.locator(id).boundingBox()),
  );
  assert(warning && cast && warning.y + warning.height < cast.y);

  /** @type {(value?: unknown) => void} */
  let answer = () => {};
  const held = new Promise((resolve) => {
    answer = resolve;
  });
  await intercept(phone, "unlocks", (route) => held.then(() => route.continue()));
  await press(phone.locator("#cast"));
  await shows(
    phone.locator("#guidance, #total, #withheld, .votes"),
    THANKS,
    "Fetching the results…",
  );
  answer();
  await shows(phone.locator("#total, .votes"), "1 ballot", "1", "0", "0");
});

test("the ballot follows edited options, another tab, a void and a restore", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.poll();
  const phone = await hall.open(`/polls/${id}`, PHONE);
  await button(phone, "Tea").waitFor();
  await hall.change("pollUpdate", id, 'input: {options: [{label: "Milk"}, {label: "Juice"}]}');
  await shows(phone.locator(".option bdi"), "Milk", "Juice");

  await press(button(await newTab(phone, `/polls/${id}`), "Juice"));
  await phone.bringToFront();
  await shows(phone.locator("#guidance, .mark, #total"), THANKS, "1 ballot", "Your choice");
  await hall.changeVote("votesVoid", { pollId: id });
  await shows(
    phone.locator("#guidance, .mark"),
    "The organizer has voided your ballot, so it is not counted.",
  );
  await hall.changeVote("votesRestore", { pollId: id });
  await shows(phone.locator("#guidance, .mark"), THANKS, "Your choice");
});

test("the ballot promises only the coupons that can be had", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const first = await hall.coupon({ requiresPollId: poll.id });
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  await shows(phone.locator("#promise"), "A ballot in this poll unlocks a coupon.");
  await hall.change("couponUpdate", first.id, "input: {paused: true}");
  await shows(phone.locator("#promise"));

  await press(button(phone, "Tea"));
  await shows(phone.locator("#guidance"), THANKS);
  await hall.coupon({ name: "Late", requiresPollId: poll.id });
  await shows(phone.locator("#unlocked :is(h2, h3)"), "Your ballot unlocks a coupon", "Late");
});

test("staff see hidden counts on the ballot", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ resultsVisibility: "HIDDEN" });
  await hall.cast(poll, [2]);
  const observer = hall.site.token("olive", "--role", "observer");
  for (const [token, options] of /** @type {const} */ ([
    [hall.admin, 3],
    [observer, 0],
  ])) {
    const page = await hall.open(`/polls/${poll.id}#token=${token}`);
    await shows(page.locator(".votes"), "1", "0", "0");
    assert.equal(await page.locator(".option:visible").count(), options);
  }
});
