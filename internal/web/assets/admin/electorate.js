// The part of a poll's form that says who may vote: guests, users, or the users on a list.
import { setContent } from "../lib/dom.js";
import { changesOf, fieldsOf } from "../lib/fields.js";
import { phrase, t } from "../lib/language.js";
import { idsIn } from "./id-field.js";
import { formatIds, parseIds } from "./id-list.js";

/** Returns the fields' values for a poll. @param {boolean} allowGuests @param {string[] | null} voterIds */
export function electorateValues(allowGuests, voterIds) {
  const who = voterIds ? "list" : allowGuests ? "guests" : "users";
  return { who, voterIds: formatIds(voterIds ?? []) };
}

/** @param {HTMLFormElement} form */
export function electorate(form) {
  const pasted = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("voterIds"));
  const part = /** @type {HTMLElement} */ (form.querySelector(".voter-list"));
  const summary = /** @type {HTMLElement} */ (part.querySelector("[role=status]"));
  const isListed = () => fieldsOf(form).who === "list";

  function isChanged() {
    const changes = changesOf(form);
    return "who" in changes || (isListed() && "voterIds" in changes);
  }

  function show() {
    const { ids, repeats } = parseIds(pasted.value);
    part.hidden = !isListed();
    if (ids.length === 0) return setContent(summary);
    // The first id is named so that a column's heading, pasted by mistake, is noticed.
    const total = phrase("voters.summary", { count: ids.length, first: ids[0] });
    setContent(summary, ...total, " ", repeats ? t("voters.repeats", { count: repeats }) : "");
  }

  form.addEventListener("input", show);
  return {
    show,
    isChanged,
    input: () => ({
      allowGuests: fieldsOf(form).who === "guests",
      voterIds: isListed() ? idsIn(form, "voterIds") : null,
    }),
  };
}
