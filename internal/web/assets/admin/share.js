// A share as people write it: 3/5, 60% or 62,5 %.

/** @typedef {Pick<import("#schema").Share, "numerator" | "denominator">} Fraction */

const FRACTION = /^(\d{1,4})[/⁄](\d{1,4})$/;
const PERCENTAGE = /^(\d{1,3})(?:[.,](\d{1,2}))?%$/;

/**
 * Returns nothing unless the share is above 0 and at most the whole. A bare number is refused, since
 * it could be a percentage or a number of voters.
 * @param {string} typed @returns {Fraction | undefined}
 */
export function parseShare(typed) {
  // NFKC turns full-width signs into plain ones, and ⅗ into 3⁄5.
  const text = typed
    .normalize("NFKC")
    .trim()
    .replace(/\s*([/⁄%])\s*/g, "$1");
  const [, above, below] = text.match(FRACTION) ?? [];
  const [, whole, decimals = ""] = text.match(PERCENTAGE) ?? [];
  const numerator = Number(above ?? whole + decimals);
  const denominator = Number(below ?? 100 * 10 ** decimals.length);
  return numerator > 0 && numerator <= denominator ? { numerator, denominator } : undefined;
}

/** @param {Fraction} fraction */
export function formatShare({ numerator, denominator }) {
  if (![100, 1000, 10_000].includes(denominator)) return `${numerator}/${denominator}`;
  return `${(100 * numerator) / denominator}%`;
}
