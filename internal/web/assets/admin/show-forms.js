// The forms that create and edit a show.
import { onPress } from "../lib/action.js";
import { hasCode } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { onSubmit } from "../lib/forms.js";
import { editDialog } from "./dialogs.js";
import { orderRows, packOrder, unpackOrder } from "./order-rows.js";
import { sharedList } from "./shared-list.js";
import { create, update } from "./staff.js";

/** @param {import("../lib/fields.js").Fields} fields */
function editableOf({ title = "", pollIds }) {
  return { title, pollIds: unpackOrder(pollIds).map(({ id }) => id) };
}

export function offerNewShow() {
  const form = byId("new-show-form", HTMLFormElement);
  const showOrder = orderRows(form);
  const dialog = onSubmit(form, (fields, submission) =>
    create("Show", { ...editableOf(fields), code: fields.code }, submission),
  );
  onPress(byId("new-show"), () => {
    dialog.open();
    showOrder();
  });
}

/**
 * Returns a function to call with each value of the show.
 * @param {string} id @param {() => Promise<unknown>} readShow Brings the show up to date.
 * @returns {(show: import("#graphql").ManagedShow) => void}
 */
export function offerShowEdit(id, readShow) {
  const form = byId("edit-show-form", HTMLFormElement);
  const draw = orderRows(form);
  const keyOf = (/** @type {{id: string}} */ poll) => poll.id;
  const mergeOthersChanges = sharedList(form, "pollIds", {
    unpack: unpackOrder,
    pack: packOrder,
    keyOf,
    draw,
  });
  /** @type {string[]} */
  let ifPollIds = [];

  /** @param {import("../lib/fields.js").Fields} fields @param {import("../lib/forms.js").Submission} submission */
  async function save(fields, { changed }) {
    mergeOthersChanges();
    const input = changed(editableOf(fields));
    try {
      await update("Show", id, input.pollIds ? { ...input, ifPollIds } : input);
    } catch (error) {
      if (hasCode(error, "CONFLICT")) await readShow().then(mergeOthersChanges);
      throw error;
    }
  }

  const showValues = editDialog("edit-show", id, save, draw);
  return ({ title, polls }) => {
    ifPollIds = polls?.map(keyOf) ?? [];
    showValues({ title, pollIds: packOrder(polls ?? []) });
  };
}
