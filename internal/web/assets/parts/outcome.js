// What a poll has decided, by which rule, and with what turnout. The ballot loads this on demand.
/** @import { Poll } from "#graphql" */
/** @import { Share } from "#schema" */
import { h, setContent } from "../lib/dom.js";
import { count, share } from "../lib/format.js";
import { language, phrase, t } from "../lib/language.js";
import { listOf, plainVerdictOf, winnersOf } from "./poll.js";

const MAX_NAMED = 8;
const MORE_THAN_HALF = { numerator: 1, denominator: 2, orEqual: false };
const NAMED_FRACTIONS = ["1/2", "1/3", "2/3", "1/4", "3/4"];
const TONES = { CARRIED: "good", FAILED: "bad", NO_QUORUM: "bad" };

/** @param {string} weight */
export function formatWeight(weight) {
  return count(Number(weight));
}

/** Whether any member counts for something other than 1. @param {Poll} poll */
export function hasWeights({ eligibleWeight, eligibleCount, castWeight, ballotCount }) {
  if (eligibleWeight === null) return false;
  return Number(eligibleWeight) !== eligibleCount || Number(castWeight) !== ballotCount;
}

/** Shows the verdict of a poll of any kind. @param {HTMLElement} element @param {Poll} poll */
export function showOutcome(element, poll) {
  setContent(element, ...verdictOf(poll));
  for (const tone of ["good", "bad"]) {
    element.classList.toggle(tone, Reflect.get(TONES, poll.outcome?.verdict ?? "") === tone);
  }
}

/** Empty while there is no verdict, or it is hidden. @param {Poll} poll @returns {(string | Node)[]} */
export function verdictOf(poll) {
  const verdict = poll.outcome?.verdict;
  if (verdict === "NO_QUORUM") return [t("outcome.NO_QUORUM")];
  if (verdict && poll.kind === "MOTION") {
    const [yes, no] = poll.options.map(({ weight }) => formatWeight(weight ?? "0"));
    return [t(`outcome.motion.${verdict}`, { yes, no })];
  }
  const hasLeaders = verdict === "WON" || verdict === "TIED";
  return hasLeaders && poll.seats > 1 ? electionOf(poll) : plainVerdictOf(poll);
}

/** @param {Poll} poll */
function electionOf(poll) {
  const elected = winnersOf(poll);
  const tied = poll.options.filter(({ id }) => poll.outcome?.tied.some((it) => it.id === id));
  const left = poll.seats - elected.length;
  const sentences = [];
  if (elected.length > 0) sentences.push(phrase("outcome.elected", { labels: namesOf(elected) }));
  if (tied.length > 0)
    sentences.push(phrase("outcome.tied", { count: left, labels: namesOf(tied) }));
  else if (left > 0) sentences.push([t("outcome.unfilled", { count: left })]);
  return sentences.flatMap((sentence) => [" ", ...sentence]).slice(1);
}

/** @param {Poll["options"]} options */
function namesOf(options) {
  if (options.length <= MAX_NAMED) return listOf(options);
  return h("span", {}, t("outcome.many", { count: options.length }));
}

/** The seats, the majority and the quorum. Empty for a poll that has none. @param {Poll} poll */
export function ruleOf(poll) {
  const sentences = [];
  if (poll.seats > 1) sentences.push(t("rule.seats", { count: poll.seats }));
  if (poll.kind === "MOTION") {
    const needed = shareOf(poll.majority ?? MORE_THAN_HALF);
    sentences.push(t(`rule.${poll.majorityOf}`, { share: needed }));
  }
  const quorum = [];
  if (poll.quorum) quorum.push(t("rule.quorumShare", { share: shareOf(poll.quorum) }));
  if (poll.minVoters) quorum.push(t("rule.quorumVoters", { count: poll.minVoters }));
  if (quorum.length > 0) {
    sentences.push(t("rule.quorum", { needs: new Intl.ListFormat(language).format(quorum) }));
  }
  if (hasWeights(poll)) sentences.push(t("rule.weighted"));
  // A Chinese full stop brings its own space.
  return sentences.join(" ").replaceAll("。 ", "。");
}

/** @param {Share} needed */
function shareOf({ numerator, denominator, orEqual }) {
  let fraction = `${numerator}/${denominator}`;
  if (NAMED_FRACTIONS.includes(fraction)) fraction = t(`share.${fraction}`);
  else if (denominator === 100) fraction = `${numerator}%`;
  return orEqual ? t("share.atLeast", { fraction }) : t("share.moreThan", { fraction });
}

/**
 * The share of the eligible weight that has voted, as text. Empty with no roll and no list.
 * It is rounded down, so that a turnout just short of a quorum does not seem to reach it.
 * @param {Poll} poll
 */
export function turnoutShareOf(poll) {
  if (poll.eligibleWeight === null) return "";
  // A list's voter may cast several ballots, and counts once.
  const voted = poll.ballotsPerVoter > 1 ? poll.voterCount : Number(poll.castWeight);
  // Weights have four decimals. As whole numbers, they divide with no error from rounding.
  const [part, whole] = [voted, Number(poll.eligibleWeight)].map((n) =>
    BigInt(Math.round(n * 1e4)),
  );
  return share(whole ? Number((part * 1000n) / whole) / 10 : 0);
}

/** Empty with no roll and no list. @param {Poll} poll */
export function turnoutOf(poll) {
  const { voterCount: voters, eligibleCount: eligible, castWeight, eligibleWeight } = poll;
  if (eligible === null || eligibleWeight === null) return "";
  const values = { voters, eligible, share: turnoutShareOf(poll) };
  if (!hasWeights(poll)) return t("outcome.turnout", values);
  const [cast, total] = [castWeight, eligibleWeight].map(formatWeight);
  return t("outcome.weightedTurnout", { ...values, cast, total });
}
