// What a ballot or a scoreboard has before it: the poll at /polls/{id}, or whichever poll the show at
// /s/{code} is presenting.
/** @import { StagedPoll, StagedShow } from "#graphql" */
/** @import { Captcha } from "#schema" */
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { watch } from "../lib/live.js";
import { load } from "../lib/session.js";
import { POLL } from "./poll.js";

/** @typedef {{poll: StagedPoll | null, show?: StagedShow | null}} Stage */

const STAGED_POLL = gql(
  "fragment StagedPoll on Poll { ...Poll voterListId voidRevision unlocks { id status } }",
  POLL,
);
const STAGED_SHOW = gql(
  `fragment StagedShow on Show {
  id code title ended board { id anonymous } question { id title } current { ...StagedPoll }
}`,
  STAGED_POLL,
);
// The CAPTCHA's settings come with the first query, which saves a phone a round trip.
export const READ_POLL = gql(
  "query($name: ID!) { poll(id: $name) { ...StagedPoll } captcha { provider siteKey } }",
  STAGED_POLL,
);
const READ_SHOW = gql(
  "query($name: String!) { show(code: $name) { ...StagedShow } captcha { provider siteKey } }",
  STAGED_SHOW,
);
export const WATCH_POLL = gql(
  "subscription($name: ID!) { livePoll(id: $name) { ...StagedPoll } }",
  STAGED_POLL,
);
const WATCH_SHOW = gql(
  "subscription($name: String!) { liveShow(code: $name) { ...StagedShow } }",
  STAGED_SHOW,
);

const [, folder, name] = location.pathname.split("/");
export const inShow = folder === "s";
/** Or the poll's id, if not inShow. */
export const showCode = decodeURIComponent(name);
const variables = { name: showCode };

/** @param {StagedShow | null} show @returns {Stage} */
function stageOf(show) {
  return { show, poll: show?.current ?? null };
}

/** @param {string} [token] @returns {Promise<{stage: Stage, captcha: Captcha | null}>} */
export async function readStage(token) {
  if (inShow) {
    const { show, captcha } = await load(READ_SHOW, variables, token);
    return { stage: stageOf(show), captcha };
  }
  const { poll, captcha } = await load(READ_POLL, variables, token);
  return { stage: { poll }, captcha };
}

/**
 * Shows each new value, also where there is none yet: a draft may open, and a show may be created.
 * @param {(stage: Stage) => void} show
 */
export function watchStage(show) {
  if (inShow) watch(WATCH_SHOW, variables, ({ liveShow }) => show(stageOf(liveShow)));
  else watch(WATCH_POLL, variables, ({ livePoll }) => show({ poll: livePoll }));
}

/** The ballot's path. @param {Stage} stage */
export function pathOf({ show }) {
  return `/${folder}/${show ? encodeURIComponent(show.code) : name}`;
}

/** Returns a heading and a sentence for a stage that has no poll. @param {Stage} stage */
export function whyEmpty({ show }) {
  if (show) return [show.title, show.ended ? t("show.ended") : t("show.waiting")];
  if (inShow) return [t("show.missing"), t("show.missingAdvice")];
  return [t("poll.missing"), t("poll.missingAdvice")];
}
