// One question in the list. Nothing that happens to it changes its height, which would move the rows below.
/** @import { Question } from "#graphql" */
import { onPress } from "../lib/action.js";
import { enable, h, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { whyRefused } from "./participant.js";

/** @typedef {Question & {isGone?: boolean, isOnStage: boolean, isVoted: boolean, isOwn: boolean}} Shown */

/**
 * @param {import("./participant.js").Participant} participant
 * @param {(votes: number | undefined) => void} pressed
 * @returns {import("../lib/list.js").Row<Shown>}
 */
export function questionRow(participant, pressed) {
  const title = h("p", { class: "title", dir: "auto" });
  const state = h("span", { class: "state" });
  const button = h("button", { type: "button", class: "upvote" });
  const element = h("li", { "data-gone": t("questions.gone") }, title, state, button);
  /** @type {Shown} */
  let question;

  onPress(button, async (attempt) => {
    const votes = await participant
      .setVote(question, !question.isVoted, attempt)
      .catch((error) => void toast(...whyRefused(error)));
    pressed(votes);
  });

  return {
    element,
    update(latest) {
      question = latest;
      const { votes, status, isOnStage, isVoted, isOwn, isGone = false } = question;
      const states = [
        isOnStage && t("questions.onStage"),
        status === "DONE" && t("questions.DONE"),
        isOwn && t("questions.mine"),
      ];
      setText(title, question.title);
      setText(state, states.filter(Boolean).join(" · "));
      setText(button, count(votes));
      const label = t("questions.vote", { title: question.title, count: votes });
      button.setAttribute("aria-label", label);
      button.setAttribute("aria-pressed", String(isVoted || isOwn));
      enable(button, status === "OPEN" && !isOwn);
      element.classList.toggle("on-stage", isOnStage);
      element.classList.toggle("answered", status === "DONE");
      element.classList.toggle("taken-down", isGone);
    },
  };
}
