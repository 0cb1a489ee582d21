// The coupons that a ballot in this poll unlocks.
/** @import { Coupon } from "#graphql" */
/** @import { Account } from "../lib/session.js" */
import { byId, setText, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { loadExtra } from "./extras.js";

// Each takes one of the socket's subscriptions. The home page has the rest.
const MAX_COUPONS = 10;

/**
 * @param {Account | undefined} user @param {AbortSignal} signal Ends the subscriptions.
 * @returns {(unlocks: Pick<Coupon, "id" | "status">[], counted: boolean, mayVote: boolean) => void}
 */
export function unlockedCoupons(user, signal) {
  const list = byId("coupons");
  /** @type {Set<string>} Once shown, a coupon stays, and says if it has run out. */
  const coupons = new Set();
  /** @type {Promise<(id: string) => void> | undefined} */
  let tickets;

  /** @param {string} id */
  async function add(id) {
    if (coupons.has(id) || coupons.size === MAX_COUPONS) return;
    coupons.add(id);
    tickets ??= loadExtra("coupons").then(({ ticketList }) => ticketList(list, user, signal));
    (await tickets)(id);
  }

  return (unlocks, counted, mayVote) => {
    const offered = unlocks.filter(({ status }) => status === "ACTIVE" || status === "SCHEDULED");
    if (counted) for (const { id } of offered) add(id);
    setText("unlocked-title", t("ballot.unlocked", { count: coupons.size }));
    setText("promise", t("ballot.promise", { count: offered.length }));
    showOnly({
      unlocked: counted && coupons.size > 0,
      promise: !counted && mayVote && offered.length > 0,
    });
  };
}
