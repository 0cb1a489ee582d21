// The coupons that a ballot in this poll unlocks.
/** @import { Account, Coupon } from "../lib/types.js" */
import { byId, setText, showOnly } from "../lib/dom.js";
import { keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { COUPON_FIELDS, claimableTicket } from "../parts/coupon.js";

// Each takes one of the socket's subscriptions. The home page has the rest.
const MAX_COUPONS = 10;

/**
 * @param {{id: string}[]} unlocks @param {Account | undefined} user
 * @returns {(hasVoted: boolean, canStillVote: boolean) => void}
 */
export function unlockedCoupons(unlocks, user) {
  const ids = unlocks.slice(0, MAX_COUPONS).map(({ id }) => id);
  const show = keyedList(byId("coupons"), (/** @type {Coupon} */ coupon) =>
    claimableTicket(coupon, user),
  );
  /** @type {Map<string, Coupon>} */
  const coupons = new Map();
  let watching = false;

  function startWatching() {
    watching = true;
    const query = `subscription($id: ID!) { liveCoupon(id: $id) { ${COUPON_FIELDS} } }`;
    for (const id of ids) {
      watch(query, { id }, ({ liveCoupon }) => {
        coupons.set(id, liveCoupon);
        show(ids.flatMap((each) => coupons.get(each) ?? []));
      });
    }
  }

  return (hasVoted, canStillVote) => {
    if (hasVoted && !watching) startWatching();
    const prize = ids.length === 1 ? "a coupon" : "coupons";
    setText("unlocked-title", `Your ballot unlocks ${prize}`);
    setText("promise", `A ballot in this poll unlocks ${prize}.`);
    const any = ids.length > 0;
    showOnly({ unlocked: any && hasVoted, promise: any && !hasVoted && canStillVote });
  };
}
