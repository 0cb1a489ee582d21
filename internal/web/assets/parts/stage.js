// What a ballot or a scoreboard has before it: the poll at /polls/{id}, or whichever poll the show at
// /s/{code} is presenting.
/** @import { Poll } from "../lib/types.js" */
import { t } from "../lib/language.js";
import { watch } from "../lib/live.js";
import { load } from "../lib/session.js";

/**
 * @template {Poll} [Staged=Poll]
 * @typedef {{poll: Staged | null, show?: {code: string, title: string}}} Stage
 */

const [, folder, name] = location.pathname.split("/");
export const inShow = folder === "s";
const variables = { name: decodeURIComponent(name) };

/** @param {"query" | "subscription"} kind @param {string} fields The poll's. @param {string} [more] */
function operation(kind, fields, more = "") {
  const [poll, show] = kind === "query" ? ["poll", "show"] : ["livePoll", "liveShow"];
  return inShow
    ? `${kind}($name: String!) { ${show}(code: $name) { code title current { ${fields} } } ${more} }`
    : `${kind}($name: ID!) { ${poll}(id: $name) { ${fields} } ${more} }`;
}

/** @param {any} data @returns {Stage<any>} */
function stageOf(data) {
  const [found] = Object.values(data);
  return inShow && found ? { show: found, poll: found.current } : { poll: found };
}

/**
 * @param {string} fields The poll's. @param {string} [token]
 * @param {string} [more] Other fields of the query, which the result also has.
 */
export async function readStage(fields, token, more) {
  const data = await load(operation("query", fields, more), variables, token);
  return { ...data, stage: stageOf(data) };
}

/**
 * Shows each new value, also where there is none yet: a draft may open, and a show may be created.
 * @param {string} fields The poll's. @param {(stage: Stage<any>) => void} show
 */
export function watchStage(fields, show) {
  watch(operation("subscription", fields), variables, (data) => show(stageOf(data)));
}

/** The ballot's path. @param {Stage} stage */
export function pathOf({ show }) {
  return `/${folder}/${show ? encodeURIComponent(show.code) : name}`;
}

/** Returns a heading and a sentence for a stage that has no poll. @param {Stage} stage */
export function whyEmpty({ show }) {
  if (show) return [show.title, t("show.waiting")];
  if (inShow) return [t("show.missing"), t("show.missingAdvice")];
  return [t("poll.missing"), t("poll.missingAdvice")];
}
