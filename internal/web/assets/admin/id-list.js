// A list of users' ids as text: a column that is typed, or copied from a spreadsheet or a CSV file.

export const MAX_ID_LENGTH = 255;
const SEPARATOR = /[\t,;，；、]/;
const END = String.raw`(${SEPARATOR.source}|\r\n?|\n|$)`;
// A cell, in quotes or bare, and what ends it.
const CELL = new RegExp(
  String.raw`[^\S\t\r\n]*"((?:[^"]|"")*)"[^\S\t\r\n]*${END}|([^\r\n]*?)${END}`,
  "g",
);
const LINE_BREAK = /\r\n?|\n/g;
// Chat programs and spreadsheets put marks of direction and spaces of no width around what is copied.
export const PADDING = /^[\s\p{Cf}]+|[\s\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069]+$/gu;
const VISIBLE = /[^\s\p{Cc}\p{Default_Ignorable_Code_Point}]/u;

/**
 * Returns the ids in their order, without blanks and repeats, or the first line that is not one id.
 * @param {string} text
 * @returns {{ids: string[], lines: number[], repeats: number, fault?: {kind: "columns" | "long", line: number, limit: number}}}
 */
export function parseIds(text) {
  /** @type {Map<string, number>} The line on which each id first is. */
  const found = new Map();
  let [line, repeats, rowHasId] = [1, 0, false];
  for (const cell of text.matchAll(CELL)) {
    const id = (cell[1]?.replaceAll('""', '"') ?? cell[3]).replace(PADDING, "");
    if (VISIBLE.test(id)) {
      const crowded = rowHasId || /[\t\r\n]/.test(id);
      if (crowded || [...id].length > MAX_ID_LENGTH) {
        const kind = crowded ? "columns" : "long";
        return { ids: [], lines: [], repeats: 0, fault: { kind, line, limit: MAX_ID_LENGTH } };
      }
      if (found.has(id)) repeats++;
      else found.set(id, line);
      rowHasId = true;
    }
    rowHasId &&= SEPARATOR.test(cell[2] ?? cell[4]);
    line += cell[0].match(LINE_BREAK)?.length ?? 0;
  }
  return { ids: [...found.keys()], lines: [...found.values()], repeats };
}

/** Returns the text that parseIds reads as these ids. @param {string[]} ids */
export function formatIds(ids) {
  const needsQuotes = (/** @type {string} */ id) => id.includes('"') || SEPARATOR.test(id);
  return ids.map((id) => (needsQuotes(id) ? `"${id.replaceAll('"', '""')}"` : id)).join("\n");
}
