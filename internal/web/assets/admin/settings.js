// Names a setting and words its value, for a poll's or coupon's page and for the audit log alike.
import { byId, h } from "../lib/dom.js";
import { count, price } from "../lib/format.js";
import { hasMessage, t } from "../lib/language.js";
import { timeLimit } from "../parts/coupon.js";
import { instant, linkTo } from "./records.js";

const MAX_UNFOLDED_ITEMS = 8;
const TIME_NAME = /At$|^(from|until)$/;

/** Stands for a draft's opening time, which does not open it. */
export const BY_HAND = "by hand";

/** @type {Record<string, (value: any) => Node | string>} For values whose type does not say enough. */
const WORDINGS = {
  opensAt: (value) => (value === BY_HAND ? t("value.byHand") : instant(value)),
  resultsVisibility: (value) => t(`visibility.${value}`),
  percentOff: (value) => `${Number(value)}%`,
  claimTtlSeconds: timeLimit,
  network: (value) => (["erased", "hidden"].includes(value) ? t(`value.${value}`) : value),
  options: (options) => listOf(options.map(optionOf)),
  pollIds: (ids) => t("shows.polls", { count: ids.length }),
  // The audit log keeps only the length and a hash of a long list.
  voterIds: (ids) => (Array.isArray(ids) ? listOf(ids) : t("value.items", { count: ids.count })),
  requiresPoll: ({ id, question }) => linkTo("poll", id, question),
  unlocks: (coupons) =>
    listOf(coupons.map((/** @type {any} */ c) => linkTo("coupon", c.id, c.name))),
  userId: (id) => linkTo("user", id, id),
  poster: (id) => linkTo("person", id, id),
  link: (href) => h("a", { href, rel: "noopener nofollow ugc" }, href),
};

/**
 * Returns the entries of a dl element. A setting that has no message goes by its name in the API.
 * @param {Record<string, unknown>} values By their names in the API; an undefined one is left out.
 */
function settingsOf(values) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => {
    const label = hasMessage(`setting.${name}`) ? t(`setting.${name}`) : name;
    return h("div", {}, h("dt", {}, label), h("dd", {}, h("bdi", {}, worded(name, value))));
  });
}

/** @type {Map<string, string>} What each dl element was last drawn from. */
const drawn = new Map();

/**
 * Fills a dl element. It is drawn only when a setting changes, so that a vote folds no list up.
 * @template {object} Subject
 * @param {string} id @param {Subject} subject @param {readonly (keyof Subject)[]} names
 */
export function showSettings(id, subject, names) {
  const values = Object.fromEntries(names.map((name) => [name, subject[name]]));
  if (drawn.get(id) !== JSON.stringify(values)) byId(id).replaceChildren(...settingsOf(values));
  drawn.set(id, JSON.stringify(values));
}

/** Returns settings in a line, to go under a row's sentence. @param {Record<string, unknown>} values */
export function settingsLine(values) {
  const entries = settingsOf(values);
  return entries.length > 0 ? h("dl", { class: "settings-line" }, ...entries) : "";
}

/** @param {string} name @param {any} value */
function worded(name, value) {
  if (name === "reason" && value === "") return t("value.erased");
  if (name === "voterIds" && value?.length === 0) return t("value.nobody");
  if (value === null || value.length === 0) return t("value.none");
  if (Object.hasOwn(WORDINGS, name)) return WORDINGS[name](value);
  if (TIME_NAME.test(name)) return instant(value);
  if (typeof value === "boolean") return value ? t("value.yes") : t("value.no");
  if (typeof value === "number") return count(value);
  if (Array.isArray(value)) return listOf(value);
  if (value.currency) return price(value);
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** @param {import("./option-rows.js").Option} option */
function optionOf({ label, imageUrl, canWin }) {
  const notes = [
    imageUrl && h("a", { href: imageUrl, rel: "noopener" }, t("value.picture")),
    canWin === false && t("value.cannotWin"),
  ];
  const noted = notes.flatMap((note) => (note ? [" (", note, ")"] : []));
  return h("span", {}, h("bdi", {}, label), ...noted);
}

/** @param {(Node | string)[]} items */
function listOf(items) {
  const list = h("ul", { class: "items" }, ...items.map((item) => h("li", { dir: "auto" }, item)));
  if (items.length <= MAX_UNFOLDED_ITEMS) return list;
  return h("details", {}, h("summary", {}, t("value.items", { count: items.length })), list);
}
