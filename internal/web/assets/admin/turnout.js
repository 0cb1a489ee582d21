// How many have voted in a poll, as the console words it.
/** @import { Poll } from "#graphql" */
import { t } from "../lib/language.js";
import * as outcome from "../parts/outcome.js";

/** @param {Poll} poll */
export function totalOf({ ballotCount, voterCount }) {
  const ballots = t("count.ballots", { count: ballotCount });
  return t("results.total", { ballots, count: voterCount });
}

/** Returns "" for a poll with no roll and no list. @param {Poll} poll */
export function turnoutOf(poll) {
  if (!poll.eligibleCount) return "";
  if (outcome.hasWeights(poll)) return outcome.turnoutOf(poll);
  const percent = outcome.turnoutShareOf(poll);
  return t("results.turnout", { voted: poll.voterCount, listed: poll.eligibleCount, percent });
}
