// Fails if a language lacks a message or a placeholder that English has, or if a page names a
// message that is in none of its sections.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {string | Record<string, string>} Message A text, or one for each plural form. */
/** @typedef {Record<string, Record<string, Message>>} Sections */

const USES = /\b(?:t|phrase)\(\s*"([^"]+)"|\bdata-t(?:-[\w-]+)?="([^"]+)"/g;
const SOURCE = /^(?:assets|templates)\/(?<page>[a-z]+).*\.(?:js|html)$/;
const web = process.argv[2] ?? import.meta.dirname;
/** @type {string[]} */
const faults = [];

/** @type {Record<string, Sections>} Each language's files as one, by its tag. */
const languages = {};
for (const file of readdirSync(join(web, "languages"))) {
  const [tag] = file.split(".");
  languages[tag] = {
    ...languages[tag],
    ...JSON.parse(readFileSync(join(web, "languages", file), "utf8")),
  };
}

/** @param {Message} message */
function placeholdersOf(message) {
  const text = typeof message === "string" ? message : message.other;
  return text ? [...new Set(text.match(/\{\w+\}/g))].sort().join(" ") : undefined;
}

const english = languages.en;
for (const [tag, sections] of Object.entries(languages)) {
  for (const section of Object.keys({ ...english, ...sections })) {
    const [wanted = {}, given = {}] = [english[section], sections[section]];
    for (const key of Object.keys({ ...wanted, ...given })) {
      const where = `${tag}, ${section}: ${key}`;
      if (!(key in wanted)) faults.push(`${where} is not in English`);
      else if (!given[key]) faults.push(`${where} is missing`);
      else if (placeholdersOf(given[key]) !== placeholdersOf(wanted[key])) {
        faults.push(`${where} must have the placeholders "${placeholdersOf(wanted[key])}"`);
      }
    }
  }
}

for (const file of readdirSync(web, { recursive: true, encoding: "utf8" })) {
  const page = file.match(SOURCE)?.groups?.page;
  if (!page || file.includes("third_party")) continue;
  const known = {
    ...english.common,
    ...english.coupons,
    ...english.forms,
    ...english.outcome,
    ...english[page],
  };
  for (const [, called, marked] of readFileSync(join(web, file), "utf8").matchAll(USES)) {
    if (!((called ?? marked) in known)) faults.push(`${file}: ${called ?? marked} has no message`);
  }
}

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
