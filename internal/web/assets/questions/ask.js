// The form for a question. Its text and its key last through a reload, so it is neither lost nor asked twice.
/** @import { Question } from "#graphql" */
/** @import { Participant } from "./participant.js" */
import { onPress } from "../lib/action.js";
import { newKey } from "../lib/api.js";
import { enable, h, setContent, setText } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { browserMemory } from "../lib/storage.js";
import { whyRefused } from "./participant.js";

const MAX_LENGTH = 300;
const COUNTED_FROM = 240;

/** @param {Participant} participant @param {(question: Question) => void} asked */
export function askForm(participant, asked) {
  const name = `question:${participant.board}:${participant.userId}`;
  /** @type {{text: string, sent?: {title: string, key: string}}} Sent is the last attempt, until one succeeds. */
  let draft = browserMemory.getJSON(name) ?? { text: "" };
  const field = h("textarea", { rows: "2", dir: "auto", "aria-describedby": "ask-hint" });
  const hint = h("span", { id: "ask-hint", class: "muted" });
  const send = h("button", { type: "button", class: "primary" }, t("questions.ask"));
  const problem = h("p", { class: "notice bad", role: "alert" });
  const element = h(
    "div",
    { id: "ask", class: "stack" },
    h("label", {}, t("questions.yours"), field),
    h("p", { class: "send" }, hint, send),
    problem,
  );
  let terms = "";
  const titleOf = () => field.value.replace(/\s+/g, " ").trim();

  function render() {
    const left = MAX_LENGTH - [...titleOf()].length;
    const room = t(left < 0 ? "questions.over" : "questions.left", { count: Math.abs(left) });
    setText(hint, MAX_LENGTH - left < COUNTED_FROM ? terms : room);
    field.setAttribute("aria-invalid", String(left < 0));
    enable(send, left >= 0 && left < MAX_LENGTH);
  }

  /** @param {typeof draft} next */
  function keep(next) {
    draft = next;
    browserMemory.setJSON(name, draft.text || draft.sent ? draft : undefined);
    render();
  }

  field.value = draft.text;
  field.addEventListener("input", () => keep({ ...draft, text: field.value }));
  onPress(send, async (attempt) => {
    const title = titleOf();
    const key = draft.sent?.title === title ? draft.sent.key : newKey();
    keep({ ...draft, sent: { title, key } });
    setContent(problem);
    field.readOnly = true;
    try {
      const question = await participant.ask(title, key, attempt);
      field.value = "";
      keep({ text: "" });
      toast(question.status === "PENDING" ? t("questions.sentForReview") : t("questions.sent"));
      asked(question);
    } catch (error) {
      setContent(problem, ...whyRefused(error));
    }
    field.readOnly = false;
  });

  return {
    element,
    isTyping: () => document.activeElement === field && field.value !== "",
    /** @param {import("./main.js").Board} rules @param {boolean} ended */
    show({ anonymous }, ended) {
      terms = anonymous ? t("questions.anonymous") : t("questions.named");
      element.hidden = ended;
      render();
    },
  };
}
