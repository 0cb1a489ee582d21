// The fields that say who may vote in a poll: guests, users, the users on a list, or a roll's members.
/** @import { Field } from "./field-table.js" */
import { h, setContent } from "../lib/dom.js";
import { phrase, t } from "../lib/language.js";
import { labelled, tickBox } from "./controls.js";
import { idsIn } from "./id-field.js";
import { formatIds, parseIds } from "./id-list.js";
import { listOf } from "./settings.js";

/** Its radio buttons, named who, set allowGuests and decide whether the poll has a list or a roll. @type {Field} */
export const whoMayVote = {
  control: {
    draw() {
      const buttons = ["guests", "users", "list", "roll"].map((value) =>
        tickBox(t(`pollForm.${value}`), { name: "who", type: "radio", value }),
      );
      buttons[0].querySelector("input")?.setAttribute("required", "");
      const legend = h("legend", {}, t("pollForm.who"));
      return { element: h("fieldset", { class: "wide" }, legend, ...buttons) };
    },
    read: ({ who }) => who === "guests",
    fill(allowGuests, _, { voterIds, voterListId }) {
      if (voterListId) return { who: voterIds ? "list" : "roll" };
      return { who: allowGuests ? "guests" : "users" };
    },
  },
};

/** @type {Field} */
export const voterList = {
  label: t("voters.label"),
  hint: t("voters.hint"),
  when: ({ who }) => who === "list",
  list: { unpack: (text) => parseIds(text).ids, pack: formatIds, keyOf: String },
  words: (ids) => (ids.length === 0 ? t("value.nobody") : listOf(ids)),
  control: {
    draw(field) {
      const plain = { autocapitalize: "none", spellcheck: "false" };
      const text = h("textarea", { name: field.name, rows: "5", ...plain });
      const summary = h("p", { class: "muted", role: "status" });
      return {
        element: h("div", { class: "wide" }, labelled(field, text), summary),
        update: () => setContent(summary, ...summaryOf(text.value)),
      };
    },
    read: (_, name, form) => idsIn(form, name),
    fill: (ids, name) => ({ [name]: formatIds(ids ?? []) }),
  },
};

/** It names the first id, so that a column's heading, pasted by mistake, is noticed. @param {string} text */
function summaryOf(text) {
  const { ids, repeats } = parseIds(text);
  if (ids.length === 0) return [];
  const total = phrase("voters.summary", { count: ids.length, first: ids[0] });
  return [...total, " ", repeats ? t("voters.repeats", { count: repeats }) : ""];
}
