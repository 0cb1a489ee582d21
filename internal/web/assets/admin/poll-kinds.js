// The first choice in a poll's form: a question, a rating, a motion or an election. To the API, a
// question and an election are both a CHOICE, and differ only in their seats.
/** @import { Values } from "../lib/fields.js" */
/** @import { Control, Field } from "./field-table.js" */
import { h } from "../lib/dom.js";
import { Mistake, toCount } from "../lib/fields.js";
import { t } from "../lib/language.js";
import { count } from "./controls.js";
import { packOptions, unpackOptions } from "./option-rows.js";

const KINDS = { question: "CHOICE", rating: "RATING", motion: "MOTION", election: "CHOICE" };

/** @type {Record<string, string[]>} */
const USUAL_OPTIONS = {
  rating: ["1", "2", "3", "4", "5"],
  motion: [t("motion.for"), t("motion.against"), t("motion.abstain")],
};

/** Returns a test of a form's values, for a field's `when`. @param {(keyof typeof KINDS)[]} purposes */
export function isFor(...purposes) {
  return (/** @type {Values} */ form) => purposes.some((purpose) => purpose === form.purpose);
}

/** @param {string} kind @param {{seats?: number}} poll */
function purposeOf(kind, { seats = 1 }) {
  if (kind !== "CHOICE") return kind.toLowerCase();
  return seats > 1 ? "election" : "question";
}

/** @param {string[]} labels */
const packLabels = (labels) => packOptions(labels.map((label) => ({ label })));

/** The server would blame too many seats on maxChoices, which follows them and is folded away. @type {Control} */
export const seatCount = {
  ...count(200, 1),
  read(fields, name) {
    const seats = toCount(fields, name);
    if (seats > unpackOptions(fields.options).length) throw new Mistake(name, t("invalid.seats"));
    return seats;
  },
};

/** Its radio buttons are named purpose. @type {Field} */
export const pollKind = {
  control: {
    draw() {
      const cards = Object.keys(KINDS).map((value) => {
        const input = h("input", { name: "purpose", type: "radio", value });
        input.defaultChecked = value === "question";
        const words = [
          h("strong", {}, t(`kind.${value}`)),
          h("small", {}, t(`kind.${value}.hint`)),
        ];
        return h("label", { class: "check" }, input, h("span", {}, words[0], " ", words[1]));
      });
      const legend = h("legend", {}, t("pollForm.kind"));
      return { element: h("fieldset", { class: "kinds" }, legend, ...cards) };
    },
    read: ({ purpose }) => KINDS[/** @type {keyof typeof KINDS} */ (purpose)],
    fill: (kind, _, poll) => ({ purpose: purposeOf(kind, poll) }),
  },
  // Options that the admin has written are never replaced.
  sets({ purpose = "", options, seats }) {
    const isUsual = Object.values(USUAL_OPTIONS)
      .map(packLabels)
      .includes(options ?? "");
    const isFree = isUsual || unpackOptions(options).length === 0;
    return {
      maxChoices: purpose === "election" ? seats : 1,
      ...(isFree && { options: packLabels(USUAL_OPTIONS[purpose] ?? []) }),
    };
  },
  words(kind, poll) {
    const purpose = purposeOf(kind, poll);
    // An election for one seat cannot be told from a question.
    return purpose === "question" ? t("kind.oneWinner") : t(`kind.${purpose}`);
  },
};
