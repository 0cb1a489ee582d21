// Builds the forms that create and edit a poll, a coupon or a board from its field table.
/** @import { Fields, Values } from "../lib/fields.js" */
/** @import { Submission } from "../lib/forms.js" */
/** @import { Field, FormField } from "./field-table.js" */
import { onPress } from "../lib/action.js";
import { byId } from "../lib/dom.js";
import { changesOf, controlsOf, enter, fieldsOf } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { t } from "../lib/language.js";
import { editDialog } from "./dialogs.js";
import { allFormValuesOf, applies, formValuesOf } from "./field-table.js";
import { sharedList } from "./shared-list.js";

/**
 * @typedef {object} Setup
 * @property {HTMLFormElement} form
 * @property {Record<string, Field>} table
 * @property {() => void} [onFill] Called when the form's values have changed other than by typing.
 */

/** @param {Setup} setup @param {"create" | "edit"} mode */
function drawFields({ form, table }, mode) {
  return Object.entries(table).flatMap(([name, declared]) => {
    const { control } = declared;
    if (!control || declared[mode] === false) return [];
    const look = { ...declared, ...declared[mode] };
    const field = {
      ...look,
      name,
      get label() {
        return look.label ?? t(`setting.${name}`);
      },
    };
    const drawn = control.draw(field, form);
    form.querySelector(`[data-fields=${field.place ?? "rest"}]`)?.append(drawn.element);
    drawn.element.addEventListener("input", () => enter(form, field.sets?.(fieldsOf(form)) ?? {}));
    /** @param {Fields} fields */
    const read = (fields) => (control.read ? control.read(fields, name, form) : fields[name]);
    return [{ ...drawn, field, read, inputName: field.inputName ?? name }];
  });
}

/**
 * Has a button open the form that creates an item.
 * @template Input
 * @param {string} button Its id.
 * @param {Setup & {values?: () => Values, subject?: string}} setup The values replace those that the controls
 *   start with. What is typed is kept for its subject, which by default is the button.
 * @param {(input: Input, submission: Submission) => Promise<unknown>} save
 */
export function offerCreate(button, setup, save) {
  const { form, values, subject = button, onFill } = setup;
  const parts = drawFields(setup, "create");

  function update() {
    const fields = fieldsOf(form);
    for (const part of parts) {
      part.element.hidden = !applies(part.field, fields);
      part.update?.({ fields, locked: false, changed: false });
    }
  }

  form.addEventListener("input", update);
  const dialog = onSubmit(form, (fields, submission) => {
    const applying = parts.filter(({ field }) => applies(field, fields));
    const input = Object.fromEntries(applying.map((part) => [part.inputName, part.read(fields)]));
    return save(/** @type {Input} */ (input), submission);
  });
  onPress(byId(button), () => {
    dialog.open(values?.(), subject);
    // What was typed before a reload must not be sent unseen.
    const changes = changesOf(form);
    const typed = controlsOf(form).filter(({ name }) => name in changes);
    for (const fold of form.querySelectorAll(".fold")) {
      fold.toggleAttribute(
        "open",
        typed.some((control) => fold.contains(control)),
      );
    }
    update();
    onFill?.();
  });
}

/**
 * Has a button open the form that edits an item. Returns a function to call with each value of the item.
 * @template Input
 * @param {string} button Its id. @param {string} id The item's. @param {Setup} setup
 * @param {(input: Input, more: {fields: Fields, mergeLists: () => void}) => Promise<unknown>} save Gets
 *   only what the admin has changed. mergeLists throws if another admin has changed one of those lists.
 * @returns {(item: object) => void}
 */
export function offerEdit(button, id, setup, save) {
  const { form, table, onFill } = setup;
  const parts = drawFields(setup, "edit");
  const mergers = parts.flatMap(({ field: { name, list } }) =>
    list ? [sharedList(form, name, { ...list, draw: refresh })] : [],
  );
  /** @type {Record<string, unknown>} */
  let item = {};
  /** @type {Values} */
  let saved = {};

  /** @param {FormField} field @param {Values} changes */
  function isEdited(field, changes) {
    return Object.keys(formValuesOf(field, field.name, item)).some((name) => name in changes);
  }

  function update() {
    const [fields, changes] = [fieldsOf(form), changesOf(form)];
    for (const part of parts) {
      const { field } = part;
      const [locked, changed] = [field.locked?.(item) ?? false, isEdited(field, changes)];
      // A field that was changed before it locked stays in view, so that its refusal has a place.
      part.element.hidden = !applies(field, fields) || (locked && !changed && !field.showsLocked);
      part.update?.({ fields, locked, changed });
    }
    // The keyboard's focus would be lost with a field that has just been hidden.
    if (document.activeElement?.closest("[hidden]")) {
      controlsOf(form)
        .find((control) => !control.closest("[hidden]"))
        ?.focus();
    }
  }

  function refresh() {
    update();
    onFill?.();
  }

  function mergeLists() {
    for (const merge of mergers) merge();
  }

  /** @param {Fields} fields */
  function saveChanges(fields) {
    const changes = changesOf(form);
    const input = parts.flatMap(({ field, read, inputName }) => {
      const [does, did] = [applies(field, fields), applies(field, saved)];
      const isChanged = does !== did || (does && isEdited(field, changes));
      if (!isChanged || !(field.name in item)) return [];
      const value = (does ? read(fields) : field.otherwise) ?? null;
      return value === item[field.name] ? [] : [[inputName, value]];
    });
    mergeLists();
    return save(Object.fromEntries(input), { fields, mergeLists });
  }

  form.addEventListener("input", update);
  const showValues = editDialog(button, id, saveChanges, refresh);
  return (latest) => {
    item = { ...latest };
    saved = allFormValuesOf(table, item);
    // No control is named locks. It is among the values so that a new lock redraws the form.
    showValues({ ...saved, locks: parts.map(({ field }) => field.locked?.(item)).join() });
  };
}
