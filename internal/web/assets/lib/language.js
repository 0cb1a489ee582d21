// The page's language and its messages, which the server cuts from that language's file.
import { h } from "./dom.js";
import { browserMemory } from "./storage.js";
import translations from "./translations.js";

const root = document.documentElement;
const PLACEHOLDER = /\{(\w+)\}/;
const TRANSLATED_ATTRIBUTES = ["aria-label", "placeholder", "alt", "data-empty"];

export const languages = Object.keys(translations);

/** @param {string | null | undefined} preference A tag such as zh-CN. */
function closestTo(preference) {
  const tag = preference?.toLowerCase();
  const base = (/** @type {string} */ name) => name.split("-")[0];
  return (
    languages.find((name) => name.toLowerCase() === tag) ??
    languages.find((name) => tag && base(name) === base(tag))
  );
}

const preferences = [
  new URLSearchParams(location.search).get("lang"),
  browserMemory.get("language"),
  ...navigator.languages,
];
export const language = preferences.map(closestTo).find(Boolean) ?? "en";

/** For dates and numbers. It keeps the browser's region, so that en-GB puts the day first. */
export const locale = navigator.languages.find((tag) => closestTo(tag) === language) ?? language;

const numbers = new Intl.NumberFormat(locale);
const plurals = new Intl.PluralRules(language);
const messages = translations[language];

/** @param {string} chosen */
export function switchLanguage(chosen) {
  browserMemory.set("language", chosen);
  const address = new URL(location.href);
  address.searchParams.delete("lang");
  history.replaceState(history.state, "", address);
  location.reload();
}

/** @param {typeof translations} more Those of a script that the page has loaded later. */
export function addMessages(more) {
  Object.assign(messages, more[language]);
}

/** @param {string} key */
export function hasMessage(key) {
  return key in messages;
}

/**
 * Returns a message as text. A value named count chooses the plural form.
 * @param {string} key @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  return piecesOf(key, values, (text) => text).join("");
}

/**
 * Returns a message as nodes, so that a value may be a link. A string is set apart in a bdi element,
 * or a user's right-to-left text could turn the words around it.
 * @param {string} key @param {Record<string, string | number | Node>} values
 */
export function phrase(key, values) {
  return piecesOf(key, values, (text) => h("bdi", {}, text));
}

/**
 * @param {string} key @param {Record<string, string | number | Node>} values
 * @param {(text: string) => string | Node} wrap
 */
function piecesOf(key, values, wrap) {
  if (!hasMessage(key)) reportError(new Error(`there is no message ${key}`));
  const message = messages[key] ?? key;
  const form = plurals.select(Number(values.count));
  const text = typeof message === "string" ? message : (message[form] ?? message.other);
  // Splitting leaves the placeholders' names at the odd positions.
  return text.split(PLACEHOLDER).map((piece, position) => {
    if (position % 2 === 0) return piece;
    const value = values[piece];
    if (typeof value === "number") return numbers.format(value);
    return typeof value === "string" ? wrap(value) : value;
  });
}

/**
 * Fills in a template: data-t names an element's first text, and data-t-alt its alt attribute.
 * @param {ParentNode} within
 */
export function translate(within) {
  for (const element of within.querySelectorAll("[data-t]")) {
    element.prepend(t(element.getAttribute("data-t") ?? ""));
    element.removeAttribute("data-t");
  }
  for (const name of TRANSLATED_ATTRIBUTES) {
    for (const element of within.querySelectorAll(`[data-t-${name}]`)) {
      element.setAttribute(name, t(element.getAttribute(`data-t-${name}`) ?? ""));
      element.removeAttribute(`data-t-${name}`);
    }
  }
}

root.lang = language;
translate(document);
