// Shows the coupon of a form as a shopper will see it, and says what its percentage means.
/** @import { Coupon } from "#graphql" */
/** @import { Fields } from "../lib/fields.js" */
import { byId, setText } from "../lib/dom.js";
import { fieldsOf } from "../lib/fields.js";
import { t } from "../lib/language.js";
import { ticket } from "../parts/coupon.js";
import { secondsOf } from "./duration.js";

/** Returns a function that draws it. @param {HTMLFormElement} form */
export function couponPreview(form) {
  const row = ticket();

  function draw() {
    const fields = fieldsOf(form);
    const coupon = couponOf(fields);
    if (coupon) row.update(coupon);
    byId("coupon-preview").replaceChildren(...(coupon ? [row.element] : []));
    setText("coupon-reach", fields.listed ? t("preview.listed") : t("preview.unlisted"));
  }

  form.addEventListener("input", draw);
  return draw;
}

/** In Chinese a discount is named by what is left to pay: 8折 is 20% off. @param {string} [typed] */
export function meaningOfPercent(typed) {
  const off = Number(decimalIn(typed));
  if (!(off > 0 && off <= 100)) return "";
  return t("preview.percent", { off, paid: 100 - off, tenths: (100 - off) / 10 });
}

/** Takes full-width digits, as the server does. @param {string | undefined} typed */
function decimalIn(typed) {
  return typed?.normalize("NFKC").match(/^\d{0,15}\.?\d{1,6}$/)?.[0];
}

/** Returns nothing until there is enough for a ticket. @param {Fields} fields @returns {Coupon | undefined} */
function couponOf(fields) {
  const { name = "", code = "", startsAt = "", endsAt = "" } = fields;
  const currency = fields.currency?.normalize("NFKC").match(/^[a-z]{3}$/i)?.[0];
  if (!currency || Number.isNaN(Date.parse(endsAt))) return undefined;

  const usual = new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions();
  /** @param {string | undefined} typed */
  function money(typed) {
    const [whole, fraction = ""] = decimalIn(typed)?.split(".") ?? [];
    if (whole === undefined) return null;
    const decimals = fraction.padEnd(usual.maximumFractionDigits ?? 0, "0");
    return { amount: `${whole || 0}.${decimals || 0}`, currency: usual.currency ?? "" };
  }

  const [amountOff, percentOff] = [money(fields.amountOff), decimalIn(fields.percentOff) ?? null];
  if (!amountOff === !percentOff) return undefined;
  const limits = { minSubtotal: money(fields.minSubtotal), maxDiscount: money(fields.maxDiscount) };
  const status = Number.isNaN(Date.parse(startsAt)) ? "ACTIVE" : "SCHEDULED";
  const unshown = { id: "", code, totalCount: 0, leftCount: 0, singleUseCodes: false };
  const terms = { amountOff, percentOff, claimTtlSeconds: secondsOf(fields, "claimTtlSeconds") };
  return { ...unshown, ...limits, ...terms, name, startsAt, endsAt, status };
}
