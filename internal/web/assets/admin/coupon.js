// One coupon: its settings, its single-use codes, and who has claimed and used it.
/** @import { StockedCoupon } from "./coupon-row.js" */
import { byId, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { keyedList } from "../lib/list.js";
import { showInstead } from "../lib/messages.js";
import { isAdmin } from "../parts/account.js";
import { CLAIM_RECORDS, showClaimsOfCoupon } from "./claims.js";
import { showCodes } from "./codes.js";
import { offerCouponEdit } from "./coupon-forms.js";
import { couponRow, STOCK_FIELDS } from "./coupon-row.js";
import { offerDownloads } from "./downloads.js";
import { linkTo } from "./records.js";
import { showSettings } from "./settings.js";
import { follow, setTitle, staff } from "./staff.js";

const FIELDS = `${STOCK_FIELDS} currency createdAt claimsPerUser allowSelfRedeem termsLocked requiresPoll { id question }`;
const SETTINGS = [
  "code",
  "currency",
  "amountOff",
  "percentOff",
  "minSubtotal",
  "maxDiscount",
  "createdAt",
  "startsAt",
  "endsAt",
  "totalCount",
  "claimsPerUser",
  "claimTtlSeconds",
  "singleUseCodes",
  "requiresPoll",
  "listed",
  "paused",
  "allowSelfRedeem",
];

/** @param {string} id */
export async function showCoupon(id) {
  const showEdit = offerCouponEdit(id);
  const showTicket = keyedList(byId("coupon"), (/** @type {StockedCoupon} */ coupon) =>
    couponRow(coupon, linkTo("history", id, t("audit.history"))),
  );
  let hasCodes = false;
  /** @type {number[]} */
  let counts = [];
  const found = await follow("Coupon", id, FIELDS, (coupon) => {
    setTitle(coupon.name);
    showTicket([coupon]);
    showSettings("coupon-settings", coupon, SETTINGS);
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
