// A coupon as a ticket, and its stock.
/** @import { Coupon } from "#graphql" */
/** @import { Row } from "../lib/list.js" */
import { h, setContent, setText } from "../lib/dom.js";
import { moment, price } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { locale, phrase, t } from "../lib/language.js";

const MAX_AMOUNT_BESIDE_TERMS = 8;

export const COUPON = gql(`fragment Coupon on Coupon {
  id code name status startsAt endsAt totalCount leftCount percentOff singleUseCodes claimTtlSeconds
  amountOff { amount currency } maxDiscount { amount currency } minSubtotal { amount currency }
}`);

/** @param {Node[]} footer @returns {Row<Coupon>} */
export function ticket(...footer) {
  const stub = h("p", { class: "stub" });
  const name = h("h3", { dir: "auto" });
  const terms = h("p", { class: "muted" });
  const body = h("div", { class: "terms" }, name, terms, ...footer);
  const element = h("li", { class: "ticket" }, stub, body);
  return {
    element,
    update(coupon) {
      const { amountOff, percentOff, minSubtotal, maxDiscount, startsAt, endsAt } = coupon;
      const amount = amountOff ? price(amountOff) : `${Number(percentOff)}%`;
      element.classList.toggle("long", amount.length > MAX_AMOUNT_BESIDE_TERMS);
      setContent(stub, ...phrase("coupon.off", { amount: h("strong", {}, amount) }));
      setText(name, coupon.name);
      const parts = [
        minSubtotal && t("coupon.minimum", { amount: price(minSubtotal) }),
        maxDiscount && t("coupon.cap", { amount: price(maxDiscount) }),
        coupon.status === "SCHEDULED" && t("coupon.from", { time: moment(startsAt) }),
        t("coupon.until", { time: moment(endsAt) }),
        coupon.claimTtlSeconds &&
          t("coupon.timeLimit", { time: timeLimit(coupon.claimTtlSeconds) }),
      ];
      setText(terms, parts.filter(Boolean).join(" "));
    },
  };
}

/** @returns {Row<Coupon>} */
export function stock() {
  const fill = h("span", { class: "fill" });
  const left = h("span");
  return {
    element: h("p", { class: "stock" }, left, h("span", { class: "track" }, fill)),
    update({ leftCount, totalCount }) {
      setText(left, t("coupon.left", { left: leftCount, total: totalCount }));
      fill.style.width = `${(leftCount / totalCount) * 100}%`;
    },
  };
}

/** The units of a claim's time limit, largest first. */
export const SECONDS_IN = { day: 86_400, hour: 3600, minute: 60, second: 1 };

/** Words a time limit in the largest unit that divides it. @param {number} seconds */
export function timeLimit(seconds) {
  const [unit, size] = Object.entries(SECONDS_IN).filter(([, each]) => seconds % each === 0)[0];
  const format = new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay: "long" });
  return format.format(seconds / size);
}
