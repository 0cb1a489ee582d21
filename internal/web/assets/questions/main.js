// The audience's questions on a phone, in a tab beside the show's polls. ballot/extras.js loads this script.
/** @import { StagedShow } from "#graphql" */
/** @import { Captcha } from "#schema" */
/** @import { Account } from "../lib/session.js" */
import { onPress } from "../lib/action.js";
import { byId, h, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { ignorePresses } from "../lib/list.js";
import { askForm } from "./ask.js";
import { ownQuestions } from "./own.js";
import { Participant } from "./participant.js";
import { ranking } from "./ranking.js";

/** @typedef {NonNullable<StagedShow["board"]>} Board */

/**
 * Adds the tabs to the page, and returns a function to call with each value of the show.
 * @param {Account | undefined} user @param {Captcha | null} captcha
 */
export function addQuestions(user, captcha) {
  const pane = h("div", { id: "questions", class: "stack" });
  const pollTab = h("button", { type: "button" }, t("questions.pollTab"));
  const questionsTab = h("button", { type: "button" }, t("questions.title"));
  byId("polls").before(h("div", { id: "panes", class: "switch" }, pollTab, questionsTab), pane);
  /** @type {ReturnType<typeof openBoard> | undefined} */
  let board;
  /** @type {string | undefined} */
  let phase;

  /** @param {boolean} toQuestions */
  function turn(toQuestions) {
    showOnly({ questions: toQuestions, polls: !toQuestions });
    pollTab.setAttribute("aria-pressed", String(!toQuestions));
    questionsTab.setAttribute("aria-pressed", String(toQuestions));
  }
  onPress(pollTab, () => turn(false));
  onPress(questionsTab, () => {
    turn(true);
    board?.reorder();
  });

  return (/** @type {StagedShow | null | undefined} */ show) => {
    // A reset gives the show another board.
    if (show?.board?.id !== board?.id) {
      board?.close();
      board = show?.board ? openBoard(pane, show.board.id, user, captcha) : undefined;
    }
    showOnly({ panes: board });
    if (!show?.board || !board) {
      phase = undefined;
      return turn(false);
    }
    board.show(show, show.board);
    const { current, ended } = show;
    const isOpen = current?.status === "OPEN";
    pollTab.classList.toggle("calling", isOpen || !byId("open-polls").hidden);
    const latest = [board.id, current?.id, isOpen, ended].join();
    if (latest === phase) return;
    // The tabs have just pushed the ballot down.
    if (!phase) ignorePresses(byId("polls"));
    phase = latest;
    // The phone follows the stage, but never away from a question that is being typed.
    if (board.isTyping() && !ended) return;
    const isAtEarlierPoll = !byId("back").hidden;
    const toQuestions = !current && !ended && !isAtEarlierPoll;
    const arriving = toQuestions ? pane : byId("polls");
    if (arriving.hidden) {
      board.reorder();
      ignorePresses(arriving);
    }
    turn(toQuestions);
  };
}

/** @param {HTMLElement} pane @param {string} id @param {Account | undefined} user @param {Captcha | null} captcha */
function openBoard(pane, id, user, captcha) {
  const participant = new Participant(id, user, captcha);
  const own = ownQuestions(participant);
  const list = ranking(participant, own.take);
  const form = askForm(participant, (question) => {
    own.take([question]);
    list.reorder();
  });
  pane.replaceChildren(form.element, own.element, list.element);
  return {
    id,
    isTyping: form.isTyping,
    reorder: list.reorder,
    /** @param {StagedShow} show @param {Board} rules */
    show({ question, ended }, rules) {
      form.show(rules, ended);
      list.setOnStage(question?.id);
    },
    close() {
      own.stop();
      list.stop();
    },
  };
}
