// Reads any field that takes a list of users' ids, and names the line of whatever is wrong with it.
import { hasCode, Refusal } from "../lib/api.js";
import { Mistake } from "../lib/fields.js";
import { t } from "../lib/language.js";
import { describe } from "../lib/problems.js";
import { parseIds } from "./id-list.js";

const MAX_IDS = 10_000;

/** @param {HTMLFormElement} form @param {string} name */
function typedIn(form, name) {
  return /** @type {HTMLTextAreaElement} */ (form.elements.namedItem(name)).value;
}

/**
 * Returns at least one id, or throws a Mistake.
 * @param {HTMLFormElement} form @param {string} name
 * @param {string} [text] The field's trimmed text when it was submitted, if that may be some time ago.
 */
export function idsIn(form, name, text) {
  const typed = typedIn(form, name);
  // Blank lines at the top count towards a line's number.
  const { ids, fault } = parseIds(text === undefined || text === typed.trim() ? typed : text);
  if (fault) throw new Mistake(name, t(`ids.${fault.kind}`, fault));
  if (ids.length === 0) throw new Mistake(name, t("invalid.blank"));
  if (ids.length > MAX_IDS) {
    throw new Mistake(name, t("ids.tooMany", { count: ids.length, limit: MAX_IDS }));
  }
  return ids;
}

/**
 * Adds the line to the server's refusal of one of the ids. Any other error is returned as it is.
 * @param {unknown} error @param {HTMLFormElement} form @param {string} name
 * @param {number} [position] The id's place in the list, if the refusal's path does not give it.
 */
export function withLine(error, form, name, position) {
  if (!(error instanceof Refusal) || error instanceof Mistake) return error;
  if (position === undefined && error.field.at(-2) !== name) return error;
  if (position !== undefined && !error.field.includes(name) && !hasCode(error, "BANNED"))
    return error;
  const line = parseIds(typedIn(form, name)).lines[position ?? Number(error.field.at(-1))];
  return new Mistake(name, t("ids.line", { line, problem: describe(error) }));
}
