import assert from "node:assert/strict";
import { test } from "node:test";
import { button, countRequests, newTab, openHall, PHONE, shows, stopClock } from "./hall.js";

const THANKS = "Your ballot is in. Thank you!";
const EXPIRED = "Your sign-in has expired. Sign in with a code";

test("every tab follows a change of user and a sign-out", async (t) => {
  const hall = await openHall(t);
  await hall.article("Story");
  const page = await hall.open(`/#token=${hall.admin}`);
  await shows(page.locator(".who"), "producer");
  const tab = await newTab(page, `/#token=${hall.site.token("bob")}`);
  await shows(page.locator(".who"), "bob");
  await button(tab, "Sign out").click();
  await shows(page.locator(".who, h1"), "Articles");
  await button(page, "Post an article").click();
  await page.getByText("Posting needs a sign-in. Sign in with a code").waitFor();
});

test("a tab that missed the sign-out sends nothing as that user", async (t) => {
  const hall = await openHall(t);
  await hall.article("Story");
  const page = await hall.device();
  await page.clock.install();
  await page.goto(`/#token=${hall.site.token("alice")}`);
  await page.locator(".vote").waitFor();
  await stopClock(page);
  const votes = await countRequests(page, "articleVote");
  // A tab hears no event for its own change to storage, just as a frozen tab hears none.
  await page.evaluate(() => localStorage.removeItem("ovation:token"));
  await page.locator(".vote").dispatchEvent("click");
  await shows(page.locator(".who, .vote"), "1");
  assert.equal(await votes(), 0);
});

test("a ballot refused for an expired sign-in is cast neither as a guest nor later", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll();
  const token = hall.site.token("alice");
  const phone = await hall.open(`/polls/${poll.id}#token=${token}`, PHONE);
  await button(phone, "Tea").waitFor();
  await hall.expire(phone, token);
  await button(phone, "Tea").tap();
  await shows(phone.locator("#guidance"), EXPIRED);
  assert(await button(phone, "Tea").isDisabled());

  await phone.goto(`/polls/${poll.id}#token=${hall.site.token("alice", "--expires-in", "2h")}`);
  await shows(phone.locator(".who"), "alice");
  await button(phone, "Water").tap();
  await shows(phone.locator("#guidance"), THANKS);
  assert.deepEqual(await hall.counts(poll), [0, 0, 1]);
});

test("a page that is left alone drops what it shows when its token expires", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ resultsVisibility: "HIDDEN" });
  await hall.cast(poll, [0]);
  const page = await hall.device();
  await page.clock.install();
  await page.goto(`/polls/${poll.id}#token=${hall.admin}`);
  await shows(page.locator(".votes"), "1", "0", "0");
  await hall.expire(page, hall.admin);
  await page.clock.fastForward("25:00:00");
  await shows(page.locator("#guidance, .votes"), EXPIRED);
  await button(page, "Sign out").click();
  await shows(page.locator("#guidance"), "Tap one to vote.");
});

test("a browser that voted as a guest can cast a user's own ballot", async (t) => {
  const hall = await openHall(t);
  const [kept, voided] = [await hall.poll(), await hall.poll()];
  const phone = await hall.device(PHONE);
  for (const { id } of [kept, voided]) {
    await phone.goto(`/polls/${id}`);
    await button(phone, "Tea").tap();
    await shows(phone.locator("#guidance"), THANKS);
  }
  await hall.changeVote("votesVoid", { pollId: voided.id });
  await hall.change("pollUpdate", voided.id, "input: {allowGuests: false}");

  await phone.goto(`/polls/${kept.id}#token=${hall.site.token("alice")}`);
  await phone.getByText("This browser has voted as a guest").waitFor();
  await button(phone, "That was someone else. Vote as alice").tap();
  await button(phone, "Water").tap();
  await shows(phone.locator("#guidance"), THANKS);
  await phone.goto(`/polls/${voided.id}`);
  await button(phone, "Coffee").tap();
  await shows(phone.locator("#guidance"), THANKS);
  assert.deepEqual(await hall.counts(kept), [1, 0, 1]);
  assert.deepEqual(await hall.counts(voided), [0, 1, 0]);
});

test("the operator's sign-in page sends a voter back to the ballot", async (t) => {
  const signInUrl = "http://accounts.test/sign-in?app=votes";
  const hall = await openHall(t, { OVATION_SIGN_IN_URL: signInUrl });
  assert.deepEqual(await hall.api("{ signInUrl }"), { signInUrl });
  const poll = await hall.poll({ allowGuests: false });
  const phone = await hall.open(`/polls/${poll.id}`, PHONE);
  await phone.route("http://accounts.test/**", (route) => {
    const wishes = new URL(route.request().url()).searchParams;
    const link = `${wishes.get("return_to")}#token=${hall.site.token("alice")}`;
    const body = `<a href="${link}">Back to ${wishes.get("app")}</a>`;
    return route.fulfill({ contentType: "text/html", body });
  });
  await phone.locator("#guidance").getByRole("link", { name: "Sign in" }).tap();
  await phone.getByText("Back to votes").tap();
  await button(phone, "Tea").tap();
  await shows(phone.locator(".who, #guidance"), "alice", THANKS);
});

test("a bad sign-in link is explained, and signs nobody out", async (t) => {
  const hall = await openHall(t);
  const token = hall.site.token("alice");
  const page = await hall.open(`/#token=${token}`);
  await shows(page.locator(".who"), "alice");
  for (const bad of [token.slice(0, -5), `${token}。`, hall.expired(token)]) {
    await page.goto(`/?order=top#token=${bad}`);
    await page.getByText("That sign-in link has expired, is cut short").waitFor();
    await shows(page.locator(".who"), "alice");
    await page.goto("/");
  }
});

test("a page whose token is revoked drops what it shows, as if the token had expired", async (t) => {
  const hall = await openHall(t);
  const poll = await hall.poll({ resultsVisibility: "HIDDEN" });
  await hall.cast(poll, [0]);
  const token = hall.site.token("olive", "--role", "observer");
  const page = await hall.open(`/polls/${poll.id}#token=${token}`);
  await shows(page.locator(".votes"), "1", "0", "0");
  await hall.revoke("olive");
  await shows(page.locator("#guidance, .votes"), EXPIRED);
});
