// The two kinds of dialog that several views have: an edit, and a confirmation.
/** @import { Values } from "../lib/fields.js" */
/** @import { Submission } from "../lib/forms.js" */
import { onPress } from "../lib/action.js";
import { byId, setText } from "../lib/dom.js";
import { fill } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { t } from "../lib/language.js";

/**
 * Has a button open its form. Returns a function to call with each value from the server: in an open
 * form, the fields that this admin has not touched follow what other admins save.
 * @param {string} name The id of the button; its form's is NAME-form.
 * @param {string} id What is edited.
 * @param {Parameters<typeof onSubmit>[1]} save
 * @param {() => void} [onFill]
 * @returns {(values: Values) => void}
 */
export function editDialog(name, id, save, onFill) {
  const form = byId(`${name}-form`, HTMLFormElement);
  const dialog = onSubmit(form, save);
  /** @type {Values} */
  let saved = {};
  onPress(byId(name), () => {
    dialog.open(saved, id);
    onFill?.();
  });
  return (values) => {
    if (JSON.stringify(values) === JSON.stringify(saved)) return;
    saved = values;
    if (!form.closest("dialog")?.open) return;
    fill(form, values);
    onFill?.();
  };
}

/** @type {(submission: Submission) => Promise<unknown>} */
let onConfirm;
const confirmForm = byId("confirm-form", HTMLFormElement);
const confirmation = onSubmit(confirmForm, (_, submission) => onConfirm(submission));

/**
 * Runs action once the user has confirmed it.
 * @param {string} key Its messages are KEY for the button, KEY.question and KEY.warning.
 * @param {typeof onConfirm} action @param {(Node | string)[]} [more] A further warning.
 */
export function askFirst(key, action, more = []) {
  onConfirm = action;
  byId("confirm-more").replaceChildren(...more);
  setText("confirm-title", t(`${key}.question`));
  setText("confirm-warning", t(`${key}.warning`));
  setText("confirm-submit", t(key));
  confirmation.open();
}

/** Asks in the middle of a form's save, and returns the answer. @param {string} key As for askFirst. @returns {Promise<boolean>} */
export function agreesTo(key) {
  return new Promise((resolve) => {
    askFirst(key, async () => resolve(true));
    confirmForm.closest("dialog")?.addEventListener("close", () => resolve(false), { once: true });
  });
}
