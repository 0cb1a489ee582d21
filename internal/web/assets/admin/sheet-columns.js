// Guesses which row of a spreadsheet is its header, and which column holds what. The form shows the
// guess, and the admin can correct it.
/** @import { SheetRow } from "./sheet.js" */

/** @typedef {"userId" | "name" | "surname" | "weight" | "proxyId"} Part */
/** @typedef {Partial<Record<Part, number>>} Columns The position of each part's column. */

export const EMAIL = /^[^\s@]+@[^\s@]+\.[^\s@]+$/;

const NUMBER = /^[\d.,\s'’]+%?$/;
const MAX_TITLE_ROWS = 10;
/**
 * Headings without their case, spaces and punctuation, the likeliest first. An e-mail address comes
 * before a member's number because a mail merge needs it.
 * @type {Record<Part, RegExp[]>}
 */
const HEADINGS = {
  userId: [
    /^(user|voter|login)id$|^用户(id|名)$/,
    /^(member|members|contact)?e?mail(address|adresse)?$|^(电子)?(邮箱|邮件)(地址)?$/,
    /^(member|membership|shareholder|owner)?(id|no|nr|number)$|^(会员|成员|股东)?(编号|号|id)$|^[工学]号$/,
  ],
  name: [
    /^(full|member|members|shareholder|owner)?name$|^(会员|成员|股东)?(姓名|名称)$|^名字$/,
    /^(first|given|fore)names?$|^名$/,
    /^(member|shareholder|owner)$|^(会员|成员|股东)$/,
  ],
  surname: [/^(last|family|sur)name$|^姓$/],
  weight: [
    /^(numberof|noof|voting|vote)?(weight|shares?|votes|units|holdings?|power|rights)(held)?$|^(表决)?权重$|^(持?股数量?|股份数?|份额|票数|表决权|持股比例)$/,
  ],
  proxyId: [/^(proxy(id|holder|name|e?mail)?|representedby)$|^(代理人?|受托人|被委托人)$/],
};

/** @param {string[]} cells @returns {Columns} */
function columnsNamed(cells) {
  const headings = cells.map((cell) =>
    cell
      .normalize("NFKC")
      .toLowerCase()
      .replace(/\(.*\)|[^\p{L}]/gu, ""),
  );
  const found = Object.entries(HEADINGS).flatMap(([part, patterns]) => {
    const positions = patterns.map((pattern) => headings.findIndex((text) => pattern.test(text)));
    const position = positions.find((each) => each >= 0);
    return position === undefined ? [] : [[part, position]];
  });
  return Object.fromEntries(found);
}

/** @param {string} cell */
function isData(cell) {
  return EMAIL.test(cell) || NUMBER.test(cell);
}

/** Returns the header's position among the rows, or -1. Rows above it are titles. @param {SheetRow[]} rows */
export function findHeader(rows) {
  const top = rows.slice(0, MAX_TITLE_ROWS);
  const known = top.map(({ cells }) =>
    cells.some((cell) => EMAIL.test(cell)) ? 0 : Object.keys(columnsNamed(cells)).length,
  );
  // One known word beside a number is more likely a row such as "Ann, Member, 3".
  const scores = known.map((count, i) => (count === 1 && top[i].cells.some(isData) ? 0 : count));
  const best = Math.max(0, ...scores);
  if (best > 0) return scores.indexOf(best);
  // A header in another language is a row of words above rows that all have an address or a number.
  const hasData = (/** @type {SheetRow} */ { cells }) => cells.some(isData);
  return top.length > 1 && !hasData(top[0]) && top.slice(1).every(hasData) ? 0 : -1;
}

/** @param {SheetRow | undefined} header @param {SheetRow[]} rows Those below it. @returns {Columns} */
export function guessColumns(header, rows) {
  const columns = columnsNamed(header?.cells ?? []);
  const isNamed = Object.keys(columns).length > 0;
  const taken = Object.values(columns);
  /** The columns not yet taken in which most cells pass a test. @param {(cell: string) => unknown} test */
  const mostly = (test) =>
    [...((header ?? rows[0])?.cells.keys() ?? [])].filter(
      (position) =>
        !taken.includes(position) &&
        2 * rows.filter(({ cells }) => test(cells[position] ?? "")).length > rows.length,
    );
  const numbers = mostly((cell) => NUMBER.test(cell));
  const [emails] = mostly((cell) => EMAIL.test(cell));
  if (!isNamed) [columns.name] = mostly((cell) => cell && !isData(cell));
  columns.userId ??= emails ?? columns.name ?? columns.surname ?? numbers[0] ?? 0;
  // Under a heading that is not known, a number may as well be a telephone's or a postcode.
  if (!header && numbers.length === 1 && numbers[0] !== columns.userId) [columns.weight] = numbers;
  return columns;
}
