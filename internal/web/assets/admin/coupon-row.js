// A coupon as the staff see it: its ticket with its code, its stock and the button that pauses it.
/** @import { StockedCoupon } from "#graphql" */
import { onPress } from "../lib/action.js";
import { h, setContent, setText } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { COUPON, stock, ticket } from "../parts/coupon.js";
import { badge } from "./records.js";
import { update } from "./staff.js";

export const STOCKED_COUPON = gql(
  "fragment StockedCoupon on Coupon { ...Coupon listed paused usedCount }",
  COUPON,
);

/**
 * @param {StockedCoupon} coupon @param {HTMLElement} link @param {() => unknown} [afterPause]
 * @returns {import("../lib/list.js").Row<StockedCoupon>}
 */
export function couponRow(coupon, link, afterPause) {
  const standing = h("p", { class: "row" });
  const left = stock();
  const pause = h("button", { type: "button", class: "small changes" });
  const row = ticket(
    standing,
    h("div", { class: "row apart" }, left.element, h("p", { class: "row" }, link, pause)),
  );
  onPress(pause, async () => {
    await update("Coupon", coupon.id, { paused: !coupon.paused });
    await afterPause?.();
  });
  return {
    element: row.element,
    update(latest) {
      coupon = latest;
      const { status, code, usedCount, listed } = coupon;
      row.update(coupon);
      left.update(coupon);
      setContent(
        standing,
        badge(status, t(`coupon.${status}`)),
        coupon.singleUseCodes ? t("setting.singleUseCodes") : h("code", {}, code),
        h("span", { class: "muted" }, t("stocks.redeemed", { count: usedCount })),
        listed ? "" : h("span", { class: "muted" }, t("value.unlisted")),
      );
      setText(pause, coupon.paused ? t("stocks.resume") : t("stocks.pause"));
      pause.hidden = status === "EXPIRED";
    },
  };
}
