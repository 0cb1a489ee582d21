// The forms that create, copy and edit a poll.
/** @import { PollCreateInput, PollUpdateInput } from "#schema" */
/** @import { Values } from "../lib/fields.js" */
/** @import { EditedPoll } from "./poll-fields.js" */
import { hasCode } from "../lib/api.js";
import { byId, showOnly } from "../lib/dom.js";
import { ballotPreview } from "./ballot-preview.js";
import { agreesTo } from "./dialogs.js";
import { offerCreate, offerEdit } from "./field-forms.js";
import { allFormValuesOf } from "./field-table.js";
import { withLine } from "./id-field.js";
import { POLL_TABLE, rulesAreFixed } from "./poll-fields.js";
import { create, update } from "./staff.js";

/** @param {string} id The form's. */
function setupOf(id) {
  const form = byId(id, HTMLFormElement);
  return { form, table: POLL_TABLE, onFill: ballotPreview(form) };
}

/**
 * @param {string} button Its id. @param {{values?: () => Values, subject?: string}} [start] As for offerCreate.
 * @param {(id: string) => unknown} [take] Gets the new poll, instead of the browser going to its page.
 */
export function offerNewPoll(button, start, take) {
  const setup = { ...setupOf("new-poll-form"), ...start };
  offerCreate(button, setup, (/** @type {PollCreateInput} */ input, submission) =>
    create("Poll", input, submission, take).catch((error) => {
      throw withLine(error, setup.form, "voterIds");
    }),
  );
}

/** Opens the form for a new poll with another's settings, as a draft with no schedule. @param {string} id @param {() => EditedPoll} original */
export function offerPollCopy(id, original) {
  const unscheduled = { opensAt: null, closesAt: null, draft: true };
  const values = () => allFormValuesOf(POLL_TABLE, { ...original(), ...unscheduled });
  offerNewPoll("copy-poll", { values, subject: id });
}

/**
 * Returns a function to call with each value of the poll.
 * @param {string} id @param {() => Promise<unknown>} readVoters Brings the list of voters up to date.
 * @returns {(poll: EditedPoll, voterListId: string | null) => void} The id is that of poll.voterIds.
 */
export function offerPollEdit(id, readVoters) {
  const setup = setupOf("edit-poll-form");
  /** @type {string | null} */
  let ifVoterListId = null;

  /** @param {PollUpdateInput} input @param {{mergeLists: () => void}} more */
  async function save(input, { mergeLists }) {
    try {
      await updateOrAsk(id, "voterIds" in input ? { ...input, ifVoterListId } : input);
    } catch (error) {
      if (hasCode(error, "CONFLICT")) await readVoters().then(mergeLists);
      throw withLine(error, setup.form, "voterIds");
    }
    await readVoters();
  }

  const showInForm = offerEdit("edit-poll", id, setup, save);
  return (poll, voterListId) => {
    ifVoterListId = voterListId;
    showOnly({ "wording-locked": rulesAreFixed(poll) });
    showInForm(poll);
  };
}

/**
 * Only the server can say whether an edit would reopen the poll, which may have closed this instant.
 * @param {string} id @param {PollUpdateInput} input
 */
async function updateOrAsk(id, input) {
  try {
    await update("Poll", id, input);
  } catch (error) {
    if (!hasCode(error, "VOTING_CLOSED") || !(await agreesTo("pollForm.reopen"))) throw error;
    await update("Poll", id, { ...input, reopen: true });
  }
}
