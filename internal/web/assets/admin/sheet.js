// Cuts the text of a spreadsheet, pasted or saved as CSV, into rows that know their lines.
import Papa from "../third_party/papaparse/papaparse.cjs";
import { PADDING } from "./id-list.js";

/** @typedef {{line: number, cells: string[], hasBadQuotes: boolean}} SheetRow */

// A comma comes after the others, since their files also have commas in names and decimals.
const DELIMITERS = ["\t", ";", "|", ",", "，"];
const SAMPLE_ROWS = 50;
// Excel keeps leading zeros with ="007", and an export keeps a formula from running with '=…
const AS_TEXT = /^="(.*)"$|^'([=+\-@].*)$/s;

/** Leaves out blank rows, and Excel's line that names the delimiter. @param {string} text */
export function rowsOf(text) {
  const lines = text
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/^"?sep=."?$/im, "");
  const splitsMostRows = (/** @type {string} */ delimiter) => {
    const sample = cut(lines, delimiter, SAMPLE_ROWS);
    return 2 * sample.filter(({ cells }) => cells.length > 1).length > sample.length;
  };
  return cut(lines, DELIMITERS.find(splitsMostRows) ?? "\t");
}

/** @param {string} text @param {string} delimiter @param {number} [preview] The most rows to read. */
function cut(text, delimiter, preview) {
  /** @type {SheetRow[]} */
  const rows = [];
  let [line, start] = [1, 0];
  Papa.parse(text, {
    delimiter,
    newline: "\n",
    preview,
    step({ data, errors, meta }) {
      const cells = data.map((cell) => cell.replace(PADDING, "").replace(AS_TEXT, "$1$2"));
      if (cells.some(Boolean)) rows.push({ line, cells, hasBadQuotes: errors.length > 0 });
      line += text.slice(start, meta.cursor).split("\n").length - 1;
      start = meta.cursor;
    },
  });
  return rows;
}
