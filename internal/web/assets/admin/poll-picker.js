// The control that chooses, among any number of polls, the one in which a new coupon needs a ballot.
import { onPress } from "../lib/action.js";
import { h, setContent } from "../lib/dom.js";
import { enter } from "../lib/fields.js";
import { phrase, t } from "../lib/language.js";
import { labelled } from "./controls.js";
import { pollChoices } from "./poll-choices.js";

/** @type {import("./field-table.js").Control} */
export const pollPicker = {
  draw(_, form) {
    const summary = h("summary");
    const search = h("input", { type: "search" });
    const none = h("button", { type: "button", class: "small" }, t("picker.none"));
    const list = h("ul", { class: "poll-choices", "data-empty": t("polls.empty") });
    const kept = ["requiresPollId", "requiredQuestion"].map((name) =>
      h("input", { name, hidden: "" }),
    );
    const choices = [labelled({ label: t("polls.search") }, search), h("p", {}, none), list];
    const body = h("div", { class: "stack" }, ...kept, ...choices);
    const element = h("details", { class: "poll-picker wide" }, summary, body);

    function pick({ id = "", question = "" } = {}) {
      enter(form, { requiresPollId: id, requiredQuestion: question });
      element.dispatchEvent(new Event("input", { bubbles: true }));
      element.open = false;
      summary.focus();
    }

    const showChoices = pollChoices({ list, search, pageSize: 5, pick });
    onPress(none, () => pick());
    element.addEventListener("toggle", () => element.open && showChoices());
    form.addEventListener("reset", () => element.removeAttribute("open"));
    return {
      element,
      update({ fields: { requiredQuestion: poll = t("picker.none") } }) {
        setContent(summary, ...phrase("picker.summary", { poll }));
      },
    };
  },
  read: ({ requiresPollId }) => requiresPollId,
};
