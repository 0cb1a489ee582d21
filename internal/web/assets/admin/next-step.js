// The one button that takes a show through each poll: present, open, close, reveal, and on to the next.
/** @import { ManagedShow } from "#graphql" */

import { onPress } from "../lib/action.js";
import { byId, enable, setText } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { ignorePresses } from "../lib/list.js";
import { askFirst } from "./dialogs.js";
import { send, update } from "./staff.js";
import { closePoll, OPEN } from "./steering.js";

/** @typedef {{label: string, poll?: {id: string, question: string}, run?: () => Promise<unknown>}} Step */

const PRESENT = gql(
  `mutation($id: ID!, $pollId: ID, $articleId: ID) {
  showPresent(id: $id, pollId: $pollId, articleId: $articleId) { userErrors { code message field } }
}`,
);
const END = gql("mutation($id: ID!) { showEnd(id: $id) { userErrors { code message field } } }");

/** @param {string} id The show's. @param {string | null} pollId @param {string} [articleId] With neither, the audience waits. */
export function present(id, pollId, articleId) {
  return send(PRESENT, { id, pollId, articleId });
}

/** @param {string} id The show's. */
export function askToEnd(id) {
  askFirst("shows.end", () => send(END, { id }));
}

/** It asks first if that would close a poll. @param {ManagedShow} show @returns {Step} */
function lastStepOf({ id, polls }) {
  const closesPolls = polls?.some(({ status }) => status === "OPEN");
  return {
    label: t("step.end"),
    run: async () => (closesPolls ? askToEnd(id) : send(END, { id })),
  };
}

/** @param {ManagedShow} show @returns {Step} */
function nextStepOf(show) {
  const { id, current } = show;
  const polls = show.polls ?? [];
  if (show.ended) return { label: t("step.over") };
  if (!current) {
    // A poll that was presented and left open, such as a talk's rating, waits until the others have had their turn.
    const left = polls.filter(({ status }) => status !== "CLOSED");
    const poll = left.find(({ id }) => !show.openPolls.some((open) => open.id === id)) ?? left[0];
    if (poll) return { label: t("step.present"), poll, run: () => present(id, poll.id) };
    return polls.length > 0 || show.board ? lastStepOf(show) : { label: t("step.empty") };
  }
  if (current.status === "OPEN") {
    return { label: t("step.close"), poll: current, run: () => closePoll(current) };
  }
  if (current.status !== "CLOSED") {
    return { label: t("step.open"), poll: current, run: () => send(OPEN, { id: current.id }) };
  }
  if (current.resultsVisibility === "HIDDEN") {
    // Unlike ALWAYS, this hides the counts again if the poll is reopened.
    const run = () => update("Poll", current.id, { resultsVisibility: "AFTER_CLOSE" });
    return { label: t("step.reveal"), poll: current, run };
  }
  const poll = polls[polls.findIndex((each) => each.id === current.id) + 1];
  if (poll) return { label: t("step.next"), poll, run: () => present(id, poll.id) };
  return lastStepOf(show);
}

/** Returns a function to call with each value of the show. @returns {(show: ManagedShow) => void} */
export function offerNextStep() {
  const button = byId("step");
  /** @type {Step | undefined} */
  let step;
  onPress(button, () => step?.run?.());
  return (show) => {
    const next = nextStepOf(show);
    // A deadline or another admin can change the step just before a press that was meant for the
    // last one. A press meant to close a poll must not reveal its result.
    if (step && (next.label !== step.label || next.poll?.id !== step.poll?.id))
      ignorePresses(button);
    step = next;
    setText(button, step.label);
    setText("step-subject", step.poll?.question ?? "");
    enable(button, Boolean(step.run));
  };
}
