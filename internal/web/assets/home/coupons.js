// The coupons that can be claimed now, and the wallet.
/** @import { Account, Claim, Coupon } from "../lib/types.js" */
import { byId, h, setText } from "../lib/dom.js";
import { keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { PAGE_INFO, paged } from "../lib/pages.js";
import { load } from "../lib/session.js";
import { COUPON_FIELDS, claimableTicket, ticket } from "../parts/coupon.js";

const CLAIM_STATUS_NAMES = { AVAILABLE: "Available", REDEEMED: "Redeemed", EXPIRED: "Expired" };
const WALLET = `query($after: String) {
  claims(after: $after) { nodes { id status coupon { ${COUPON_FIELDS} } } ${PAGE_INFO} }
}`;

/** @param {Account | undefined} user */
export async function showCoupons(user) {
  const showClaims = keyedList(byId("wallet"), claimRow);
  const readClaims = async (/** @type {string | null} */ after) =>
    (await load(WALLET, { after }, user?.token)).claims;
  const refreshWallet = paged(byId("older-claims"), readClaims, showClaims);

  const showOffers = keyedList(byId("coupons"), (/** @type {Coupon} */ coupon) =>
    claimableTicket(coupon, user, refreshWallet),
  );
  watch(`subscription { liveCoupons { ${COUPON_FIELDS} } }`, {}, ({ liveCoupons }) =>
    showOffers(liveCoupons),
  );

  if (!user) return showClaims([]);
  byId("wallet").dataset.empty = "You have claimed nothing yet.";
  await refreshWallet();
}

/** @param {Claim} first @returns {import("../lib/list.js").Row<Claim>} */
function claimRow({ coupon }) {
  const badge = h("span");
  const row = ticket(coupon, h("p", { class: "row apart" }, h("code", {}, coupon.code), badge));
  return {
    element: row.element,
    update(claim) {
      row.update(claim.coupon);
      badge.className = `badge ${claim.status.toLowerCase()}`;
      setText(badge, CLAIM_STATUS_NAMES[claim.status]);
    },
  };
}
