import { randomBytes } from "node:crypto";
import { createServer } from "node:http";
import { test } from "node:test";
import { listen } from "../../../clients/test/lossy.js";
import { Site } from "../../../clients/test/site.js";
import { checkAccess } from "./access.js";
import { openConsole, settingIs } from "./admin.js";
import { button, openHall, shows } from "./hall.js";

test("the console shows a webhook's failures, tests it, and sends them again", async (t) => {
  let status = 500;
  const receiver = createServer((_, response) => response.writeHead(status).end());
  const hall = await openHall(t, {
    OVATION_WEBHOOK_URL: await listen(new Site(t), receiver),
    OVATION_WEBHOOK_SECRET: randomBytes(32).toString("base64"),
  });
  await hall.poll();
  const { page } = await openConsole(hall, "view=polls");
  await page.getByRole("link", { name: "Webhook" }).click();
  const figures = page.locator("#webhook-status");
  await settingIs(figures, "Failed", "1");
  await settingIs(figures, "Events waiting", "1");
  await page.locator("#webhook-failure", { hasText: "HTTP 500" }).waitFor();
  await button(page, "Send a test event").click();
  const tested = page.locator("#webhook-tested");
  await shows(tested, "The receiver did not take the test event: HTTP 500");
  await checkAccess(page, "the webhook's tab");

  await button(page, "Send the failed ones again").click();
  await shows(page.locator("#toast"), "The failed events are being sent again.");
  status = 204;
  await settingIs(figures, "Events waiting", "0");
  await button(page, "Send a test event").click();
  await shows(tested, "The receiver took the test event.");
  await page.goto("/admin?view=audit");
  await page.getByText("sent the webhook’s failed events again").waitFor();
});
