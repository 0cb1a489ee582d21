import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { apply, downloadOf, logOf, openConsole, problemIs, settingIs } from "./admin.js";
import { button, intercept, openHall, shows } from "./hall.js";

test("a coupon gets a time limit, and its terms are corrected until its first claim", async (t) => {
  const hall = await openHall(t);
  const { page, dialog } = await openConsole(hall, "view=coupons");
  const settings = page.locator("#coupon-settings");
  await button(page, "New coupon").click();
  await dialog.getByLabel("Name", { exact: true }).fill("Spring");
  await dialog.getByLabel("Amount off").fill("10");
  await dialog.getByLabel("Minimum subtotal").fill("50");
  await dialog.getByLabel("Ends").fill("2099-01-01T08:00");
  await dialog.getByLabel("Time to use a claim").fill("36");
  await dialog.getByLabel("Unit of time").selectOption("Hours");
  await dialog.getByText("Use it within 36 hours of claiming.").waitFor();
  await button(dialog, "Create coupon").click();
  await settingIs(settings, "Time to use a claim", "36 hours");

  await button(page, "Edit coupon").click();
  await dialog.getByLabel("Amount off").fill("");
  await dialog.getByLabel("Percent off").fill("10");
  await dialog.getByLabel("Minimum subtotal").fill("");
  await dialog.getByLabel("Code", { exact: true }).fill("spring10");
  await button(dialog, "Save").click();
  await settingIs(settings, "Percent off", "10%");
  await settingIs(settings, "Minimum subtotal", "None");

  await button(page, "Edit coupon").click();
  await dialog.getByLabel("Percent off").fill("90");
  await apply(hall, "SPRING10", "alice", "A-1");
  await dialog.getByText("its code and its discount are fixed").waitFor();
  await button(dialog, "Save").click();
  await problemIs(dialog.getByLabel("Percent off"), "This can no longer be changed.");
  await button(dialog, "Cancel").click();
  await button(page, "Edit coupon").click();
  await dialog.getByLabel("Stock").waitFor();
  assert.equal(await dialog.getByLabel("Percent off").isVisible(), false);
});

test("codes are made once across a lost reply and a reload, and show who used them", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.coupon({ singleUseCodes: true });
  const { page, dialog } = await openConsole(hall, `coupon=${id}`);
  let calls = 0;
  const mend = await intercept(page, "couponCodesCreate", (route) =>
    ++calls === 1 ? route.fallback() : hall.loseReply(route),
  );
  await button(page, "Make codes…").click();
  await dialog.getByLabel("How many").fill("10002");
  await button(dialog, "Make codes").click();
  await shows(dialog.locator(".notice"), "10,000 of 10,002 made…", "No answer yet. Still trying…");
  await page.reload();
  mend();
  await button(page, "Make codes…").click();
  await button(dialog, "Make codes").click();
  await shows(
    page.locator("#codes-made, #codes-found"),
    "Made 10,002 codes.",
    "10,002 codes, oldest first",
  );

  const [heading, ...codes] = (await downloadOf(button(page, "Download just these")))
    .trim()
    .split("\r\n");
  assert.deepEqual([heading, new Set(codes).size], ["code", 10_002]);
  assert((await downloadOf(button(page, "Download Codes as CSV"))).includes(codes[10_001]));
  assert.equal((await logOf(hall)).filter(([action]) => action === "couponCodesCreate").length, 2);

  await apply(hall, codes[7], "alice", "A-1");
  const observer = hall.site.token("auditor", "--role", "observer");
  const { page: other } = await openConsole(hall, `coupon=${id}`, {}, observer);
  await other.locator("#codes").getByText("For admins only").nth(1).waitFor();
  assert.equal(await button(other, "Download Codes as CSV").count(), 0);
  await other.locator("#codes-filter").getByLabel("Status").selectOption("Used");
  await shows(other.locator("#codes p:first-child"), "For admins only alice REDEEMED");
});

test("a month's books show adjustments and refunds, add up, and download", async (t) => {
  const hall = await openHall(t);
  await hall.coupon({ name: "Tenth", code: "TENTH", amountOff: null, percentOff: "10" });
  await hall.coupon({ code: "CAKE" });
  await (await apply(hall, "TENTH", "alice", "A-1")).adjust("16.50");
  await apply(hall, "CAKE", "bob", "B-1");
  await apply(hall, "CAKE", "carol", "C-1");
  await hall.api('mutation { orderRefund(userId: "carol", orderId: "C-1") { __typename } }');
  const { page } = await openConsole(hall, "view=claims", { timezoneId: "Asia/Shanghai" });
  await page.getByText(/^Adjusted .* to \$16\.50 less \$1\.65, a change of -\$1\.10$/).waitFor();

  await shows(page.locator("#totals tr", { hasText: "Tenth" }), "Tenth 1 0 $1.65");
  await shows(page.locator("#sums tr"), "All in USD 3 1 $4.15");
  const file = () => downloadOf(button(page, "Download Totals as CSV"));
  assert.match(await file(), /Tenth.*1\.65/);
  await button(page, "Previous month").click();
  await page.getByText("Nothing was redeemed, adjusted or refunded in this period.").waitFor();
  assert.doesNotMatch(await file(), /Tenth/);
  await button(page, "Next month").click();
  await shows(page.locator("#sums tr"), "All in USD 3 1 $4.15");
});

test("one single-use code is looked up, with its coupon, state and user", async (t) => {
  const hall = await openHall(t);
  const { id } = await hall.coupon({ singleUseCodes: true });
  const [code] = await hall.codes(id, 1);
  const { page } = await openConsole(hall, "view=coupons");
  const found = page.locator("#code-missing, #code-found p:first-child");
  await page.getByText("Look up a single-use code").click();
  const field = page.locator("#code-filter").getByLabel("Single-use code");
  await field.fill("NOSUCHCODE");
  await page.keyboard.press("Enter");
  await shows(found, "No coupon has this single-use code.");
  await field.fill(` ${code.toLowerCase()} `);
  await page.keyboard.press("Enter");
  await shows(found, `${code} Cake UNUSED`);
  const { page: details } = await openConsole(hall, `coupon=${id}`);
  await shows(details.locator("#codes p:first-child"), `${code} UNUSED`);

  await apply(hall, code, "alice", "A-1");
  await shows(found, `${code} Cake alice REDEEMED`);
  await shows(details.locator("#codes p:first-child"), `${code} alice REDEEMED`);
});

test("a month's totals are named by the admin's days, and marked as UTF-8", async (t) => {
  const hall = await openHall(t);
  for (const timezoneId of ["Asia/Shanghai", "America/St_Johns"]) {
    const { page } = await openConsole(hall, "view=claims", { timezoneId });
    const form = page.locator("#totals-filter");
    await form.getByLabel("From").fill("2020-01-01T00:00");
    await form.getByLabel("Until").fill("2020-01-31T23:00");
    await button(form, "Find").click();
    const [file, request] = await Promise.all([
      page.waitForEvent("download"),
      page.waitForRequest("**/export/totals*"),
      button(page, "Download Totals as CSV").click(),
    ]);
    assert.equal(file.suggestedFilename(), "totals-2020-01-01-2020-01-31.csv");
    const from = new URL(request.url()).searchParams.get("from") ?? "";
    assert.equal(Date.parse(from), await page.evaluate(() => Date.parse("2020-01-01T00:00")));
    assert.equal((await readFile(await file.path())).toString("hex", 0, 3), "efbbbf");
  }
});
