// A paged list with a form that filters it.
/** @import { Fields } from "../lib/fields.js" */
/** @import { Listing, Page } from "../lib/pages.js" */
import { ApiError, hasCode, Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { controlsOf, enter, fieldsOf, Mistake } from "../lib/fields.js";
import { pagedList } from "../lib/pages.js";
import { controlAtFault, describe, showProblem, validate } from "../lib/problems.js";

/** Wraps a list that has no further pages. @template Item @param {Item[]} nodes @returns {Page<Item>} */
export function onlyPage(nodes) {
  return { nodes, pageInfo: { hasNextPage: false, endCursor: null } };
}

/**
 * pagedList keeps its search text in the browser's history. The form's fields are passed to it as that
 * text, in JSON, so that Back restores them too.
 * @template {{id: string}} Item
 * @param {HTMLFormElement} form
 * @param {(fields: Fields, after: string | null) => Promise<Page<Item>>} read
 * @param {Omit<Listing<Item>, "read" | "search">} listing
 */
export function filteredList(form, read, listing) {
  const initial = JSON.stringify(fieldsOf(form));
  const search = h("input");
  /** @returns {Fields} */
  const applied = () => JSON.parse(search.value || initial);

  function apply() {
    if (validate(form).length > 0) return;
    const fields = JSON.stringify(fieldsOf(form));
    search.value = fields === initial ? "" : fields;
    search.dispatchEvent(new Event("input"));
  }

  /** @param {string | null} after @param {string} [fields] */
  async function readPage(after, fields = initial) {
    try {
      return await read(JSON.parse(fields), after);
    } catch (error) {
      if (!showBesideField(form, error)) throw error;
      return onlyPage([]);
    }
  }

  const list = pagedList({ ...listing, search, read: readPage });
  const restored = applied();
  enter(form, Object.fromEntries(controlsOf(form).map(({ name }) => [name, restored[name]])));
  form.noValidate = true;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    apply();
  });
  // Part of a name is worth searching for, but part of an address or an id is not.
  for (const control of controlsOf(form)) {
    control.addEventListener(control.type === "search" ? "input" : "change", apply);
  }
  return { ...list, apply, applied };
}

/**
 * Shows a Mistake or a query's BAD_USER_INPUT beside the field that it is about. Returns false if no field fits.
 * @param {HTMLFormElement} form @param {unknown} error
 */
export function showBesideField(form, error) {
  const refusal = error instanceof Mistake ? error : refusalIn(error);
  const control = controlAtFault(form, refusal);
  if (control) showProblem(control, describe(refusal));
  return Boolean(control);
}

/** A query has no userErrors, so only the message's first word names the argument. @param {unknown} error */
function refusalIn(error) {
  if (!(error instanceof ApiError && hasCode(error, "BAD_USER_INPUT"))) return undefined;
  const { message } = error;
  return new Refusal({ code: "INVALID", message, field: message.split(" ")[0].split(".") });
}
