// How many have voted in a poll, as the console words it.
import { share } from "../lib/format.js";
import { t } from "../lib/language.js";

/** @typedef {Pick<import("#schema").Poll, "ballotCount" | "voterCount" | "eligibleCount">} Counts */

/** @param {Counts} poll */
export function totalOf({ ballotCount, voterCount }) {
  const ballots = t("count.ballots", { count: ballotCount });
  return t("results.total", { ballots, count: voterCount });
}

/** Returns "" for a poll with no list of voters. @param {Counts} poll */
export function turnoutOf({ voterCount, eligibleCount }) {
  if (!eligibleCount) return "";
  const percent = share((100 * voterCount) / eligibleCount);
  return t("results.turnout", { voted: voterCount, listed: eligibleCount, percent });
}
