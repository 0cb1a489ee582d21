// The shop's end of the webhook: it mails customers, alerts marketing, and keeps books of its own.
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";

/**
 * @typedef {{id: string, type: string, coupon: {code: string}, claim: {userId: string},
 *   change: {amount: string} | null}} Event
 * @typedef {(to: string, text: string) => unknown} Mail
 */

const MAX_BODY_BYTES = 1_000_000;

export class Books {
  /** Stands in for a table with a unique id, written in one transaction with the sums. @type {Set<string>} */
  #handled = new Set();
  /** The discounts given, by coupon, in the currency's smallest unit. @type {Map<string, number>} */
  given = new Map();
  #mail;

  /** @param {Mail} mail It should queue the message, so that the webhook is answered at once. */
  constructor(mail) {
    this.#mail = mail;
  }

  /** Events may come twice and in any order. A sum of changes does not depend on their order. @param {Event} event */
  take({ id, type, coupon, claim, change }) {
    if (this.#handled.has(id)) return;
    if (type === "CLAIM_CREATED") this.#mail(claim.userId, `You have claimed ${coupon.code}.`);
    if (type === "COUPON_SOLD_OUT") this.#mail("marketing", `${coupon.code} has sold out.`);
    if (change) {
      // An amount has exactly its currency's decimals, so without the point it is a whole number.
      const units = Number(change.amount.replace(".", ""));
      this.given.set(coupon.code, (this.given.get(coupon.code) ?? 0) + units);
    }
    this.#handled.add(id);
  }
}

/** @param {string} secret The server's OVATION_WEBHOOK_SECRET. @param {Books} books */
export function receive(secret, books) {
  const webhook = new Webhook(secret);
  return createServer(async (request, response) => {
    if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES)) {
      return response.writeHead(413).end();
    }
    let body;
    try {
      // The signature is of the bytes as they came, so nothing may parse them first.
      const headers = /** @type {Record<string, string>} */ (request.headers);
      body = /** @type {{data: Event}} */ (webhook.verify(await buffer(request), headers));
    } catch {
      return response.writeHead(401).end();
    }
    books.take(body.data);
    response.writeHead(204).end();
  });
}
