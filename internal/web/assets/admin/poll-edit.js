// The form that edits a poll.
/** @import { ManagedPoll, VoterList } from "./poll.js" */
/** @import { Option } from "./option-rows.js" */
import { hasCode } from "../lib/api.js";
import { byId, showOnly } from "../lib/dom.js";
import { changesOf, fieldsOf, toLocal } from "../lib/fields.js";
import { agreesTo, editDialog } from "./dialogs.js";
import { electorateValues } from "./electorate.js";
import { withLine } from "./id-field.js";
import { formatIds, parseIds } from "./id-list.js";
import { packOptions, unpackOptions } from "./option-rows.js";
import { inputOf, partsOf } from "./poll-forms.js";
import { sharedList } from "./shared-list.js";
import { update } from "./staff.js";

/** What the first ballot fixes of the options. @param {Option[]} options */
function wordingOf(options) {
  return packOptions(options.map(({ label, canWin }) => ({ label, canWin })));
}

/** The server says whether an edit would reopen the poll, which may have closed this instant. @param {string} id @param {object} input */
async function updateOrAsk(id, input) {
  try {
    await update("Poll", id, input);
  } catch (error) {
    if (!hasCode(error, "VOTING_CLOSED") || !(await agreesTo("pollForm.reopen"))) throw error;
    await update("Poll", id, { ...input, reopen: true });
  }
}

/**
 * Returns a function to call with each value of the poll.
 * @param {string} id @param {() => Promise<unknown>} readVoters Brings the list of voters up to date.
 * @returns {(poll: ManagedPoll, list: VoterList) => void}
 */
export function offerPollEdit(id, readVoters) {
  const form = byId("edit-poll-form", HTMLFormElement);
  const question = /** @type {HTMLInputElement} */ (form.elements.namedItem("question"));
  const { voters, draw: drawParts } = partsOf(form);
  const catchUpOnVoters = sharedList(form, "voterIds", {
    unpack: (text) => parseIds(text).ids,
    pack: formatIds,
    keyOf: String,
    draw,
  });
  const catchUpOnOptions = sharedList(form, "options", {
    unpack: unpackOptions,
    pack: packOptions,
    keyOf: (option) => packOptions([option]),
    draw,
  });
  /** @type {ManagedPoll} */
  let poll;
  /** @type {VoterList} */
  let list;

  const isLocked = () => poll.finalizedAt !== null || poll.ballotCount + poll.voidedCount > 0;

  // What an admin has changed stays as it is, or its refusal would be about a field that is not there.
  function draw() {
    const changes = changesOf(form);
    const hasChanged = (/** @type {string[]} */ ...names) => names.some((name) => name in changes);
    const [locked, final] = [isLocked(), poll.finalizedAt !== null];
    const reworded = wordingOf(unpackOptions(fieldsOf(form).options)) !== wordingOf(poll.options);
    question.readOnly = locked && !hasChanged("question");
    form.classList.toggle("wording-fixed", locked && !reworded);
    showOnly({
      "wording-locked": locked,
      "edited-allowance": !locked || hasChanged("maxChoices", "ballotsPerVoter"),
      "edited-draft": !locked || hasChanged("draft"),
      "edited-electorate": !final || hasChanged("who", "voterIds"),
      "edited-schedule": !final || hasChanged("opensAt", "closesAt"),
    });
    drawParts();
  }

  /** One choice in the form stands for two settings, of which only what differs is sent. */
  function changedElectorate() {
    if (!voters.isChanged()) return {};
    const { allowGuests, voterIds } = voters.input();
    const ifVoterListId = list.voterListId;
    return {
      ...(allowGuests !== poll.allowGuests && { allowGuests }),
      ...((voterIds !== null || ifVoterListId !== null) && { voterIds, ifVoterListId }),
    };
  }

  /** @param {import("../lib/fields.js").Fields} fields @param {import("../lib/forms.js").Submission} submission */
  async function save(fields, { changed }) {
    const input = { ...changed(inputOf(fields)), ...changedElectorate() };
    catchUpOnOptions();
    catchUpOnVoters();
    try {
      await updateOrAsk(id, input);
    } catch (error) {
      if (hasCode(error, "CONFLICT")) await readVoters().then(catchUpOnVoters);
      throw withLine(error, form, "voterIds");
    }
    await readVoters();
  }

  const showValues = editDialog("edit-poll", id, save, draw);
  let drawnLocks = "";
  return (latest, latestList) => {
    [poll, list] = [latest, latestList];
    const { question, maxChoices, ballotsPerVoter, allowChange, listed, resultsVisibility } = poll;
    showValues({
      ...{ question, maxChoices, ballotsPerVoter, allowChange, listed, resultsVisibility },
      ...electorateValues(poll.allowGuests, list.voterIds),
      options: packOptions(poll.options),
      opensAt: toLocal(poll.opensAt),
      closesAt: poll.closesAt && toLocal(poll.closesAt),
      draft: poll.status === "DRAFT",
    });
    const locks = [isLocked(), poll.finalizedAt].join();
    if (locks !== drawnLocks && form.closest("dialog")?.open) draw();
    drawnLocks = locks;
  };
}
