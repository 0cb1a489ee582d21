// The one way to submit a form. It keeps what was typed until it is saved or cancelled.
/** @import { Fields, Values } from "./fields.js" */
import { showBusy, showRepeating } from "./action.js";
import { newKey, Refusal } from "./api.js";
import { setText } from "./dom.js";
import { changesOf, controlsOf, enter, fieldsOf, fill } from "./fields.js";
import { t } from "./language.js";
import { toast } from "./messages.js";
import { clearProblem, controlAtFault, describe, showProblem, validate } from "./problems.js";
import { userId } from "./session.js";
import { tabMemory } from "./storage.js";

/**
 * @typedef {object} Submission
 * @property {import("./action.js").Attempt} attempt
 * @property {string} key An idempotency key, which lasts as long as what was typed.
 * @property {<Input extends object>(input: Input) => Partial<Input>} changed Keeps the entries that
 *   are named like a field that the user has changed.
 */

/** @param {Element} control One that may be in a closed details element. */
function unfold(control) {
  control.closest("details")?.setAttribute("open", "");
}

/**
 * Runs action on submit, one at a time. In a dialog, success closes it. Cancel, a reset button, stops
 * the action's repeats and forgets what was typed; Escape stops them and keeps it.
 * @param {HTMLFormElement} form It needs an id, and an element with role=alert.
 * @param {(fields: Fields, submission: Submission) => Promise<unknown>} action
 * @param {(error: unknown) => (Node | string)[] | undefined} [detail] More to say about a failure.
 */
export function onSubmit(form, action, detail) {
  const dialog = form.closest("dialog");
  const alert = /** @type {Element} */ (form.querySelector("[role=alert]"));
  /** @type {AbortController | undefined} */
  let running;
  let key = newKey();
  let subject = "";
  const draftName = () => `draft:${userId()}:${form.id}:${subject}`;
  const saveDraft = () => tabMemory.setJSON(draftName(), { key, changes: changesOf(form) });

  function stop() {
    running?.abort();
    running = undefined;
    showBusy(form, false);
    setText(alert, "");
  }

  function clear() {
    stop();
    controlsOf(form).forEach(clearProblem);
    key = newKey();
  }

  /** @param {unknown} error */
  function showFailure(error) {
    // An earlier attempt used this key with other values. The message says so, and the next try needs a new key.
    if (error instanceof Refusal && error.field.includes("idempotencyKey")) key = newKey();
    const path = error instanceof Refusal ? error.field : [];
    for (const control of controlsOf(form)) if (path.includes(control.name)) unfold(control);
    const control = controlAtFault(form, error);
    if (control) showProblem(control, describe(error));
    control?.focus();
    alert.replaceChildren(control ? "" : describe(error), ...(detail?.(error) ?? []));
  }

  async function submit() {
    const mine = new AbortController();
    const [changes, draft] = [changesOf(form), draftName()];
    const onRepeat = () =>
      dialog ? setText(alert, t("action.trying")) : showRepeating(mine, true);
    /** @type {Submission["changed"]} */
    const changed = (input) =>
      /** @type {any} */ (Object.fromEntries(Object.entries(input).filter(([n]) => n in changes)));
    running = mine;
    showBusy(form, true);
    try {
      await action(fieldsOf(form), { attempt: { signal: mine.signal, onRepeat }, key, changed });
      if (running !== mine) toast(t("form.tooLate"));
      else if (dialog) form.reset();
      else {
        fill(form, changes);
        clear();
      }
      if (!dialog?.open) tabMemory.set(draft, undefined);
    } catch (error) {
      if (running !== mine) toast(`${t("form.closed")} ${describe(error)}`);
      else {
        stop();
        showFailure(error);
      }
    }
    showRepeating(mine, false);
  }

  form.noValidate = true;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (running) return;
    setText(alert, "");
    // A hidden control does not apply, and its user could not correct it.
    const faulty = validate(form).find((control) => !control.closest("[hidden]"));
    if (!faulty) return submit();
    unfold(faulty);
    faulty.focus();
  });
  form.addEventListener("input", ({ target }) => {
    clearProblem(/** @type {Element} */ (target));
    saveDraft();
  });
  form.addEventListener("reset", () => {
    clear();
    tabMemory.set(draftName(), undefined);
    dialog?.close();
  });
  dialog?.addEventListener("cancel", stop);

  return {
    /**
     * Shows the form with the server's values, under what this user last typed for that subject.
     * @param {Values} [values] @param {string} [id] The subject: what is being edited.
     * @param {Values} [named] Values that the opening button supplies. They override what was typed before.
     */
    open(values = {}, id = "", named = {}) {
      subject = id;
      const draft = tabMemory.getJSON(draftName());
      form.reset();
      fill(form, values);
      if (draft) {
        key = draft.key;
        enter(form, { ...draft.changes, ...named });
        saveDraft();
      }
      dialog?.showModal();
    },
  };
}
