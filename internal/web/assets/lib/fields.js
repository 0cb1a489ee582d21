// Reads and fills a form's fields. A control's default value is what the server last said, so a
// control that differs from its default is one that the user has changed.
import { Refusal } from "./api.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */
/** @typedef {Record<string, string | undefined>} Fields Trimmed; a blank one is left out. */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Values */

/** What the page itself finds wrong with a field. */
export class Mistake extends Refusal {
  /** @param {string} name The field's. @param {string} sentence In the page's language. */
  constructor(name, sentence) {
    super({ code: "INVALID", message: sentence, field: [name] });
  }
}

/** @param {HTMLFormElement} form @returns {Control[]} */
export function controlsOf(form) {
  return [...form.querySelectorAll("input[name], select[name], textarea[name]")].map(
    (control) => /** @type {Control} */ (control),
  );
}

/** @param {Control} control @returns {control is HTMLInputElement & {type: "checkbox" | "radio"}} */
function isTickable(control) {
  return control.type === "checkbox" || control.type === "radio";
}

/** @param {Control} control */
function isChanged(control) {
  if (control instanceof HTMLSelectElement) {
    const options = [...control.options];
    return control.value !== (options.find((each) => each.defaultSelected) ?? options[0])?.value;
  }
  if (isTickable(control)) return control.checked !== control.defaultChecked;
  return control.value !== control.defaultValue;
}

/** @param {HTMLFormElement} form @returns {Fields} */
export function fieldsOf(form) {
  const entries = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** @param {HTMLFormElement} form @returns {Values} What the user has changed, as it stands. */
export function changesOf(form) {
  const changed = controlsOf(form).filter(isChanged);
  const data = new FormData(form);
  return Object.fromEntries(
    changed.map(({ name, type }) => [
      name,
      type === "checkbox" ? data.has(name) : String(data.get(name) ?? ""),
    ]),
  );
}

/**
 * Shows the server's values. It may be called with each new value: what the user has changed stays.
 * @param {HTMLFormElement} form @param {Values} values
 */
export function fill(form, values) {
  const changes = changesOf(form);
  for (const control of controlsOf(form).filter(({ name }) => name in values)) {
    const value = values[control.name] ?? "";
    if (control instanceof HTMLSelectElement) {
      for (const option of control.options) option.defaultSelected = option.value === String(value);
    } else if (isTickable(control)) control.defaultChecked = ticks(control, value);
    else control.defaultValue = String(value);
  }
  enter(form, { ...values, ...changes });
}

/** Sets values as if the user had entered them. @param {HTMLFormElement} form @param {Values} values */
export function enter(form, values) {
  for (const control of controlsOf(form).filter(({ name }) => name in values)) {
    const value = values[control.name] ?? "";
    if (isTickable(control)) control.checked = ticks(control, value);
    // Setting an equal value would move the caret, and wipe a half-typed date.
    else if (control.value !== String(value)) control.value = String(value);
  }
}

/** @param {HTMLInputElement} control @param {string | number | boolean} value */
function ticks(control, value) {
  return control.type === "radio" ? control.value === String(value) : Boolean(value);
}

/**
 * A number field lets 1.000 through as 1, though whoever typed it meant a thousand.
 * @param {Fields} fields @param {string} name
 */
export function toCount(fields, name) {
  if (!/^\d+$/.test(fields[name] ?? "")) {
    throw new Refusal({ code: "INVALID", message: "must be a whole number", field: [name] });
  }
  return Number(fields[name]);
}

/** @param {string} [text] Names between commas, Chinese ones too. */
export function namesIn(text = "") {
  return text.split(/[,，、]/).filter((name) => name.trim());
}

/** @param {string | undefined} local A datetime-local field's value. */
export function toInstant(local) {
  return local && new Date(local).toISOString();
}

/** @param {string} instant */
export function toLocal(instant) {
  const time = new Date(instant);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
