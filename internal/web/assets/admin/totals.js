// The totals of a period: each coupon's redemptions, refunds and discount, and the sum in each currency.
/** @import { ResultOf } from "../lib/operation.js" */
/** @import { Fields } from "../lib/fields.js" */

import { onPress } from "../lib/action.js";
import { serverNow } from "../lib/clock.js";
import { byId, h, setContent, showOnly } from "../lib/dom.js";
import { enter, fieldsOf, fill, toLocal } from "../lib/fields.js";
import { count, price } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { fileRow } from "./downloads.js";
import { filteredList, onlyPage } from "./filter.js";
import { linkTo } from "./records.js";
import { read } from "./staff.js";

/** @typedef {ResultOf<typeof TOTALS>["totals"][number] & {id: string}} Total */
/** @typedef {Omit<Total, "id" | "coupon">} Figures */

const REFRESH_MS = 30_000;
const TOTALS = gql(`query($from: Time!, $until: Time!) {
  totals: redemptionTotals(from: $from, until: $until) {
    coupon { id name } redeemed refunded discount { amount currency }
  }
}`);

export function showTotals() {
  const form = byId("totals-filter", HTMLFormElement);
  showOnly({ "totals-view": true });
  fill(form, monthOf(new Date(serverNow()), 0));
  const list = filteredList(
    form,
    async (fields) => {
      const { totals } = await read(TOTALS, periodOf(fields));
      return onlyPage(totals.map((total) => ({ ...total, id: total.coupon.id })));
    },
    { list: byId("totals"), show: drawTotals, everyMs: REFRESH_MS },
  );
  for (const [id, step] of Object.entries({ "previous-month": -1, "next-month": 1 })) {
    onPress(byId(id), () => {
      enter(form, monthOf(new Date(fieldsOf(form).from ?? serverNow()), step));
      list.apply();
    });
  }
  byId("totals-file").append(fileRow("totals", () => periodOf(list.applied())));
}

/** A calendar month in the reader's time zone. @param {Date} day @param {number} monthsLater */
function monthOf(day, monthsLater) {
  const start = (/** @type {number} */ later) =>
    toLocal(new Date(day.getFullYear(), day.getMonth() + later).toISOString());
  return { from: start(monthsLater), until: start(monthsLater + 1) };
}

/** @param {Fields} fields */
function periodOf({ from, until }) {
  return { from: withOffset(from), until: withOffset(until) };
}

/** Keeps the local offset: the server names the download by the dates that it is sent, and in UTC they may be a day off. */
function withOffset(local = "") {
  const time = new Date(local);
  const minutesAhead = -time.getTimezoneOffset();
  const offset = new Date(Math.abs(minutesAhead) * 60_000).toISOString().slice(11, 16);
  return `${toLocal(time.toISOString())}:00${minutesAhead < 0 ? "-" : "+"}${offset}`;
}

/** @param {Total[]} totals */
function drawTotals(totals) {
  const currencies = [...new Set(totals.map(({ discount }) => discount.currency))].sort();
  setContent(
    byId("totals"),
    ...totals.map((total) => tableRow(linkTo("coupon", total.id, total.coupon.name), total)),
  );
  setContent(
    byId("sums"),
    ...currencies.map((currency) => {
      const sum = sumOf(totals.filter(({ discount }) => discount.currency === currency));
      return tableRow(t("totals.sum", { currency }), sum);
    }),
  );
  showOnly({ "no-totals": totals.length === 0, "totals-table": totals.length > 0 });
}

/** @param {Node | string} name @param {Figures} figures */
function tableRow(name, { redeemed, refunded, discount }) {
  const figures = [count(redeemed), count(refunded), price(discount)];
  const cells = figures.map((text) => h("td", { class: "number" }, text));
  return h("tr", {}, h("td", {}, name), ...cells);
}

/** Adds in the currency's smallest unit, since floating point could lose a cent. @param {Figures[]} totals */
function sumOf(totals) {
  const { amount, currency } = totals[0].discount;
  const decimals = amount.split(".")[1]?.length ?? 0;
  let [redeemed, refunded, units] = [0, 0, 0n];
  for (const total of totals) {
    redeemed += total.redeemed;
    refunded += total.refunded;
    units += BigInt(total.discount.amount.replace(".", ""));
  }
  const digits = String(units < 0 ? -units : units).padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  const sum = `${units < 0 ? "-" : ""}${digits.slice(0, point)}.${digits.slice(point) || 0}`;
  return { redeemed, refunded, discount: { amount: sum, currency } };
}
