// Every coupon with its stock, and the controls that pause and edit one.
/** @import { Coupon } from "../lib/types.js" */
import { byId, h, onPress, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { keyedList } from "../lib/list.js";
import { complain } from "../lib/messages.js";
import { keepRefreshing, PAGE_INFO, paged } from "../lib/pages.js";
import { load } from "../lib/session.js";
import { COUPON_FIELDS, COUPON_STATUS_NAMES, stock, ticket } from "../parts/coupon.js";
import { editDialog, offerCreating, updateCoupon } from "./coupon-forms.js";

/** @typedef {Coupon & {listed: boolean, usedCount: number}} ManagedCoupon */

const REFRESH_MS = 3000;
const COUPONS = `query($after: String) {
  coupons(after: $after) { nodes { ${COUPON_FIELDS} listed usedCount } ${PAGE_INFO} }
}`;

/** @param {string} token */
export async function showCoupons(token) {
  const read = async (/** @type {string | null} */ after) =>
    (await load(COUPONS, { after }, token)).coupons;
  const refresh = paged(byId("older-coupons"), read, keyedList(byId("coupons"), couponRow));
  const openEdit = editDialog(token, refresh);

  /** @param {ManagedCoupon} coupon @returns {import("../lib/list.js").Row<ManagedCoupon>} */
  function couponRow(coupon) {
    const badge = h("span");
    const facts = h("span", { class: "muted" });
    const left = stock();
    const pause = h("button", { type: "button", class: "small" });
    const edit = h("button", { type: "button", class: "small" }, "Edit");
    const row = ticket(
      coupon,
      h("p", { class: "row" }, badge, h("code", {}, coupon.code), facts),
      h("div", { class: "row apart" }, left.element, h("p", { class: "row changes" }, pause, edit)),
    );
    onPress(edit, () => openEdit(coupon));
    onPress(pause, () =>
      updateCoupon(coupon.id, { paused: coupon.status !== "PAUSED" }, token).then(
        refresh,
        complain,
      ),
    );
    return {
      element: row.element,
      update(latest) {
        coupon = latest;
        row.update(coupon);
        left.update(coupon);
        badge.className = `badge ${coupon.status.toLowerCase()}`;
        setText(badge, COUPON_STATUS_NAMES[coupon.status]);
        setText(facts, `${count(coupon.usedCount)} redeemed${coupon.listed ? "" : ", unlisted"}`);
        setText(pause, coupon.status === "PAUSED" ? "Resume" : "Pause");
        pause.hidden = coupon.status === "EXPIRED";
      },
    };
  }

  offerCreating(token, refresh);
  await refresh();
  keepRefreshing(REFRESH_MS, refresh);
}
