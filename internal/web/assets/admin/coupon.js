// One coupon: its settings, its single-use codes, and who has claimed and used it.
/** @import { StockedCoupon } from "#graphql" */
import { byId, setTitle, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { keyedList } from "../lib/list.js";
import { showInstead } from "../lib/messages.js";
import { isAdmin } from "../parts/account.js";
import { CLAIM_RECORDS, showClaimsOfCoupon } from "./claims.js";
import { showCodes } from "./codes.js";
import { COUPON_TABLE, MANAGED_COUPON } from "./coupon-fields.js";
import { offerCouponEdit } from "./coupon-forms.js";
import { couponRow } from "./coupon-row.js";
import { offerDownloads } from "./downloads.js";
import { linkTo } from "./records.js";
import { showSettings } from "./settings.js";
import { followLive, staff } from "./staff.js";

const READ = gql("query($id: ID!) { found: coupon(id: $id) { ...ManagedCoupon } }", MANAGED_COUPON);
const LIVE = gql(
  "subscription($id: ID!) { found: liveCoupon(id: $id) { ...ManagedCoupon } }",
  MANAGED_COUPON,
);

/** @param {string} id */
export async function showCoupon(id) {
  const showEdit = offerCouponEdit(id);
  const showTicket = keyedList(byId("coupon"), (/** @type {StockedCoupon} */ coupon) =>
    couponRow(coupon, linkTo("history", id, t("audit.history"))),
  );
  let hasCodes = false;
  /** @type {number[]} */
  let counts = [];
  const found = await followLive("Coupon", id, READ, LIVE, (coupon) => {
    setTitle(coupon.name);
    showTicket([coupon]);
    showSettings("coupon-settings", coupon, COUPON_TABLE);
    showEdit(coupon);
    hasCodes = coupon.singleUseCodes;
    counts = [coupon.leftCount, coupon.usedCount];
  });
  if (!found) return showInstead(t("stocks.missing"));
  showOnly({ "coupon-view": true });
  showClaimsOfCoupon(id);
  if (hasCodes) showCodes(id, () => counts);
  const codes = hasCodes && isAdmin(staff) ? ["codes"] : [];
  offerDownloads([...CLAIM_RECORDS, ...codes], { coupon: id });
}
