// The usual kinds of control for a field table.
/** @import { Fields } from "../lib/fields.js" */
/** @import { Control, FormField } from "./field-table.js" */
import { h, setText } from "../lib/dom.js";
import { toCount, toInstant, toLocal } from "../lib/fields.js";
import { t } from "../lib/language.js";

/** @param {Pick<FormField, "label" | "hint">} field @param {HTMLElement} control */
export function labelled({ label, hint }, control) {
  return h("label", {}, label, ...(hint ? [" ", h("small", {}, hint)] : []), control);
}

/** @param {string} label @param {Record<string, string>} attributes */
export function tickBox(label, attributes) {
  return h("label", { class: "check wide" }, h("input", attributes), h("span", {}, label));
}

/** @param {string} name @param {Record<string, string>} labels Of each value. */
export function selectOf(name, labels) {
  const options = Object.entries(labels).map(([value, label]) => h("option", { value }, label));
  return h("select", { name }, ...options);
}

/** @param {Record<string, string>} attributes @returns {Control["draw"]} */
function inputWith(attributes, className = "") {
  return (field) => {
    const input = h("input", { name: field.name, ...attributes, ...field.attributes });
    input.required = field.required ?? false;
    return {
      element: Object.assign(labelled(field, input), { className }),
      update({ locked, changed }) {
        input.readOnly = locked && !changed;
      },
    };
  };
}

/** A sentence, as wide as the form. @type {Control} */
export const line = { draw: inputWith({ dir: "auto" }, "wide") };

/** @type {Control} */
export const word = { draw: inputWith({}) };

/** A Decimal, or the amount of a Money. The server reads it as it was typed. @type {Control} */
export const decimal = {
  draw: inputWith({ inputmode: "decimal" }),
  fill: (value, name) => ({ [name]: value?.amount ?? (value && Number(value)) }),
};

/** @type {Control} */
export const time = {
  draw: inputWith({ type: "datetime-local" }),
  read: (fields, name) => toInstant(fields[name]),
  fill: (value, name) => ({ [name]: value && toLocal(value) }),
};

/** @type {Control} */
export const checkbox = {
  draw: ({ name, label, attributes }) => ({
    element: tickBox(label, { name, type: "checkbox", ...attributes }),
  }),
  read: (fields, name) => name in fields,
};

/** A whole number from 1 up. @param {number} max @param {number} [start] @returns {Control} */
export function count(max, start) {
  return {
    draw: inputWith({ type: "number", min: "1", max: String(max), value: String(start ?? "") }),
    read: (fields, name) => fields[name] && toCount(fields, name),
  };
}

/** One of an enum's values; the first to begin with. @param {Record<string, string>} labels @returns {Control} */
export function select(labels) {
  return { draw: (field) => ({ element: labelled(field, selectOf(field.name, labels)) }) };
}

/** The control and the words of an enum. @param {string} prefix Of their messages. @param {string[]} values An enum's. */
export function oneOf(prefix, values) {
  const wordsOf = (/** @type {string} */ value) => t(`${prefix}.${value}`);
  const labels = Object.fromEntries(values.map((value) => [value, wordsOf(value)]));
  return { control: select(labels), words: wordsOf };
}

/** A remark on what has been filled in. It has no value. @param {(fields: Fields) => string} textOf @returns {Control} */
export function note(textOf) {
  return {
    draw({ attributes }) {
      const element = h("p", { class: "notice waiting wide", role: "status", ...attributes });
      return { element, update: ({ fields }) => setText(element, textOf(fields)) };
    },
  };
}
