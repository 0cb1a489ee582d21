// What the ballot, the scoreboard and the console all say about a poll.
/** @import { Poll } from "#graphql" */
import { h, setContent, setText } from "../lib/dom.js";
import { timeUntil } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { language, locale, phrase, t } from "../lib/language.js";

const TICK_MS = 250;
const MAX_NAMED_IN_TIE = 3;

const means = new Intl.NumberFormat(locale, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

export const POLL = gql(`fragment Poll on Poll {
  id question status opensAt closesAt finalizedAt maxChoices ballotsPerVoter
  allowGuests allowChange eligibleCount listed resultsVisibility ballotCount winners { id }
  options { id label imageUrl canWin votes weight percent }
  kind seats secret weighted majorityOf minVoters voterCount castWeight eligibleWeight ballotsDigest mean
  majority { numerator denominator orEqual } quorum { numerator denominator orEqual }
  outcome { verdict tied { id } }
}`);

/** @param {HTMLElement} badge @param {Pick<Poll, "status" | "finalizedAt">} poll */
export function showStatus(badge, poll) {
  badge.className = `badge ${poll.status.toLowerCase()}`;
  setText(badge, poll.finalizedAt ? t("poll.FINAL") : t(`poll.${poll.status}`));
}

/**
 * Returns a function to call with each value of a poll. The server alone says when it has closed.
 * @param {(left: string, event: "Opens" | "Closes") => void} show Gets "" if nothing is due.
 * @returns {(poll: Poll) => void}
 */
export function countdown(show) {
  /** @type {Poll | undefined} */
  let shown;
  function tick() {
    if (shown?.status === "SCHEDULED") show(timeUntil(shown.opensAt), "Opens");
    else
      show(shown?.status === "OPEN" && shown.closesAt ? timeUntil(shown.closesAt) : "", "Closes");
  }
  setInterval(tick, TICK_MS);
  return (poll) => {
    shown = poll;
    tick();
  };
}

/** @param {string} id The element that reads "Closes in 4:07". */
export function countdownIn(id) {
  return countdown((left, event) => setText(id, left && t(`poll.in${event}`, { left })));
}

/** @param {Poll} poll */
export function resultsAreHidden(poll) {
  return poll.options[0].votes === null;
}

/** Whether nobody at all sees its counts yet. @param {Poll} poll */
export function isSealed(poll) {
  return poll.secret && poll.status !== "CLOSED";
}

/** @param {Poll} poll */
export function whyHidden(poll) {
  if (!resultsAreHidden(poll)) return "";
  return poll.resultsVisibility === "HIDDEN" ? t("poll.hidden") : t("poll.hiddenUntilClose");
}

/** @param {Poll} poll */
export function winnersOf({ options, winners }) {
  return options.filter((option) => winners?.some(({ id }) => id === option.id));
}

/** Only for a plain question or a rating. showOutcome is for a poll of any kind. @param {HTMLElement} element @param {Poll} poll */
export function showVerdict(element, poll) {
  setContent(element, ...plainVerdictOf(poll));
}

/** @param {Poll} poll */
export function plainVerdictOf(poll) {
  const labels = winnersOf(poll).map((option) => option.label);
  if (poll.status === "CLOSED" && poll.ballotCount === 0) return [t("poll.noBallots")];
  if (poll.mean !== null) {
    return [t("poll.mean", { mean: means.format(poll.mean), most: poll.options.length })];
  }
  if (labels.length === 0) return poll.winners ? [t("poll.noWinner")] : [];
  if (labels.length === 1) return phrase("poll.winner", { label: labels[0] });
  if (labels.length > MAX_NAMED_IN_TIE) return [t("poll.wideTie", { count: labels.length })];
  return phrase("poll.tie", { labels: listOf(winnersOf(poll)) });
}

/** Returns "A, B and C", with each label set apart from the others' direction. @param {{label: string}[]} options */
export function listOf(options) {
  const names = new Intl.ListFormat(language)
    .formatToParts(options.map(({ label }) => label))
    .map(({ type, value }) => (type === "element" ? h("bdi", {}, value) : value));
  return h("span", {}, ...names);
}
