// Who has claimed and who has redeemed: of one coupon, or of all.
/** @import { ClaimOwner, ListedClaim, Redemption } from "#graphql" */

import { byId, h, showOnly } from "../lib/dom.js";
import { fill, toInstant } from "../lib/fields.js";
import { price } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { phrase, t } from "../lib/language.js";
import { pagedList } from "../lib/pages.js";
import { offerDownloads } from "./downloads.js";
import { filteredList, onlyPage } from "./filter.js";
import { badge, facts, instant, line, linkTo, message, recordRows } from "./records.js";
import { read } from "./staff.js";
import { showTotals } from "./totals.js";

export const CLAIM_RECORDS = ["claims", "redemptions", "adjustments"];

const REFRESH_MS = 5000;
const OWNER = gql("fragment ClaimOwner on Claim { userId coupon { id name paused } }");
const CLAIM = gql(
  `fragment ListedClaim on Claim {
  ...ClaimOwner id status claimedAt releasesAt redemption { orderId redeemedAt }
}`,
  OWNER,
);
const REDEMPTION = gql(
  `fragment Redemption on Redemption {
  id orderId redeemedAt refundedAt claim { ...ClaimOwner }
  subtotal { amount currency } discount { amount currency } total { amount currency }
  adjustments { at subtotal { amount currency } discount { amount currency } change { amount currency } }
}`,
  OWNER,
);
const OF_COUPON = gql(
  `query($id: ID!, $after: String) {
  coupon(id: $id) { claims(first: 10, after: $after) { nodes { ...ListedClaim } pageInfo { hasNextPage endCursor } } }
}`,
  CLAIM,
);
const OF_USER = gql(
  `query($userId: ID!, $status: ClaimStatus, $after: String) {
  claims(userId: $userId, status: $status, first: 10, after: $after) { nodes { ...ListedClaim } pageInfo { hasNextPage endCursor } }
}`,
  CLAIM,
);
const REDEMPTIONS = gql(
  `query($couponId: ID, $orderId: String, $from: Time, $until: Time, $after: String) {
  redemptions(couponId: $couponId, orderId: $orderId, from: $from, until: $until, first: 10, after: $after) {
    nodes { ...Redemption } pageInfo { hasNextPage endCursor }
  }
}`,
  REDEMPTION,
);

/** @param {string} id */
export function showClaimsOfCoupon(id) {
  showOnly({ "claims-filter": false });
  pagedList({
    ...claimListing(false),
    read: async (after) => (await read(OF_COUPON, { id, after })).coupon?.claims ?? onlyPage([]),
  });
  showRedemptions(id);
}

/** @param {string} [userId] The user whose claims are listed at first. */
export function showAllClaims(userId) {
  const form = byId("claims-filter", HTMLFormElement);
  fill(form, { userId });
  if (!userId) byId("claims").dataset.empty = t("claims.needsUser");
  filteredList(
    form,
    async ({ userId, ...fields }, after) =>
      userId ? (await read(OF_USER, { ...fields, userId, after })).claims : onlyPage([]),
    claimListing(true),
  );
  showRedemptions();
  if (!userId) showTotals();
  offerDownloads(CLAIM_RECORDS);
}

/** @param {ClaimOwner} claim @param {boolean} showsCoupon @param {Node | string} status */
function ownerLine({ userId, coupon }, showsCoupon, status) {
  const owner = h("strong", {}, linkTo("user", userId, userId));
  return line(owner, showsCoupon && linkTo("coupon", coupon.id, coupon.name), status);
}

/** @param {boolean} showsCoupon */
function claimListing(showsCoupon) {
  const draw = (
    /** @type {ListedClaim} */ { status, claimedAt, releasesAt, redemption, ...claim },
  ) => [
    ownerLine(claim, showsCoupon, badge(status, t(`claim.${status}`))),
    facts(
      message("claims.claimed", { time: instant(claimedAt) }),
      releasesAt && message("claims.releasesAt", { time: instant(releasesAt) }),
      status === "AVAILABLE" && claim.coupon.paused && t("refusal.PAUSED"),
      redemption &&
        message("claims.redeemed", {
          time: instant(redemption.redeemedAt),
          order: redemption.orderId,
        }),
    ),
  ];
  return { list: byId("claims"), createRow: recordRows(draw), everyMs: REFRESH_MS };
}

/** @param {Redemption["adjustments"][number]} adjustment */
function adjustmentLine({ at, subtotal, discount, change }) {
  const amounts = { subtotal: price(subtotal), discount: price(discount), change: price(change) };
  return facts(message("redemptions.adjusted", { time: instant(at), ...amounts }));
}

/** @param {string} [couponId] */
function showRedemptions(couponId) {
  /** @param {Redemption} redemption */
  function draw({ claim, orderId, redeemedAt, refundedAt, adjustments, ...money }) {
    const { subtotal, discount, total } = money;
    const amounts = { subtotal: price(subtotal), discount: price(discount), total: price(total) };
    return [
      ownerLine(claim, !couponId, refundedAt ? badge("paused", t("redemptions.refunded")) : ""),
      h("p", {}, ...phrase("redemptions.amounts", { order: orderId, ...amounts })),
      facts(
        instant(redeemedAt),
        refundedAt && message("redemptions.refundedAt", { time: instant(refundedAt) }),
      ),
      ...adjustments.map(adjustmentLine),
    ];
  }
  filteredList(
    byId("redemptions-filter", HTMLFormElement),
    async ({ orderId, from, until }, after) => {
      const period = { from: toInstant(from), until: toInstant(until) };
      return (await read(REDEMPTIONS, { couponId, orderId, ...period, after })).redemptions;
    },
    { list: byId("redemptions"), createRow: recordRows(draw), everyMs: REFRESH_MS },
  );
  showOnly({ "claims-view": true });
}
