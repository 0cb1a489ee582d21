// The elements' messages, in the language of the site's page or else of the browser. It stands in
// for lib/language.js, which takes the whole document for its own.
import { ApiError } from "../lib/api.js";
import translations from "../lib/translations.js";

/** @param {string} tag */
const baseOf = (tag) => tag.toLowerCase().split(/[-_]/)[0];

export function language() {
  const known = Object.keys(translations);
  const preferences = [document.documentElement.lang, ...navigator.languages];
  const matches = preferences.map((tag) => known.find((name) => baseOf(name) === baseOf(tag)));
  return matches.find(Boolean) ?? "en";
}

/** @param {string} key @param {Record<string, string | number>} [values] A value named count chooses the plural form. */
export function t(key, values = {}) {
  const message = translations[language()][key];
  const form = new Intl.PluralRules(language()).select(Number(values.count));
  const text = typeof message === "string" ? message : (message[form] ?? message.other);
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(language()));
}

/** @param {unknown} error */
export function explain(error) {
  const key = `refusal.${error instanceof ApiError && error.code}`;
  return t(key in translations.en ? key : "refusal.other");
}
