import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { Books, receive } from "../recipes/shop/receiver.js";
import { listen } from "./lossy.js";
import { openShop } from "./open-shop.js";
import { eventually, Site } from "./site.js";

const CART = { items: ["tea", "mug", "mug"], code: "SAVE10" };

test("the shop's receiver keeps exact books through an outage, repeats and forgeries", async (t) => {
  const site = new Site(t);
  const secret = `whsec_${randomBytes(32).toString("base64")}`;
  /** @type {string[]} */
  const mails = [];
  const kept = new Books((to, message) => mails.push(`${to}: ${message}`));
  const receiver = await listen(site, receive(secret, kept));

  // This line is down at first. It then hands each request on three times: forged, as it is, and again.
  let down = true;
  const statuses = new Set();
  const line = createServer(async (request, response) => {
    const body = await text(request);
    if (down) return response.writeHead(502).end();
    const signed = Object.entries(request.headers).filter(([name]) => name.startsWith("webhook-"));
    const headers = /** @type {[string, string][]} */ (signed);
    const answers = [];
    for (const sent of [body.replace('"id":"evt_', '"id":"forged_'), body, body]) {
      answers.push((await fetch(receiver, { method: "POST", headers, body: sent })).status);
    }
    statuses.add(answers.join());
    response.writeHead(answers[1]).end();
  });
  site.env.OVATION_WEBHOOK_URL = await listen(site, line);
  site.env.OVATION_WEBHOOK_SECRET = secret;
  const { ask, admin, books } = await openShop(t, "totalCount: 2", { site });
  const waiting = async () => (await admin("{ webhook { waitingCount failedCount } }")).webhook;

  await ask("ann", "PUT /orders/a", CART);
  await eventually(waiting, { waitingCount: 2, failedCount: 2 });
  down = false;
  await ask("staff", "DELETE /orders/a/items/1");
  await ask("bob", "PUT /orders/b", CART);
  await ask("staff", "DELETE /orders/b");
  await eventually(waiting, { waitingCount: 0, failedCount: 0 });

  assert.deepEqual([...statuses], ["401,204,204"]);
  assert.equal((await books()).cents, 165);
  assert.deepEqual([...kept.given], [["SAVE10", 165]]);
  assert.deepEqual(mails.sort(), [
    "guest:ann: You have claimed SAVE10.",
    "guest:bob: You have claimed SAVE10.",
    "marketing: SAVE10 has sold out.",
  ]);
});
