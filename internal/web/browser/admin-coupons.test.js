import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../../clients/test/site.js";
import { cancelForGood, claim, logOf, openConsole, problemIs, settingIs } from "./admin.js";
import { button, centreOf, countRequests, intercept, openHall, shows } from "./hall.js";

/** @param {import("playwright-core").Page} page @param {string} name */
async function writeCoupon(page, name) {
  const dialog = page.getByRole("dialog");
  await button(page, "New coupon").click();
  await dialog.getByLabel("Name", { exact: true }).fill(name);
  await dialog.getByLabel("Amount off").fill("5");
  await dialog.getByLabel("Ends").fill("2099-01-01T08:00");
}

test("a new coupon is previewed, is unlisted, and has its faults shown beside their fields", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "view=coupons", { timezoneId: "Asia/Shanghai" });
  await writeCoupon(page, "满100减10");
  await dialog.getByLabel("Currency").fill("cny");
  for (const [label, wrong, sentence, right] of [
    [
      "Amount off",
      "10,5",
      "Enter a number, with no currency sign or thousands separator.",
      " １０.５ ",
    ],
    [
      "Minimum subtotal",
      "1.000",
      "The point could be a thousands separator. Leave it out, or use fewer decimals.",
      "100",
    ],
    ["Stock", "1.000", "Enter a whole number, with no point or thousands separator.", "7"],
  ]) {
    await dialog.getByLabel(label).fill(wrong);
    await button(dialog, "Create coupon").click();
    await problemIs(dialog.getByLabel(label), sentence);
    await dialog.getByLabel(label).fill(right);
  }
  const ticket = ["CN¥10.50 off", "满100减10", "On CN¥100 or more. Until Jan 1, 2099, 8:00 AM."];
  const parts = ":is(.stub, h3, .terms > .muted)";
  await shows(page.locator(`#coupon-preview ${parts}`), ...ticket);
  await button(dialog, "Create coupon").click();
  await shows(page.locator(`#coupon ${parts}`), ...ticket);
  const [[, { listed, endsAt }]] = await logOf(hall);
  assert.deepEqual([listed, Date.parse(endsAt)], [false, Date.parse("2099-01-01T00:00Z")]);
});

test("in Chinese, a percentage says which 折 it is before the coupon exists", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "view=coupons", { locale: "zh-CN" });
  await button(page, "新建优惠券").click();
  await dialog.getByLabel("减免比例").fill("8");
  await shows(page.locator("#percent-meaning"), "减免 8%：顾客支付原价的 92%，即 9.2 折。");
  await button(dialog, "创建优惠券").click();
  await problemIs(dialog.getByLabel("名称"), "请填写此项。");
});

test("a coupon can need a ballot in any poll, however old", async (t) => {
  const hall = await openHall(t);
  await hall.poll({ question: "The first ever?" });
  for (let i = 0; i < 100; i++) await hall.poll({ question: `Act ${i}` });
  const { page, dialog } = await openConsole(hall, "view=coupons");
  await writeCoupon(page, "For voters");
  const search = dialog.getByLabel("Search the questions");
  // The text is typed before the page has heard of the unfolding, as it may be on a slow device.
  await search.evaluate((/** @type {HTMLInputElement} */ box) => {
    box.closest("details")?.setAttribute("open", "");
    box.value = "first";
  });
  await search.press("Enter");
  await button(dialog, /^The first ever/).click();
  await button(dialog, "Create coupon").click();
  await settingIs(page.locator("#coupon-settings"), "Needs a ballot in", "The first ever?");
});

test("a coupon that is cancelled while it gets no answer is never created", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "view=coupons", { withClock: true });
  const mend = await intercept(page, "couponCreate", (route) => route.abort());
  for (const name of ["Cancelled", "Wanted"]) {
    await writeCoupon(page, name);
    await button(dialog, "Create coupon").click();
    await dialog.getByText("Still trying").waitFor();
    if (name === "Cancelled") await cancelForGood(page, "couponCreate");
  }
  mend();
  await shows(page.locator("#coupon h3"), "Wanted");
  assert.deepEqual(
    (await logOf(hall)).map(([, input]) => input.name),
    ["Wanted"],
  );
});

test("while the server is down the console says so, and a new coupon waits for it", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "view=coupons");
  await page.locator("#coupons.loaded").waitFor();
  await hall.stop();
  await page.getByText("This page may be out of date").waitFor();
  await writeCoupon(page, "Patient");
  await button(dialog, "Create coupon").click();
  await dialog.getByText("Still trying").waitFor();
  await hall.start();
  await shows(page.locator("#coupon h3"), "Patient");
});

test("saving a coupon leaves another admin's change alone", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.coupon();
  const { page, dialog } = await openConsole(hall, `coupon=${id}`);
  await button(page, "Edit coupon").click();
  await dialog.getByLabel("Stock").fill("250");
  await hall.change("couponUpdate", id, `input: {name: "Pie", listed: false, totalCount: 9}`);
  await eventually(() => dialog.getByLabel("Name").inputValue(), "Pie");
  await button(dialog, "Save").click();
  await shows(page.locator(".stock"), "250 of 250 left");
  assert.deepEqual((await logOf(hall)).at(-1), ["couponUpdate", { totalCount: 250 }]);
});

test("a double click on Pause pauses once, and a search finds a coupon by its code", async (t) => {
  const hall = await openHall(t);
  await hall.coupon({ name: "Oldest", code: "HÖST20" });
  for (let i = 0; i < 25; i++) await hall.coupon();
  const { page } = await openConsole(hall, "view=coupons");
  await button(page, "Show more").click();
  await eventually(() => page.locator("#coupons h3").count(), 26);
  await page.getByLabel("Search the names and codes").fill("höst");
  await shows(page.locator("#coupons h3"), "Oldest");

  await button(page, "Pause").hover();
  const spot = await centreOf(button(page, "Pause"));
  await page.mouse.click(...spot);
  await button(page, "Resume").waitFor();
  const updates = await countRequests(page, "couponUpdate");
  await eventually(() => page.locator(".shield").count(), 0);
  // The second click of a double click, which a quick server has answered the first of.
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.equal(await updates(), 0);
  await page.getByRole("link", { name: "Details" }).click();
  await settingIs(page.locator("#coupon-settings"), "Paused", "Yes");
  await button(page, "Resume").click();
  await shows(page.locator("#coupon .badge"), "ACTIVE");
});

test("the staff see who claimed and used a coupon, a user's wallet, and any order", async (t) => {
  const hall = await openHall(t);
  const [cake, pie] = [await hall.coupon(), await hall.coupon({ name: "Pie" })];
  await claim(hall, cake.id, "alice", "A-1");
  await claim(hall, pie.id, "alice");
  const { page } = await openConsole(hall, `coupon=${cake.id}`);
  const [claims, redemptions] = [
    page.locator("#claims p:first-child"),
    page.locator("#redemptions p:not(.muted)"),
  ];
  await shows(claims, "alice REDEEMED");
  await (await claim(hall, cake.id, "bob", "B-1")).refund();
  await shows(claims, "bob AVAILABLE", "alice REDEEMED");
  const amounts = "$20 less $2.50, leaving $17.50";
  await shows(
    redemptions,
    "bob REFUNDED",
    `Order B-1: ${amounts}`,
    "alice",
    `Order A-1: ${amounts}`,
  );

  await claims.getByRole("link", { name: "alice" }).click();
  await shows(claims, "alice Pie AVAILABLE", "alice Cake REDEEMED");
  await hall.change("couponUpdate", pie.id, "input: {paused: true}");
  await page
    .locator("#claims > li", { hasText: "Pie" })
    .getByText("This coupon is paused.")
    .waitFor();
  await page.getByRole("textbox", { name: "User" }).fill("bob");
  await page.locator("#redemptions-filter").getByLabel("Order").fill("A-1");
  await page.keyboard.press("Enter");
  await shows(claims, "bob Cake AVAILABLE");
  await shows(redemptions, "alice Cake", `Order A-1: ${amounts}`);
});
