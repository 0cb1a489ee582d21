// Reads weights as people write them: 1.5 or 1,5, and 1,250.5 or 1.250,5 or 1 250,5.

/** @typedef {"." | ","} Mark The decimal mark. */
/** @typedef {{weight: string} | {fault: "notNumber" | "ambiguous" | "zero" | "decimals"}} Reading */

const MAX_DECIMALS = 4;
/** @type {Mark[]} */
const MARKS = [".", ","];
const NUMBERS = {
  ".": /^(?=\.?\d)(\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+)(?:\.(\d+))?$/,
  ",": /^(?=,?\d)(\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?$/,
};

/** Returns the number as the API writes it, if it is one with this mark. @param {string} text @param {Mark} mark */
function decimalOf(text, mark) {
  const [found, whole, fraction = ""] = text.match(NUMBERS[mark]) ?? [];
  return found && `${BigInt(whole.replace(/\D/g, ""))}.${fraction}`.replace(/\.?0*$/, "");
}

/**
 * Reads a column of weights. 1,250 alone could be either of two numbers, so it is read with the
 * decimal mark that the column's other cells have, and is a fault if they do not tell.
 * @param {string[]} cells @param {Mark} [mark] @returns {Reading[]}
 */
export function readWeights(cells, mark) {
  const arePercentages = cells.every((cell) => !cell || /[%％]$/.test(cell));
  const texts = cells.map((cell) =>
    (arePercentages ? cell.slice(0, -1) : cell).normalize("NFKC").trim(),
  );
  const numbers = texts.filter((text) => MARKS.some((each) => decimalOf(text, each)));
  const fitting = MARKS.filter((each) => numbers.every((text) => decimalOf(text, each)));
  const marks = mark ? [mark] : fitting.length > 0 ? fitting : MARKS;
  return texts.map((text) => {
    const [weight, other] = new Set(marks.flatMap((each) => decimalOf(text, each) || []));
    if (!weight) return { fault: "notNumber" };
    if (other) return { fault: "ambiguous" };
    if (weight === "0") return { fault: "zero" };
    return weight.split(".")[1]?.length > MAX_DECIMALS ? { fault: "decimals" } : { weight };
  });
}

/** Adds in whole ten-thousandths, which a number holds exactly. @param {string[]} weights */
export function sumOf(weights) {
  const unit = 10 ** MAX_DECIMALS;
  return weights.reduce((sum, weight) => sum + Math.round(Number(weight) * unit), 0) / unit;
}
