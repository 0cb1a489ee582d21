// Names a setting and words its value, for an item's page and for the audit log alike.
/** @import { Field } from "./field-table.js" */
import { byId, h } from "../lib/dom.js";
import { count, price } from "../lib/format.js";
import { hasMessage, t } from "../lib/language.js";
import { allFormValuesOf, applies } from "./field-table.js";
import { instant, linkTo } from "./records.js";

const MAX_UNFOLDED_ITEMS = 8;
const TIME_NAME = /At$|^(from|until)$/;

/** @type {Record<string, Field["words"]>} For values that are in no field table. */
const WORDINGS = {
  board: (board) => linkTo("board", board.id ?? board, board.title ?? t("boards.see")),
  boardId: (id) => linkTo("board", id, t("boards.see")),
  status: (status) => t(`status.${status}`),
  network: (value) => (["erased", "hidden"].includes(value) ? t(`value.${value}`) : value),
  pollIds: (ids) => t("shows.polls", { count: ids.length }),
  userId: (id) => linkTo("user", id, id),
  poster: (id) => linkTo("person", id, id),
  link: (href) => h("a", { href, rel: "noopener nofollow ugc" }, href),
};

/**
 * Returns the entries of a dl element. A setting that has no message goes by its name in the API.
 * @param {Record<string, unknown>} values By their names in the API; an undefined one is left out.
 * @param {readonly string[]} names @param {Record<string, Field>} table
 */
function entriesOf(values, names, table) {
  const given = names.filter((name) => values[name] !== undefined);
  return given.map((name) => {
    const label = hasMessage(`setting.${name}`) ? t(`setting.${name}`) : name;
    const words = worded(name, values, table[name]?.words ?? WORDINGS[name]);
    return h("div", {}, h("dt", {}, label), h("dd", {}, h("bdi", {}, words)));
  });
}

/** @type {Map<string, string>} What each dl element was last drawn from. */
const drawn = new Map();

/**
 * Fills a dl element. It is drawn only when a setting changes, so that a vote folds no list up.
 * @param {string} id @param {Record<string, unknown>} item
 * @param {readonly string[] | Record<string, Field>} fields Their names, or a field table.
 */
export function showSettings(id, item, fields) {
  /** @type {Record<string, Field>} */
  const table = Array.isArray(fields)
    ? Object.fromEntries(fields.map((name) => [name, {}]))
    : fields;
  const state = JSON.stringify(Object.keys(table).map((name) => item[name]));
  if (drawn.get(id) === state) return;
  drawn.set(id, state);
  byId(id).replaceChildren(...settingsOf(item, table));
}

/** Returns the dl entries for the fields that apply to an item. @param {Record<string, unknown>} item @param {Record<string, Field>} table */
export function settingsOf(item, table) {
  const inForm = allFormValuesOf(table, item);
  const names = Object.keys(table).filter(
    (name) => table[name].setting !== false && applies(table[name], inForm),
  );
  return entriesOf(item, names, table);
}

/** Returns settings in a line, to go under a row's sentence. @param {Record<string, unknown>} values @param {Record<string, Field>} [table] */
export function settingsLine(values, table = {}) {
  const entries = entriesOf(values, Object.keys(values), table);
  return entries.length > 0 ? h("dl", { class: "settings-line" }, ...entries) : "";
}

/** @param {string} name @param {Record<string, any>} values @param {Field["words"]} words */
function worded(name, values, words) {
  const value = values[name];
  if (name === "reason" && value === "") return t("value.erased");
  if (value === null || value === "") return t("value.none");
  // The audit log keeps only the length and a hash of a long list.
  if (value.count) return t("value.items", { count: value.count });
  if (words) return words(value, values);
  if (TIME_NAME.test(name)) return instant(value);
  if (typeof value === "boolean") return value ? t("value.yes") : t("value.no");
  if (typeof value === "number") return count(value);
  if (Array.isArray(value)) return listOf(value);
  if (value.currency) return price(value);
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** @param {(Node | string)[]} items */
export function listOf(items) {
  if (items.length === 0) return t("value.none");
  const list = h("ul", { class: "items" }, ...items.map((item) => h("li", { dir: "auto" }, item)));
  if (items.length <= MAX_UNFOLDED_ITEMS) return list;
  return h("details", {}, h("summary", {}, t("value.items", { count: items.length })), list);
}
