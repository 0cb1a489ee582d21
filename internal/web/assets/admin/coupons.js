// The list of coupons.
/** @import { StockedCoupon } from "./coupon-row.js" */
import { byId, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { PAGE_INFO } from "../lib/pages.js";
import { offerCodeLookUp } from "./codes.js";
import { offerNewCoupon } from "./coupon-forms.js";
import { couponRow, STOCK_FIELDS } from "./coupon-row.js";
import { filteredList } from "./filter.js";
import { linkTo } from "./records.js";
import { read } from "./staff.js";

const REFRESH_MS = 3000;
const COUPONS = `query($search: String, $status: CouponStatus, $after: String) {
  coupons(search: $search, status: $status, after: $after) { nodes { ${STOCK_FIELDS} } ${PAGE_INFO} }
}`;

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
