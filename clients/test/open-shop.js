// Starts the shop of clients/recipes/shop, with a lossy line to a new Ovation that has one coupon.
import assert from "node:assert/strict";
import { connect } from "../recipes/shop/ovation.js";
import { serve } from "../recipes/shop/server.js";
import { Shop } from "../recipes/shop/shop.js";
import { LossyLine, listen } from "./lossy.js";
import { post, Site } from "./site.js";

/**
 * The shop tries each call twice.
 * @param {import("node:test").TestContext} t @param {string} terms More of the input of SAVE10, which takes 10% off.
 */
export async function openShop(t, terms, { realStores = false, site = new Site(t) } = {}) {
  if (realStores) await site.startRealStores();
  const { url } = await site.start();
  const adminToken = site.token("manager", "--role", "admin");
  const admin = (/** @type {string} */ query) => post(url, adminToken, query);
  const { couponCreate } = await admin(`mutation { couponCreate(input: {
    name: "Ten off", code: "SAVE10", currency: "USD", percentOff: "10", endsAt: "2099-01-01T00:00:00Z", ${terms}
  }) { coupon { id } userErrors { message } } }`);
  assert.deepEqual(couponCreate.userErrors, []);
  const couponId = couponCreate.coupon.id;

  const line = await LossyLine.to(site, url);
  const token = site.token("shop", "--role", "checkout");
  const shop = new Shop(connect(line.url, token, { tries: 2, timeoutMs: 60_000, pauseMs: 1 }));
  const server = serve(shop, ({ headers: { from } }) => ({
    userId: `guest:${from}`,
    staff: from === "staff",
  }));
  const origin = await listen(site, server);

  /** @param {string} from @param {string} request Such as "PUT /orders/1". @param {unknown} [body] */
  async function ask(from, request, body) {
    const [method, path] = request.split(" ");
    const options = { method, headers: { from }, body: JSON.stringify(body) };
    const response = await fetch(origin + path, options);
    return { http: response.status, body: await response.json() };
  }

  /** Repeats a request until it has an answer, as the shop's callers do. @type {typeof ask} */
  async function insist(...request) {
    const reply = await ask(...request);
    return reply.http === 503 ? insist(...request) : reply;
  }

  const firstMonth = new Date().toISOString().slice(0, 7);
  return {
    site,
    url,
    token,
    shop,
    line,
    admin,
    couponId,
    ask,
    insist,
    /** @returns {Promise<{leftCount: number, usedCount: number}>} */
    stock: async () =>
      (await admin(`{ coupon(id: "${couponId}") { leftCount usedCount } }`)).coupon,
    /** Adds up the books of the test's months, which are two if it runs over a month's end. */
    async books() {
      const sum = { redeemed: 0, refunded: 0, cents: 0 };
      for (const month of new Set([firstMonth, new Date().toISOString().slice(0, 7)])) {
        for (const total of (await insist("staff", `GET /books/${month}`)).body) {
          sum.redeemed += total.redeemed;
          sum.refunded += total.refunded;
          sum.cents += Math.round(100 * total.discount.amount);
        }
      }
      return sum;
    },
  };
}
