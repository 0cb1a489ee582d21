// The one button that takes a show through each poll: present, open, close, reveal, and on to the next.
/** @import { ManagedShow } from "#graphql" */

import { onPress } from "../lib/action.js";
import { byId, enable, setText } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { ignorePresses } from "../lib/list.js";
import { send, update } from "./staff.js";
import { closePoll, OPEN } from "./steering.js";

/** @typedef {{label: string, poll?: {id: string, question: string}, run?: () => Promise<unknown>}} Step */

const PRESENT = gql(
  "mutation($id: ID!, $pollId: ID) { showPresent(id: $id, pollId: $pollId) { userErrors { code message field } } }",
);

/** @param {string} id The show's. @param {string | null} pollId Null has the audience wait. */
export function present(id, pollId) {
  return send(PRESENT, { id, pollId });
}

/** @param {ManagedShow} show @returns {Step} */
function nextStepOf(show) {
  const { id, current } = show;
  const polls = show.polls ?? [];
  if (!current) {
    const poll = polls.find(({ status }) => status !== "CLOSED");
    if (poll) return { label: t("step.present"), poll, run: () => present(id, poll.id) };
    return { label: polls.length > 0 ? t("step.over") : t("step.empty") };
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
  return { label: t("step.end"), run: () => present(id, null) };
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
