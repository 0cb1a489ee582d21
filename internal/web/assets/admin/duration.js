// The control for a length of time in seconds: a number, and its unit.
/** @import { Fields } from "../lib/fields.js" */
import { h } from "../lib/dom.js";
import { Mistake, toCount } from "../lib/fields.js";
import { t } from "../lib/language.js";
import { SECONDS_IN } from "../parts/coupon.js";
import { labelled, selectOf } from "./controls.js";

/** @typedef {keyof typeof SECONDS_IN} Unit */

const MAX_SECONDS = 2 ** 31 - 1;

/**
 * @param {Unit[]} units The first is chosen to begin with. @param {string} meaning
 * @returns {import("./field-table.js").Control}
 */
export function duration(units, meaning) {
  const labels = Object.fromEntries(units.map((unit) => [unit, t(`unit.${unit}`)]));
  return {
    draw(field) {
      const { name, attributes } = field;
      const range = { type: "number", min: "1", placeholder: t("value.none"), ...attributes };
      const number = labelled(field, h("input", { name, ...range }));
      const unit = labelled({ label: t("couponForm.unit") }, selectOf(`${name}Unit`, labels));
      const note = h("p", { class: "muted wide" }, meaning);
      return { element: h("div", { class: "pairs wide" }, number, unit, note) };
    },
    read(fields, name) {
      if (!fields[name]) return undefined;
      const high = Math.floor(MAX_SECONDS / unitOf(fields, name));
      if (toCount(fields, name) > high) throw new Mistake(name, t("invalid.high", { high }));
      return secondsOf(fields, name);
    },
    fill(seconds, name) {
      const unit = units.find((each) => seconds % SECONDS_IN[each] === 0) ?? units[0];
      return { [name]: seconds && seconds / SECONDS_IN[unit], [`${name}Unit`]: unit };
    },
  };
}

/** @param {Fields} fields @param {string} name */
function unitOf(fields, name) {
  return SECONDS_IN[/** @type {Unit} */ (fields[`${name}Unit`])];
}

/** Returns null if the form has no valid length of time. @param {Fields} fields @param {string} name */
export function secondsOf(fields, name) {
  return /^\d{1,9}$/.test(fields[name] ?? "") ? Number(fields[name]) * unitOf(fields, name) : null;
}
