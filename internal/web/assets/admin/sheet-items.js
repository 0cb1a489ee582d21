// Reads a site's items from the text of a spreadsheet.
/** @import { ItemInput } from "#schema" */
import { namesIn } from "../lib/fields.js";
import { rowsOf } from "./sheet.js";

/** @typedef {{line: number, key: string, values?: Record<string, string | number>}} Fault The key is its message's. */

/** In the order of the columns of a sheet that has no header. The likeliest heading comes first. */
const HEADINGS = {
  key: ["key", "slug", "sku", "id", "键", "编号"],
  title: ["title", "headline", "name", "标题", "名称"],
  link: ["link", "url", "permalink", "链接", "网址"],
  body: ["body", "text", "description", "正文", "描述"],
  groups: ["groups", "group", "tags", "category", "分组", "标签"],
};
const ROUNDED_NUMBER = /^\d([.,]\d+)?E\+\d+$/;

/** Returns the position of each part that a header names. @param {string[]} cells */
function columnsNamed(cells) {
  const headings = cells.map((cell) => cell.normalize("NFKC").toLowerCase());
  const found = Object.entries(HEADINGS).flatMap(([part, names]) => {
    const name = names.find((each) => headings.includes(each));
    return name ? [/** @type {const} */ ([part, headings.indexOf(name)])] : [];
  });
  return new Map(found);
}

/**
 * A column that the sheet lacks is left out of the items, so that it keeps its value on the board.
 * @param {string} text @returns {{items: ItemInput[], lines: number[], faults: Fault[]}}
 */
export function readItems(text) {
  const rows = rowsOf(text);
  const first = rows[0]?.cells ?? [];
  const named = columnsNamed(first);
  const hasHeader = named.size > 1;
  if (hasHeader && !(named.has("key") && named.has("title"))) {
    return { items: [], lines: [], faults: [{ line: rows[0].line, key: "items.badHeader" }] };
  }
  const inOrder = Object.keys(HEADINGS).slice(0, first.length);
  const columns = hasHeader ? named : new Map(inOrder.map((part, position) => [part, position]));
  const body = rows.slice(hasHeader ? 1 : 0);
  /** @type {Fault[]} */
  const faults = [];
  /** @type {Map<string, number>} */
  const linesByKey = new Map();

  const items = body.map(({ line, cells, hasBadQuotes }) => {
    const cellOf = (/** @type {string} */ part) =>
      columns.has(part) ? (cells[Number(columns.get(part))] ?? "") : undefined;
    const [key = "", title = "", link, body, groups] = Object.keys(HEADINGS).map(cellOf);
    const other = linesByKey.get(key);
    const fault =
      (hasBadQuotes && "sheet.quotes") ||
      (cells.slice(first.length).some(Boolean) && "sheet.wide") ||
      (!(key && title) && "items.incomplete") ||
      (ROUNDED_NUMBER.test(key) && "sheet.rounded") ||
      (other && "items.repeat");
    if (fault) faults.push({ line, key: fault, values: { value: key, other: String(other) } });
    linesByKey.set(key, other ?? line);
    const names = groups === undefined ? undefined : namesIn(groups.replace(/[|;]/g, ","));
    return { key, title, link, body, groups: names };
  });
  return { items, lines: body.map(({ line }) => line), faults };
}
