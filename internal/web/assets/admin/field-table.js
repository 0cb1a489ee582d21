// A field table declares each field of a poll, a coupon or a board once, by its name in the API and in the order
// in which it is shown. The forms, the settings list and the audit log all follow from it.
/** @import { Fields, Values } from "../lib/fields.js" */

/**
 * How a field is typed in. controls.js has the usual kinds.
 * @typedef {object} Control
 * @property {(field: FormField, form: HTMLFormElement) => Drawn} draw
 * @property {(fields: Fields, name: string, form: HTMLFormElement) => unknown} [read] Returns the API's
 *   value, or throws a Mistake. By default the value is the text.
 * @property {(value: any, name: string, record: any) => Values} [fill] The reverse of read.
 */

/**
 * @typedef {object} Drawn
 * @property {HTMLElement} element
 * @property {(state: {fields: Fields, locked: boolean, changed: boolean}) => void} [update] Called when
 *   the form opens, and whenever one of its values changes.
 */

/**
 * @typedef {object} Look
 * @property {string} [label] By default the message setting.NAME.
 * @property {string} [hint]
 * @property {Record<string, string>} [attributes] Those of its input element.
 * @property {boolean} [required]
 * @property {string} [place] The data-fields element of the form that takes it; by default "rest".
 */

/**
 * @template [Value=any] The field's value in a query.
 * @template [Item=any] What the table describes, such as a poll.
 * @typedef {object} Rules
 * @property {Control} [control] Without one, the field is in neither form.
 * @property {Look | false} [create] What differs in the form that creates; false leaves the field out.
 * @property {Look | false} [edit] The same, for the form that edits.
 * @property {string} [inputName] Its name in a mutation's input, if that differs.
 * @property {(form: Values) => unknown} [when] Whether it applies, given the other controls' values. If
 *   not, it is in neither the form nor the settings, a create leaves it out, and an edit resets it.
 * @property {Value} [otherwise] What it is reset to; by default null.
 * @property {(form: Fields) => Values} [sets] The values that other controls take when the user changes it.
 * @property {(item: Item) => boolean} [locked] Whether it can no longer change. The form then hides it.
 * @property {boolean} [showsLocked] Keeps it in the form, read-only, instead.
 * @property {ListFormat} [list] Merges another admin's changes into a list before it is saved.
 * @property {false} [setting] Leaves it out of the settings list.
 * @property {(value: NonNullable<Value>, others: Partial<Item>) => Node | string} [words] Its value in the
 *   settings and the log, if its type does not say enough. The log has it as it was sent.
 */

/** @typedef {{unpack: (text: string) => any[], pack: (items: any[]) => string, keyOf: (item: any) => string}} ListFormat */
/** @typedef {Look & Rules} Field */
/** @typedef {Field & {name: string, label: string}} FormField */
/**
 * Its names must be among those that the query selects, except for a note's.
 * @template Item
 * @typedef {{[Name in keyof Item]?: Look & Rules<Item[Name], Item>} & {[note: `${string}Note`]: Field}} Table
 */

/** @param {Field} field @param {string} name @param {Record<string, any>} item @returns {Values} */
export function formValuesOf({ control }, name, item) {
  if (!control || !(name in item)) return {};
  return control.fill?.(item[name], name, item) ?? { [name]: item[name] };
}

/** Returns what a form's controls hold for an item. @param {Record<string, Field>} table @param {object} item @returns {Values} */
export function allFormValuesOf(table, item) {
  const values = Object.entries(table).map(([name, field]) => formValuesOf(field, name, item));
  return Object.assign({}, ...values);
}

/** @param {Field} field @param {Values} values A form's. */
export function applies({ when }, values) {
  return !when || Boolean(when(values));
}
