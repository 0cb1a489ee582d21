// The coupons that a ballot in this poll unlocks.
/** @import { Coupon } from "#graphql" */
/** @import { Account } from "../lib/session.js" */
import { byId, setText, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { claimableTicket } from "../parts/claim.js";
import { COUPON } from "../parts/coupon.js";

// Each takes one of the socket's subscriptions. The home page has the rest.
const MAX_COUPONS = 10;
const LIVE = gql("subscription($id: ID!) { liveCoupon(id: $id) { ...Coupon } }", COUPON);

/**
 * @param {Account | undefined} user @param {AbortSignal} signal Ends the subscriptions.
 * @returns {(unlocks: Pick<Coupon, "id" | "status">[], counted: boolean, mayVote: boolean) => void}
 */
export function unlockedCoupons(user, signal) {
  const show = keyedList(byId("coupons"), (/** @type {Coupon} */ coupon) =>
    claimableTicket(coupon, user),
  );
  /** @type {Map<string, Coupon | null>} Once shown, a coupon stays, and says if it has run out. */
  const coupons = new Map();

  /** @param {string} id */
  function add(id) {
    if (coupons.has(id) || coupons.size === MAX_COUPONS) return;
    coupons.set(id, null);
    const stop = watch(LIVE, { id }, ({ liveCoupon }) => {
      coupons.set(id, liveCoupon);
      show([...coupons.values()].flatMap((coupon) => coupon ?? []));
    });
    signal.addEventListener("abort", stop);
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
