// The list of coupons.
/** @import { StockedCoupon } from "#graphql" */
import { byId, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { offerCodeLookUp } from "./codes.js";
import { offerNewCoupon } from "./coupon-forms.js";
import { couponRow, STOCKED_COUPON } from "./coupon-row.js";
import { filteredList } from "./filter.js";
import { linkTo } from "./records.js";
import { read } from "./staff.js";

const REFRESH_MS = 3000;
const COUPONS = gql(
  `query($search: String, $status: CouponStatus, $after: String) {
  coupons(search: $search, status: $status, after: $after) { nodes { ...StockedCoupon } pageInfo { hasNextPage endCursor } }
}`,
  STOCKED_COUPON,
);

export function showCoupons() {
  showOnly({ "coupons-view": true });
  offerNewCoupon();
  offerCodeLookUp();
  /** @type {{sync: () => unknown}} */
  const list = filteredList(
    byId("coupons-filter", HTMLFormElement),
    async (fields, after) => (await read(COUPONS, { ...fields, after })).coupons,
    {
      list: byId("coupons"),
      everyMs: REFRESH_MS,
      createRow: (/** @type {StockedCoupon} */ coupon) =>
        couponRow(coupon, linkTo("coupon", coupon.id, t("stocks.details")), () => list.sync()),
    },
  );
}
