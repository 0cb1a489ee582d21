import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { button, intercept, openHall, PHONE, shows } from "./hall.js";

test("a shopper claims an unlisted coupon by its code, with the keyboard", async (t) => {
  const hall = await openHall(t);
  await hall.coupon({ name: "Secret", code: "SAVE10", listed: false });
  // A visitor who has not signed in gets the field only beside listed coupons.
  const listed = await hall.coupon();
  const page = await hall.open("/");
  const code = page.getByLabel("Have a code?");
  await code.fill("save10");
  await code.press("Enter");
  await shows(page.locator("#toast"), "Claiming needs a sign-in. Sign in with a code");

  await hall.change("couponUpdate", listed.id, "input: {listed: false}");
  await page.goto(`/?order=top#token=${hall.site.token("alice")}`);
  await code.fill("save11");
  await code.press("Enter");
  await shows(page.locator(".problem"), "No coupon has this code.");
  await code.fill("ｓａｖｅ１０");
  await code.press("Enter");
  await shows(page.locator(".problem, .ticket h3"), "Secret");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await shows(page.locator("#found button, #wallet code"), "Claimed", "SAVE10");
});

test("the wallet follows a new claim, a pause, a redemption, a refund and an expiry", async (t) => {
  const hall = await openHall(t);
  const alice = hall.site.token("alice");
  const startsAt = new Date(Date.now() - 7_200_000);
  const { id } = await hall.coupon({ startsAt });
  const page = await hall.open(`/#token=${alice}`);
  const badge = page.locator("#wallet .badge");
  await page.locator("#wallet.loaded").waitFor({ state: "attached" });
  const claiming = "mutation($id: ID!) { couponClaim(id: $id) { claim { id } } }";
  const { claim } = (await hall.api(claiming, { id }, alice)).couponClaim;
  await shows(page.locator("#coupons button, #wallet .badge"), "Claimed", "AVAILABLE");

  await hall.change("couponUpdate", id, "input: {paused: true}");
  await shows(badge, "PAUSED");
  await hall.change("couponUpdate", id, "input: {paused: false}");
  const order = `claimId: "${claim.id}", orderId: "1"`;
  const subtotal = 'subtotal: {amount: "10", currency: "USD"}';
  await hall.api(
    `mutation { couponRedeem(${order}, ${subtotal}, userId: "alice") { __typename } }`,
  );
  await shows(badge, "REDEEMED");
  await hall.api(`mutation { couponRefund(${order}) { __typename } }`);
  await shows(badge, "AVAILABLE");
  const past = new Date(Date.now() - 3_600_000).toISOString();
  await hall.change("couponUpdate", id, `input: {endsAt: "${past}"}`);
  await shows(badge, "EXPIRED");
});

test("a coupon says what it needs, and an observer is offered no claim", async (t) => {
  const hall = await openHall(t);
  const listed = await hall.poll({ listed: true });
  await hall.coupon({ requiresPollId: (await hall.poll()).id });
  await hall.coupon({ requiresPollId: listed.id });
  const page = await hall.open(`/#token=${hall.site.token("alice")}`);
  await shows(
    page.locator("#coupons").getByText("Needs a ballot"),
    "Needs a ballot in Which drink?",
    "Needs a ballot in its poll.",
  );
  assert.equal(await page.locator("#coupons a").getAttribute("href"), `/polls/${listed.id}`);

  await page.goto(`/?order=top#token=${hall.site.token("olive", "--role", "observer")}`);
  const watchOnly = "This sign-in cannot claim.";
  await shows(page.locator("#coupons :is(button, .hint)"), watchOnly, watchOnly);
});

test("a wallet that fails to load leaves the rest of the page", async (t) => {
  const hall = await openHall(t);
  await hall.article("Story");
  const page = await hall.device();
  const json = { errors: [{ message: "broken", extensions: { code: "INTERNAL" } }] };
  const mend = await intercept(page, "claims(", (route) => route.fulfill({ json }));
  await page.goto(`/#token=${hall.site.token("alice")}`);
  await page.locator("#your-wallet").getByText("This list could not load.").waitFor();
  await shows(page.locator(".title"), "Story");
  mend();
  await button(page, "Try again").click();
  await shows(page.locator(".bad"));
});

test("a phone reaches the coupons in one tap, and a long amount stays on one line", async (t) => {
  const hall = await openHall(t);
  for (let i = 0; i < 25; i++) await hall.article(`Story ${i}`);
  await hall.coupon({ currency: "IDR", amountOff: "1500000" });
  const phone = await hall.open("/", PHONE);
  await phone.locator(".vote").first().waitFor();
  const amount = phone.locator(".stub strong");
  await shows(amount, "IDR 1,500,000");
  await phone.getByRole("link", { name: "Coupons" }).tap();
  const box = await amount.boundingBox();
  assert(box && box.y > 0 && box.y < PHONE.viewport.height);
  assert(box.height < 30 && box.x + box.width < PHONE.viewport.width);
});

test("a single-use code claims once, and only such a code claims its coupon", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.coupon({ code: "OWN", singleUseCodes: true });
  const [single] = await hall.codes(id, 1);
  /** @param {import("playwright-core").Page} page @param {string} code */
  async function find(page, code) {
    await page.getByLabel("Have a code?").fill(code);
    await page.keyboard.press("Enter");
  }

  const alice = await hall.open(`/#token=${hall.site.token("alice")}`);
  await shows(alice.locator("#coupons :is(button, .hint)"), "Needs a single-use code.");
  await find(alice, "OWN");
  await shows(alice.locator("#found :is(button, .hint)"), "Needs a single-use code.");
  await find(alice, ` ${single.toLowerCase()} `);
  await button(alice, "Claim").click();
  await shows(alice.locator("#wallet :is(code, .badge)"), single, "AVAILABLE");
  const bob = await hall.open(`/#token=${hall.site.token("bob")}`);
  await find(bob, single);
  await shows(bob.locator("#found button[aria-disabled=true]"), "Code used");
});

test("the wallet says when a claim will be released, and it can then be claimed again", async (t) => {
  const hall = await openHall(t);
  await hall.coupon({ claimTtlSeconds: 3600, name: "Slow" });
  const alice = hall.site.token("alice");
  const page = await hall.open(`/#token=${alice}`);
  await button(page, "Claim").click();
  await page
    .locator("#wallet")
    .getByText(/^Use it by .*, or it goes back to the stock\.$/)
    .waitFor();

  await hall.coupon({ claimTtlSeconds: 1, name: "Quick" });
  const quick = page.locator("#coupons li", { hasText: "Use it within 1 second of claiming." });
  await button(quick, "Claim").click();
  await shows(page.locator("#wallet .badge"), "RELEASED", "AVAILABLE");
  await shows(quick.locator(".stock, button"), "5 of 5 left", "Claim");
});

test("a claim is to be used by its coupon's end, if that comes before its release", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.coupon({ claimTtlSeconds: 7 * 86_400 });
  const alice = hall.site.token("alice");
  await hall.change("couponClaim", id, "", alice);
  const page = await hall.open(`/#token=${alice}`);
  const end = await page.locator("#wallet h3 + p").innerText();
  assert.equal(await page.locator("#coupons h3 + p").innerText(), end);
  await shows(page.locator("#wallet .hint"), end.replace("Until", "Use it by").replace(/\s/g, " "));
});

test("a coupon counts down to its start, and stays when it has sold out", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.coupon({ totalCount: 1, startsAt: new Date(Date.now() + 1_800_000) });
  const [alice, visitor] = [
    await hall.open(`/#token=${hall.site.token("alice")}`),
    await hall.open("/"),
  ];
  for (const page of [alice, visitor]) {
    const countdown = button(page, /^Starts in \d\d:\d\d$/);
    const first = await countdown.innerText();
    await countdown.filter({ hasNotText: first }).waitFor();
  }
  const past = new Date(Date.now() - 60_000).toISOString();
  await hall.change("couponUpdate", id, `input: {startsAt: "${past}"}`);
  await button(alice, "Claim").hover();
  await hall.change("couponClaim", id, "", hall.site.token("bob"));
  for (const page of [alice, visitor]) {
    await shows(page.locator("#coupons :is(.stock, button, .hint)"), "0 of 1 left", "Sold out");
  }
});

for (const [fate, terms, badge] of /** @type {const} */ ([
  ["has been released", { claimTtlSeconds: 1 }, "RELEASED"],
  ["is in the wallet", { claimsPerUser: 2 }, "AVAILABLE"],
])) {
  test(`Claim takes a new claim once one whose reply was lost ${fate}`, async (t) => {
    const hall = await openHall(t);
    await hall.coupon(terms);
    const page = await hall.open(`/#token=${hall.site.token("alice")}`);
    const reconnect = await intercept(page, "couponClaim", hall.loseReply);
    await button(page, "Claim").click();
    await button(page, "Cancel").click();
    await shows(page.locator("#wallet .badge"), badge);
    reconnect();
    await button(page, "Claim").click();
    await eventually(() => page.locator("#wallet li").count(), 2);
  });
}
