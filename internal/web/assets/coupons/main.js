// The tickets of the coupons that a ballot has unlocked. ballot/extras.js loads this script.
/** @import { Coupon } from "#graphql" */
import { gql } from "../lib/gql.js";
import { keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { claimableTicket } from "../parts/claim.js";
import { COUPON } from "../parts/coupon.js";

const LIVE = gql("subscription($id: ID!) { liveCoupon(id: $id) { ...Coupon } }", COUPON);

/**
 * Returns a function that adds a coupon's ticket to list.
 * @param {HTMLElement} list @param {import("../lib/session.js").Account | undefined} user
 * @param {AbortSignal} signal Ends the subscriptions.
 */
export function ticketList(list, user, signal) {
  const show = keyedList(list, (/** @type {Coupon} */ coupon) => claimableTicket(coupon, user));
  /** @type {Map<string, Coupon | null>} */
  const coupons = new Map();
  return (/** @type {string} */ id) => {
    if (signal.aborted) return;
    coupons.set(id, null);
    const stop = watch(LIVE, { id }, ({ liveCoupon }) => {
      coupons.set(id, liveCoupon);
      show([...coupons.values()].flatMap((coupon) => coupon ?? []));
    });
    signal.addEventListener("abort", stop);
  };
}
