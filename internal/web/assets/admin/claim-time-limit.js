// The control for the time in which a claim must be used: a number, and its unit.
/** @import { Fields } from "../lib/fields.js" */
import { h } from "../lib/dom.js";
import { toCount } from "../lib/fields.js";
import { t } from "../lib/language.js";
import { SECONDS_IN } from "../parts/coupon.js";
import { labelled, selectOf } from "./controls.js";

const UNITS = { minute: t("unit.minute"), hour: t("unit.hour"), day: t("unit.day") };

/** @type {import("./field-table.js").Control} */
export const claimTimeLimit = {
  draw(field) {
    const range = { type: "number", min: "1", max: "9999", placeholder: t("value.none") };
    const number = labelled(field, h("input", { name: "claimTtl", ...range }));
    const unit = labelled({ label: t("couponForm.unit") }, selectOf("claimTtlUnit", UNITS));
    const meaning = h("p", { class: "muted wide" }, t("couponForm.timeLimit"));
    return { element: h("div", { class: "pairs wide" }, number, unit, meaning) };
  },
  read: (fields) => fields.claimTtl && toCount(fields, "claimTtl") && claimSecondsOf(fields),
};

/** Returns the form's time limit, or null if it has no valid one. @param {Fields} fields */
export function claimSecondsOf({ claimTtl = "", claimTtlUnit }) {
  const unit = /** @type {keyof typeof UNITS} */ (claimTtlUnit);
  return /^\d{1,9}$/.test(claimTtl) ? Number(claimTtl) * SECONDS_IN[unit] : null;
}
