// The form that creates a poll, and what it shares with the one that edits it.
/** @import { Fields, Values } from "../lib/fields.js" */
import { onPress } from "../lib/action.js";
import { byId, setText } from "../lib/dom.js";
import { fieldsOf, toCount, toInstant } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { t } from "../lib/language.js";
import { ballotPreview } from "./ballot-preview.js";
import { electorate } from "./electorate.js";
import { withLine } from "./id-field.js";
import { optionRows, unpackOptions } from "./option-rows.js";
import { create } from "./staff.js";

/** Sets up what both forms have. Its draw shows what has been filled in. @param {HTMLFormElement} form */
export function partsOf(form) {
  const voters = electorate(form);
  const parts = [optionRows(form), ballotPreview(form), voters.show, draftNote(form)];
  function draw() {
    for (const show of parts) show();
  }
  return { voters, draw };
}

/** Returns a function that warns if a draft has an opening time. @param {HTMLFormElement} form */
function draftNote(form) {
  const note = /** @type {HTMLElement} */ (form.querySelector(".draft-note"));
  function show() {
    const { draft, opensAt } = fieldsOf(form);
    setText(note, draft && opensAt ? t("pollForm.draftWaits") : "");
  }
  form.addEventListener("input", show);
  return show;
}

/** @param {Fields} fields */
export function inputOf(fields) {
  return {
    question: fields.question,
    options: unpackOptions(fields.options),
    opensAt: toInstant(fields.opensAt),
    closesAt: toInstant(fields.closesAt) ?? null,
    maxChoices: toCount(fields, "maxChoices"),
    ballotsPerVoter: toCount(fields, "ballotsPerVoter"),
    resultsVisibility: fields.resultsVisibility,
    allowChange: "allowChange" in fields,
    listed: "listed" in fields,
    draft: "draft" in fields,
  };
}

/**
 * @param {string} button Its id. @param {Values} [values] What the form starts with.
 * @param {(id: string) => unknown} [take] Gets the new poll, instead of the browser going to its page.
 */
export function offerNewPoll(button, values, take) {
  const form = byId("new-poll-form", HTMLFormElement);
  const { voters, draw } = partsOf(form);
  const dialog = onSubmit(form, (fields, submission) =>
    create("Poll", { ...inputOf(fields), ...voters.input() }, submission, take).catch((error) => {
      throw withLine(error, form, "voterIds");
    }),
  );
  onPress(byId(button), () => {
    dialog.open(values, button);
    draw();
  });
}
