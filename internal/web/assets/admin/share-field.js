// A field for a majority or a quorum: one of the usual shares, or any fraction or percentage.
/** @import { Share } from "#schema" */
/** @import { Field } from "./field-table.js" */
import { h } from "../lib/dom.js";
import { Mistake } from "../lib/fields.js";
import { hasMessage, t } from "../lib/language.js";
import { labelled, selectOf } from "./controls.js";
import { formatShare, parseShare } from "./share.js";

const COMPARISONS = { ">=": t("shareField.atLeast"), ">": t("shareField.moreThan") };

/** Returns a text such as >=2/3, which is a usual share's value in the form. @param {Share} share */
function codeOf({ numerator, denominator, orEqual }) {
  return `${orEqual ? ">=" : ">"}${numerator}/${denominator}`;
}

/** @param {Share} share */
function inWords(share) {
  if (hasMessage(`shareField.${codeOf(share)}`)) return t(`shareField.${codeOf(share)}`);
  return `${COMPARISONS[share.orEqual ? ">=" : ">"]} ${formatShare(share)}`;
}

/** @param {string[]} usual Their codes, or "" for none. The first is the default. @returns {Field} */
export function shareField(usual) {
  const labels = usual.map((code) => [code, code ? t(`shareField.${code}`) : t("value.none")]);
  const choices = { ...Object.fromEntries(labels), other: t("shareField.other") };
  return {
    words: inWords,
    control: {
      draw(field) {
        const { name, label } = field;
        const comparison = selectOf(`${name}Comparison`, COMPARISONS);
        const amount = h("input", { name: `${name}Amount`, placeholder: t("shareField.example") });
        comparison.setAttribute("aria-label", t("shareField.comparisonOf", { name: label }));
        amount.setAttribute("aria-label", t("shareField.amountOf", { name: label }));
        const other = h("div", {}, comparison, amount);
        return {
          element: h("div", {}, labelled(field, selectOf(name, choices)), other),
          update({ fields }) {
            other.hidden = fields[name] !== "other";
          },
        };
      },
      read(fields, name) {
        const choice = fields[name];
        if (!choice) return undefined;
        const isOther = choice === "other";
        const amount = isOther ? fields[`${name}Amount`] : choice.replace(/^>=?/, "");
        const fraction = parseShare(amount ?? "");
        if (!fraction) throw new Mistake(`${name}Amount`, t("shareField.unreadable"));
        const comparison = isOther ? fields[`${name}Comparison`] : choice;
        const orEqual = comparison?.startsWith(">=");
        if (!orEqual && fraction.numerator === fraction.denominator) {
          throw new Mistake(`${name}Amount`, t("shareField.aboveAll"));
        }
        return { ...fraction, orEqual };
      },
      fill(/** @type {Share | null} */ share, name) {
        const code = share ? codeOf(share) : usual[0];
        const other = usual.includes(code) ? null : share;
        return {
          [name]: other ? "other" : code,
          [`${name}Comparison`]: other?.orEqual === false ? ">" : ">=",
          [`${name}Amount`]: other ? formatShare(other) : "",
        };
      },
    },
  };
}
