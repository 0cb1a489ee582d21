// Fails if a page's script or style names something that the oldest supported browsers lack, by MDN's
// data. Newer syntax needs no check, since bundle.go has esbuild rewrite it for the same browsers.
//
// Where a page works as well without the thing, say why in a comment above its line, beginning
// with "Newer browsers only:".
/** @import { Identifier } from "@mdn/browser-compat-data" */
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const OLDEST = /** @type {const} */ ([
  ["chrome", 103],
  ["safari", 15.4],
]);
const EXCUSE = "Newer browsers only:";
const OWN_FUNCTION = /(?<=function )\w+|(?<=const )\w+(?= = (async )?\()/g;
const COMMENT = /\/\*.*?\*\/|(?<=^|\s)\/\/[^\n]*/gs;

/** @type {import("@mdn/browser-compat-data").CompatData} */
const { api, css, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const assets = process.argv[2] ?? join(import.meta.dirname, "assets");

/** @param {Identifier} feature */
function works({ __compat }) {
  return OLDEST.every(([browser, oldest]) =>
    [__compat?.support[browser] ?? []].flat().some((support) => {
      const since = Number.parseFloat(String(support.version_added).replace("≤", ""));
      return since <= oldest && !support.flags && !support.prefix && !support.alternative_name;
    }),
  );
}

/** @param {Identifier} group */
function featuresOf(group) {
  const names = Object.keys(group).filter((name) => name !== "__compat");
  return names.map((name) => /** @type {const} */ ([name, group[name]]));
}

/** @type {Map<string, boolean>} Whether each name works. One that several things share works if any does. */
const names = new Map();
/** @param {string} name @param {Identifier} feature */
const note = (name, feature) => names.set(name, names.get(name) || works(feature));

for (const [owner, feature] of featuresOf({ ...api, ...javascript.builtins })) {
  note(owner, feature);
  for (const [name, member] of works(feature) ? featuresOf(feature) : []) {
    const isStatic = name.endsWith("_static") || owner in javascript.builtins;
    if (isStatic) note(`${owner}.${name.replace("_static", "")}`, member);
    note(`.${name}`, member);
    if (owner === "Window") note(name, member);
  }
}
for (const [name, feature] of featuresOf(css.properties)) {
  note(`${name}:`, feature);
  for (const [value, part] of featuresOf(feature)) note(`${name}: ${value}`, part);
}
for (const [name, feature] of featuresOf(css.selectors)) note(`:${name}`, feature);
for (const [name, feature] of featuresOf(css["at-rules"])) note(`@${name}`, feature);
for (const [name, feature] of featuresOf(css.types).flatMap((it) => [it, ...featuresOf(it[1])])) {
  note(`${name}()`, feature);
}
note("content: /", css.properties.content.alt_text);
note("dvh", css.types.length.viewport_percentage_units_dynamic);
note("(?<=", javascript.regular_expressions.lookbehind_assertion);
note("(?<!", javascript.regular_expressions.lookbehind_assertion);

/** Returns what a line of a script names, selectors in its strings too. @param {string} line */
function namedInScript(line) {
  const code = line.replace(/"[^"]*"/g, "");
  const statics = code.match(/\b[A-Z]\w+\.\w+/g) ?? [];
  const others = code.match(/\.\w+|\b[A-Z]\w+(?=[.(])|\b\w+(?=\()|\(\?<[=!]/g) ?? [];
  return [...statics, ...others, ...(line.match(/:[a-z][\w-]+/g) ?? [])];
}

/** @param {string} line */
function namedInStyle(line) {
  const [, property, value] = line.match(/^\s*([a-z-]+):( .*|$)/) ?? [];
  const functions = (line.match(/(?<![\w:-])[\w-]+\(/g) ?? []).map((name) => `${name})`);
  if (!property) return [...functions, ...(line.match(/[:@][\w-]+/g) ?? [])];
  const words = [value.trim().replace(";", "").replace(" ", "_"), ...value.split(/[\s,;]+/)];
  const units = value.match(/(?<=\d)[a-z]+/g) ?? [];
  return [`${property}:`, ...functions, ...units, ...words.map((word) => `${property}: ${word}`)];
}

const sources = readdirSync(assets, { recursive: true, encoding: "utf8" })
  .filter((file) => /\.(js|css)$/.test(file))
  .map((file) => ({ file, text: readFileSync(join(assets, file), "utf8") }));
// A function of the pages' own may have the name of a browser's.
for (const { text } of sources) {
  for (const own of text.match(OWN_FUNCTION) ?? []) names.set(own, true).set(`.${own}`, true);
}

for (const { file, text } of sources) {
  const written = text.split("\n");
  const lines = text.replace(COMMENT, (comment) => comment.replace(/.+/g, "")).split("\n");
  for (const [i, line] of lines.entries()) {
    if (written[i - 1]?.includes(EXCUSE)) continue;
    for (const name of new Set(file.endsWith(".js") ? namedInScript(line) : namedInStyle(line))) {
      if (names.get(name) !== false) continue;
      console.error(`${file}:${i + 1}: ${name} is not in both Safari 15.4 and Chromium 103`);
      process.exitCode = 1;
    }
  }
}
