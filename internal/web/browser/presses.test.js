// A press does what the user meant by it, once.
/** @import { Locator, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import {
  button,
  centreOf,
  countRequests,
  intercept,
  openHall,
  PHONE,
  shows,
  stopClock,
} from "./hall.js";

/** @param {import("./hall.js").Hall} hall @param {string} path @param {object} [options] */
async function openAsAlice(hall, path, options) {
  const page = await hall.device({ reducedMotion: "reduce", ...options });
  await page.clock.install();
  await page.goto(`${path}#token=${hall.site.token("alice")}`);
  return page;
}

/**
 * Clicks, lets the click take effect, and clicks the same spot again: first as a phone that does not
 * count its taps, and then as a mouse that is set to slow double clicks.
 * @param {Page} page @param {Locator} target @param {() => Promise<unknown>} effect
 */
async function doubleClick(page, target, effect) {
  await target.click({ trial: true });
  await stopClock(page);
  const spot = await centreOf(target);
  await page.mouse.click(...spot);
  await effect();
  await page.mouse.click(...spot);
  await page.clock.runFor(1000);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

test("a double click casts one vote and takes one claim", async (t) => {
  const hall = await openHall(t);
  await hall.article("Story");
  await hall.coupon({ claimsPerUser: 3 });
  const page = await openAsAlice(hall, "/");
  const mutations = await countRequests(page, "mutation");
  await page.locator("#wallet.loaded").waitFor({ state: "attached" });
  await doubleClick(page, page.locator(".vote"), () =>
    shows(page.locator("[aria-pressed=true][aria-busy=false]"), "2"),
  );
  assert.equal(await mutations(), 1);
  await doubleClick(page, button(page, "Claim"), () => page.locator("#wallet li").waitFor());
  assert.equal(await mutations(), 2);
});

test("a double click on Vote again casts nothing", async (t) => {
  const hall = await openHall(t);
  const options = [..."ABCDEFGH"].map((label) => ({ label }));
  const poll = await hall.poll({ options, ballotsPerVoter: 3, resultsVisibility: "HIDDEN" });
  const page = await openAsAlice(hall, `/polls/${poll.id}`, {
    viewport: { width: 360, height: 1200 },
  });
  await button(page, "A").click();
  await shows(page.locator("#total"), "1 ballot");
  const ballots = await countRequests(page, "pollVote");
  await doubleClick(page, page.locator("#again"), () => button(page, "A").waitFor());
  assert.equal(await page.locator(".option:hover").count(), 1);
  assert.equal(await ballots(), 0);
});

test("a coupon that is paused under the mouse keeps its place", async (t) => {
  const hall = await openHall(t);
  await hall.coupon({ name: "Next" });
  const { id } = await hall.coupon({ name: "Paused" });
  const page = await openAsAlice(hall, "/");
  const claims = await countRequests(page, "couponClaim");
  await button(page, "Claim").first().hover();
  await hall.change("couponUpdate", id, "input: {paused: true}");
  await shows(page.locator("#coupons button"), "No longer offered", "Claim");
  await page.mouse.down();
  await page.mouse.up();
  assert.equal(await claims(), 0);
  await page.mouse.move(0, 0);
  await shows(page.locator("#coupons h3"), "Next");
});

test("a coupon that has just slid under a finger takes no tap", async (t) => {
  const hall = await openHall(t);
  await hall.coupon({ name: "Next" });
  const { id } = await hall.coupon({ name: "Paused" });
  const phone = await openAsAlice(hall, "/", PHONE);
  const claims = await countRequests(phone, "couponClaim");
  await shows(phone.locator("#coupons:not(.moved) h3"), "Paused", "Next");
  await stopClock(phone);
  await hall.change("couponUpdate", id, "input: {paused: true}");
  await shows(phone.locator("#coupons h3"), "Next");
  const spot = await centreOf(button(phone, "Claim"));
  // A tap becomes a click a little after it has ended.
  await phone.evaluate(() => addEventListener("click", () => console.log("clicked"), true));
  const clicked = phone.waitForEvent("console", (message) => message.text() === "clicked");
  await phone.touchscreen.tap(...spot);
  await clicked;
  assert.equal(await claims(), 0);
  await phone.clock.runFor(1000);
  // A second tap would be the end of a double tap, by the browser's own clock.
  await phone.mouse.click(...spot);
  await shows(phone.locator("#wallet h3"), "Next");
});

test("a coupon that the list above has just pushed takes no click", async (t) => {
  const hall = await openHall(t);
  await hall.coupon();
  const page = await openAsAlice(hall, "/", { viewport: { width: 1280, height: 1200 } });
  const claims = await countRequests(page, "couponClaim");
  await button(page, "Claim").click({ trial: true });
  await stopClock(page);
  await hall.poll({ listed: true });
  await page.clock.fastForward(15_000);
  await page.locator(".poll").waitFor();
  await page.mouse.click(...(await centreOf(button(page, "Claim"))));
  assert.equal(await claims(), 0);
});

test("an action shows that it is working, and Cancel ends it for good", async (t) => {
  const hall = await openHall(t);
  await hall.coupon();
  const page = await openAsAlice(hall, "/");
  const reconnect = await intercept(page, "couponClaim", (route) => route.abort());
  await button(page, "Claim").click();
  await shows(page.locator("[aria-busy=true]"), "Claim");
  await button(page, "Cancel").click();
  await eventually(() => page.locator("[aria-busy=true]").count(), 0);
  reconnect();
  const claims = await countRequests(page, "couponClaim");
  await page.clock.fastForward(60_000);
  assert.equal(await claims(), 0);
});
