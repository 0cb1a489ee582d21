// A big button for each option. With one choice a press casts the ballot; with more, it ticks.
/** @import { Poll } from "#graphql" */
import { onPress } from "../lib/action.js";
import { byId, enable, h, setText, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { keyedList } from "../lib/list.js";
import { colourOf, isPlainScale, pictureOf, showPicture, showSign, signOf } from "../parts/bars.js";

const MAX_ROOMY_OPTIONS = 6;
const MAX_STARS = 5;

/**
 * @typedef {object} State
 * @property {boolean} shown
 * @property {boolean} enabled
 * @property {string[]} [sending] The options of the ballot that is on its way.
 * @property {string[]} [earlier] The options of the ballot that is being changed.
 * @property {number} [round] When it changes, a proxy is choosing for the next member.
 */

/**
 * @param {(optionIds: string[], attempt: import("../lib/action.js").Attempt) => Promise<void>} cast
 * @returns {(poll: Poll, state: State) => void}
 */
export function choices(cast) {
  /** @type {Poll} */
  let poll;
  /** @type {State} */
  let state;
  /** @type {string[]} */
  let ticked = [];

  const isSending = (/** @type {{id: string}} */ { id }) => state.sending?.includes(id);

  const showOptions = keyedList(byId("options"), (/** @type {Poll["options"][0]} */ option) => {
    const position = poll.options.indexOf(option);
    const picture = pictureOf(option, position);
    const button = h(
      "button",
      { type: "button", class: `option ${colourOf(position)}` },
      picture,
      h("bdi", {}, option.label),
    );
    onPress(button, (attempt) =>
      poll.maxChoices === 1 ? cast([option.id], attempt) : tick(option.id),
    );
    return {
      element: h("li", {}, button),
      update(latest) {
        showPicture(picture, latest);
        showSign(picture, isPlainScale(poll) ? "★" : signOf(poll, position));
        showOption(button, option.id);
        button.classList.toggle("lit", position <= poll.options.findIndex(isSending));
      },
    };
  });

  /** @param {HTMLElement} button @param {string} id */
  function showOption(button, id) {
    const chosen = (state.sending ?? ticked).includes(id);
    const room = chosen || poll.maxChoices === 1 || tickedBeside(id).length < poll.maxChoices;
    button.classList.toggle("chosen", chosen);
    if (poll.maxChoices > 1) button.setAttribute("aria-pressed", String(chosen));
    else button.removeAttribute("aria-pressed");
    enable(button, state.enabled && !state.sending && room);
  }

  /** Where some option can win, one that cannot, such as "Abstain", is chosen alone. @param {string} id */
  function standsAlone(id) {
    const contenders = poll.options.filter(({ canWin }) => canWin);
    return contenders.length > 0 && !contenders.some((option) => option.id === id);
  }

  /** The ticks that stay if this option is ticked. @param {string} id */
  function tickedBeside(id) {
    return standsAlone(id) ? [] : ticked.filter((other) => !standsAlone(other));
  }

  /** @param {string} id */
  function tick(id) {
    ticked = ticked.includes(id)
      ? ticked.filter((other) => other !== id)
      : [...tickedBeside(id), id];
    render();
  }

  function render() {
    ticked = ticked.filter((id) => state.shown && poll.options.some((option) => option.id === id));
    showOptions(poll.options, true);
    const { length } = poll.options;
    const { classList } = byId("options");
    classList.toggle("roomy", length <= MAX_ROOMY_OPTIONS);
    classList.toggle("scale", isPlainScale(poll));
    classList.toggle("stars", isPlainScale(poll) && length <= MAX_STARS);
    setText("cast", t("ballot.cast", { chosen: ticked.length, most: poll.maxChoices }));
    enable(byId("cast"), state.enabled && !state.sending && ticked.length > 0);
    showOnly({ choices: state.shown, cast: poll.maxChoices > 1 });
  }

  onPress(byId("cast"), (attempt) => cast(ticked, attempt));
  return (latestPoll, latestState) => {
    // An admin may lower the number of choices until the first ballot.
    const isStale = latestPoll.maxChoices < ticked.length;
    const isAnother = String(latestState.earlier) !== String(state?.earlier);
    if (!state?.shown || isStale || isAnother || state.round !== latestState.round)
      ticked = latestState.earlier ?? [];
    poll = latestPoll;
    state = latestState;
    render();
  };
}
