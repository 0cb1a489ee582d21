// The ballots of a voter who has several: each one's choices and state, and which of them to change.
/** @import { OwnBallot, Poll } from "#graphql" */
import { byId, h, setContent, showOnly } from "../lib/dom.js";
import { language, t } from "../lib/language.js";

const labelList = new Intl.ListFormat(language);

/** @param {Poll} poll @param {OwnBallot} ballot */
function choicesOf({ options }, { optionIds }) {
  const chosen = options.filter(({ id }) => optionIds.includes(id));
  return labelList.format(chosen.map(({ label }) => label));
}

/** Returns a function that lists the ballots, if there are several. */
export function ballotList() {
  /** @type {OwnBallot[] | undefined} A voter may have a thousand, and the counts move ten times a second. */
  let drawn;
  /** @param {Poll} poll @param {OwnBallot[]} ballots @param {boolean} shown */
  return (poll, ballots, shown) => {
    showOnly({ "own-ballots": shown && ballots.length > 1 });
    if (ballots === drawn) return;
    drawn = ballots;
    const rows = ballots.map((ballot) => {
      const tone = ballot.status === "COUNTED" ? "good" : "bad";
      const state = h("span", { class: `badge ${tone}` }, t(`ballot.${ballot.status}`));
      return h("li", {}, h("bdi", {}, choicesOf(poll, ballot)), state);
    });
    setContent(byId("ballots"), ...rows);
  };
}

/**
 * Offers the ballots to change, the latest first, and returns the one that is picked. Of those with the
 * same choices, one stands for all.
 * @param {Poll} poll @param {OwnBallot[]} counted
 */
export function pickBallot(poll, counted) {
  const which = byId("which", HTMLSelectElement);
  const byChoices = new Map([...counted].reverse().map((it) => [choicesOf(poll, it), it]));
  const entries = [...byChoices].map(([choices, { id }]) => h("option", { value: id }, choices));
  setContent(which, ...entries);
  showOnly({ "which-field": entries.length > 1 });
  return counted.find(({ id }) => id === which.value);
}
