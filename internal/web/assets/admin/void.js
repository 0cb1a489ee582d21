// Voids or restores votes, after a preview of how many.
/** @import { VoteFilter } from "#schema" */
/** @import { Fields } from "../lib/fields.js" */
/** @import { Target } from "./vote-filter.js" */

import { ApiError, hasCode, request, sleep } from "../lib/api.js";
import { byId, enable, setText } from "../lib/dom.js";
import { controlsOf, fieldsOf } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { validate } from "../lib/problems.js";
import { explain } from "../lib/sentences.js";
import { showBesideField } from "./filter.js";
import { LONG_CHANGE_MS, send, staff } from "./staff.js";
import { EVERYWHERE, tally, voteFilter } from "./vote-filter.js";

const TYPING_PAUSE_MS = 300;
// Votes cast in the same millisecond can reach SQL in two commits. The count waits for the second.
const ARCHIVE_PAUSE_MS = 250;
const NEWEST = gql(`query($filter: VoteFilter!) {
  votes(filter: $filter, newestFirst: true, first: 1) { nodes { castAt } }
}`);
const PREVIEW = gql(
  "query($filter: VoteFilter!) { votes(filter: $filter, first: 1) { totalCount } }",
);
const MUTATIONS = {
  void: gql(`mutation($filter: VoteFilter!, $atMost: Int!, $reason: String!) {
    change: votesVoid(filter: $filter, atMost: $atMost, reason: $reason) { count userErrors { code message field } }
  }`),
  restore: gql(`mutation($filter: VoteFilter!, $atMost: Int!, $reason: String!) {
    change: votesRestore(filter: $filter, atMost: $atMost, reason: $reason) { count userErrors { code message field } }
  }`),
};

/** @typedef {{verb: keyof typeof MUTATIONS, filter: VoteFilter, atMost: number}} Change */

/** Carries a change out, and says how many votes it has changed. @param {Change} change */
export async function changeVotes({ verb, filter, atMost }, reason = "") {
  const { change } = await send(MUTATIONS[verb], { filter, atMost, reason }, LONG_CHANGE_MS);
  toast(t(`${verb}.done`, { votes: tally(change.count ?? 0, "pollId" in filter) }));
}

/**
 * Ends a filter at its newest vote, which keeps those that arrive later out of both the count and the
 * change. Ending it by the browser's clock would let later votes in if that clock were ahead.
 * @param {VoteFilter} open
 */
async function countUpToNewest(open) {
  const options = { token: staff.token };
  const [newest] = (await request(NEWEST, { filter: open }, options)).votes.nodes;
  if (!newest) return { filter: open, atMost: 0 };
  const end = Math.min(
    Date.parse(newest.castAt) + 1,
    open.until ? Date.parse(open.until) : Infinity,
  );
  const filter = { ...open, until: new Date(end).toISOString() };
  await sleep(ARCHIVE_PAUSE_MS);
  return { filter, atMost: (await request(PREVIEW, { filter }, options)).votes.totalCount };
}

/**
 * Returns a function that opens the dialog with some fields filled in.
 * @param {Target} target @param {() => void} afterChange
 */
export function voidDialog(target, afterChange) {
  const name = target === EVERYWHERE ? "everywhere" : "void";
  const form = byId(`${name}-form`, HTMLFormElement);
  const [note, submit] = [byId(`${name}-preview`), byId(`${name}-submit`)];
  /** @type {Change | undefined} */
  let previewed;
  let latest = 0;

  async function preview() {
    const mine = ++latest;
    const fields = fieldsOf(form);
    const verb = fields.status === "VOIDED" ? "restore" : "void";
    previewed = undefined;
    enable(submit, false);
    setText(submit, t(`${verb}.verb`));
    if (target === EVERYWHERE && !fields.voterIds)
      return setText(note, t("everywhere.needsVoters"));
    setText(note, t("void.counting"));
    await sleep(TYPING_PAUSE_MS);
    if (mine !== latest) return;
    if (validate(form).length > 0) return setText(note, "");
    try {
      const { filter, atMost } = await countUpToNewest(voteFilter(target, fields, form));
      if (mine !== latest) return;
      previewed = { verb, filter, atMost };
      const votes = tally(atMost, "pollId" in target);
      setText(note, t(`${verb}.preview`, { votes }));
      setText(submit, t(`${verb}.submit`, { votes }));
      enable(submit, atMost > 0);
    } catch (error) {
      if (mine === latest) setText(note, showBesideField(form, error) ? "" : explain(error));
    }
  }

  form.addEventListener("input", ({ target: field }) => {
    if (field !== form.elements.namedItem("reason")) preview();
  });
  const dialog = onSubmit(form, async ({ reason }) => {
    if (!previewed?.atMost)
      throw new ApiError("NO_PREVIEW", "the preview shows no votes to change");
    try {
      await changeVotes(previewed, reason);
      afterChange();
    } catch (error) {
      if (hasCode(error, "CONFLICT", "UNAVAILABLE")) preview();
      throw error;
    }
  });

  return (/** @type {Fields} */ fields) => {
    const values = Object.fromEntries(controlsOf(form).map(({ name }) => [name, fields[name]]));
    if (values.status !== "VOIDED") values.status = "COUNTED";
    const { reason: _, ...filter } = values;
    const namesVotes = Object.values(fields).some(Boolean);
    dialog.open(values, JSON.stringify([target, values]), namesVotes ? filter : {});
    preview();
  };
}
