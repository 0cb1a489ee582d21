// Turns a spreadsheet's rows into a roll's members, and names each bad row by its line.
/** @import { MemberInput } from "#schema" */
/** @import { SheetRow } from "./sheet.js" */
/** @import { Columns } from "./sheet-columns.js" */
import { MAX_ID_LENGTH } from "./id-list.js";
import { EMAIL } from "./sheet-columns.js";
import { readWeights } from "./sheet-weights.js";

/**
 * @typedef {{header: number, columns: Columns, mark?: import("./sheet-weights.js").Mark}} Layout
 * @typedef {{line: number, kind: string, value?: string, other?: number}} Fault Its message is sheet.KIND.
 * @typedef {MemberInput & {weight?: string}} Member It has only the parts that the sheet has a column for.
 */

export const MAX_MEMBERS = 10_000;

const TOTAL = /^((grand )?totals?|sum|合计|总计):?$/i;
// What Excel has made of a long number, whose digits are then lost.
const ROUNDED = /^\d([.,]\d+)?E\+\d+$/i;
// The bytes were not text, or not in UTF-8 or UTF-16.
const UNREADABLE = /[\ufffd\0]/;

/** The server takes two e-mail addresses that differ only in letter case for one. @param {string} userId */
export function keyOf(userId) {
  return EMAIL.test(userId) ? userId.toLowerCase() : userId;
}

/**
 * @param {SheetRow[]} rows @param {Layout} layout
 * @returns {{members: Member[], lines: number[], skipped: number[], outsiders: string[], faults: Fault[]}}
 *   Lines has each member's. Skipped are the lines of titles and totals, and outsiders the proxies who are no members.
 */
export function readMembers(rows, { header, columns, mark }) {
  const headings = rows[header]?.cells;
  const isMember = (/** @type {SheetRow} */ { cells }, /** @type {number} */ position) =>
    position > header && !isTotal(cells) && cells.join() !== headings?.join();
  const body = rows.filter(isMember);
  const skipped = rows.filter((row, position) => position !== header && !isMember(row, position));
  const width =
    headings?.length ?? body.reduce((least, { cells }) => Math.min(least, cells.length), Infinity);
  const weights = readWeights(
    body.map((row) => cellOf(row, columns.weight)),
    mark,
  );

  /** @type {Fault[]} */
  const faults = [];
  /** @type {Map<string, number>} */
  const firstLines = new Map();
  const members = body.map((row, position) => {
    const { line } = row;
    const [member, reading] = [memberOf(row, columns), weights[position]];
    const other = firstLines.get(keyOf(member.userId));
    if (other === undefined) firstLines.set(keyOf(member.userId), line);
    const kind = faultOfRow(row, width) ?? faultOfId(member.userId) ?? (other && "repeat");
    if (kind) faults.push({ line, kind, value: member.userId, other });
    else if ("weight" in reading) member.weight = reading.weight;
    else if (columns.weight !== undefined) {
      const value = cellOf(row, columns.weight);
      faults.push({ line, kind: value ? reading.fault : "noWeight", value });
    }
    return member;
  });

  const lines = body.map(({ line }) => line);
  const outsiders = resolveProxies(members, (position, kind, value) =>
    faults.push({ line: lines[position], kind, value }),
  );
  if (members.length > MAX_MEMBERS) faults.push({ line: lines[MAX_MEMBERS], kind: "tooMany" });
  faults.sort((a, b) => a.line - b.line);
  const unreadable = rows.find(({ cells }) => cells.some((cell) => UNREADABLE.test(cell)));
  if (unreadable)
    return {
      members: [],
      lines: [],
      skipped: [],
      outsiders: [],
      faults: [{ line: unreadable.line, kind: "unreadable" }],
    };
  return { members, lines, skipped: skipped.map(({ line }) => line), outsiders, faults };
}

/** A company may be called Total, but a sum has no e-mail address. @param {string[]} cells */
function isTotal(cells) {
  return TOTAL.test(cells.find(Boolean) ?? "") && !cells.some((cell) => EMAIL.test(cell));
}

/** @param {SheetRow} row @param {number | undefined} position */
function cellOf({ cells }, position) {
  return cells[position ?? -1] ?? "";
}

/** @param {SheetRow} row @param {Columns} columns @returns {Member} */
function memberOf(row, columns) {
  const [given, surname] = [cellOf(row, columns.name), cellOf(row, columns.surname)];
  const isChinese = /^\p{Script=Han}+$/u.test(surname + given);
  const name = (isChinese ? surname + given : `${given} ${surname}`).replace(/\s+/g, " ").trim();
  const isNamedById =
    columns.userId !== undefined && [columns.name, columns.surname].includes(columns.userId);
  /** @type {Member} */
  const member = { userId: isNamedById ? name : cellOf(row, columns.userId) };
  if ((columns.name ?? columns.surname) !== undefined) member.name = name || null;
  if (columns.proxyId !== undefined) member.proxyId = cellOf(row, columns.proxyId) || null;
  return member;
}

/** @param {SheetRow} row @param {number} width */
function faultOfRow({ cells, hasBadQuotes }, width) {
  if (hasBadQuotes) return "quotes";
  return cells.slice(width).some(Boolean) ? "wide" : undefined;
}

/** @param {string} userId */
function faultOfId(userId) {
  if (!userId) return "noId";
  if (ROUNDED.test(userId)) return "rounded";
  return [...userId].length > MAX_ID_LENGTH || /\p{Cc}/u.test(userId) ? "badId" : undefined;
}

/**
 * A sheet may give a proxy by name, which this replaces with that member's id. Returns the other proxies.
 * @param {Member[]} members @param {(position: number, kind: string, value: string) => void} refuse
 */
function resolveProxies(members, refuse) {
  const ids = new Map(members.map(({ userId }) => [keyOf(userId), userId]));
  /** @type {Map<string, string | null>} Null for a name that several members have. */
  const names = new Map();
  for (const { userId, name } of members) {
    if (name) names.set(name.toLowerCase(), names.has(name.toLowerCase()) ? null : userId);
  }
  /** @type {Set<string>} */
  const outsiders = new Set();
  for (const [position, member] of members.entries()) {
    const typed = member.proxyId;
    if (!typed) continue;
    const found = ids.get(keyOf(typed)) ?? names.get(typed.toLowerCase());
    if (found === undefined) outsiders.add(typed);
    else if (found === null) refuse(position, "whichProxy", typed);
    else if (found === member.userId) refuse(position, "ownProxy", typed);
    else member.proxyId = found;
  }
  return [...outsiders];
}
