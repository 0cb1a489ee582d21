// A poll's fields. To add one, select it in the fragment, give it a row in the table, and give the
// languages a message named setting.NAME.
/** @import { ManagedPoll } from "#graphql" */
/** @import { Values } from "../lib/fields.js" */
import { h } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { POLL } from "../parts/poll.js";
import { checkbox, count, line, note, oneOf, time } from "./controls.js";
import { voterList, whoMayVote } from "./electorate.js";
import { optionRows } from "./option-rows.js";
import { isFor, pollKind, seatCount } from "./poll-kinds.js";
import { instant, linkTo } from "./records.js";
import { rollPicker } from "./roll-picker.js";
import { listOf } from "./settings.js";
import { shareField } from "./share-field.js";

export const MANAGED_POLL = gql(
  `fragment ManagedPoll on Poll {
    ...Poll createdAt voidedCount voidRevision voterListId unlocks { id name } roll { id name }
  }`,
  POLL,
);

/** @typedef {ReturnType<typeof withInputFields>} EditedPoll */

/**
 * Adds the fields that a mutation takes and the poll itself has in another form.
 * @param {ManagedPoll} poll @param {string[] | null} voterIds They are read apart from it.
 */
export function withInputFields(poll, voterIds) {
  const half = { numerator: 1, denominator: 2, orEqual: false };
  const [draft, rollId] = [poll.status === "DRAFT", poll.roll?.id ?? null];
  return { ...poll, voterIds, draft, rollId, majority: poll.majority ?? half };
}

/** @param {ManagedPoll} poll */
const isFinal = (poll) => poll.finalizedAt !== null;

/** A voided ballot fixes the rules too. @param {ManagedPoll} poll */
export const rulesAreFixed = (poll) =>
  isFinal(poll) || poll.ballotCount + (poll.voidedCount ?? 0) > 0;

/** @param {Values} form */
const isOnRoll = (form) => form.who === "roll";
/** @param {Values} form */
const knowsVoters = (form) => isOnRoll(form) || form.who === "list";
/** @param {Values} form */
const isSecret = (form) => knowsVoters(form) && form.secret;
/** @param {Values} form */
const countsAbsent = (form) => form.purpose === "motion" && form.majorityOf === "ELIGIBLE";
const decides = isFor("question", "motion", "election");

/** What the first ballot fixes, in the part of the form that is never folded. */
const RULE = { place: "rules", locked: rulesAreFixed };

/** @satisfies {import("./field-table.js").Table<EditedPoll>} */
export const POLL_TABLE = {
  kind: { ...pollKind, place: "kind", locked: rulesAreFixed },
  question: {
    control: line,
    required: true,
    place: "wording",
    locked: rulesAreFixed,
    showsLocked: true,
    setting: false,
  },
  options: { ...optionRows, place: "wording", locked: rulesAreFixed, showsLocked: true },
  allowGuests: {
    ...whoMayVote,
    place: "rules",
    locked: (poll) => isFinal(poll) || (poll.roll !== null && rulesAreFixed(poll)),
  },
  voterIds: { ...voterList, place: "rules", locked: isFinal },
  roll: { setting: false },
  rollId: {
    ...RULE,
    control: rollPicker,
    when: isOnRoll,
    words: (id, { roll }) => linkTo("roll", id, roll?.name ?? t("rollPicker.see")),
  },
  weighted: {
    ...RULE,
    control: checkbox,
    label: t("pollForm.weighted"),
    attributes: { checked: "" },
    when: isOnRoll,
    otherwise: true,
    words: (weighted, { secret }) => (weighted && !secret ? t("value.yes") : t("value.no")),
  },
  secret: {
    ...RULE,
    control: checkbox,
    label: t("pollForm.secret"),
    when: knowsVoters,
    otherwise: false,
  },
  secretNote: {
    place: "rules",
    control: note((form) => (isSecret(form) ? t("pollForm.secretMeaning") : "")),
  },
  seats: {
    ...RULE,
    control: seatCount,
    required: true,
    when: isFor("election"),
    otherwise: 1,
    sets: ({ seats }) => ({ maxChoices: seats }),
  },
  majority: { ...RULE, ...shareField([">1/2", ">=2/3", ">=3/4", ">=1/1"]), when: isFor("motion") },
  majorityOf: {
    ...RULE,
    ...oneOf("majorityOf", ["FOR_AND_AGAINST", "CAST", "ELIGIBLE"]),
    when: isFor("motion"),
    otherwise: "FOR_AND_AGAINST",
  },
  quorum: {
    ...RULE,
    ...shareField(["", ">=1/10", ">=1/4", ">=1/3", ">=1/2", ">1/2", ">=2/3"]),
    hint: t("pollForm.quorumHint"),
    when: (form) => decides(form) && knowsVoters(form),
  },
  minVoters: {
    ...RULE,
    control: count(2 ** 31 - 1),
    hint: t("pollForm.minVotersHint"),
    attributes: { placeholder: t("value.none") },
    // An open question seldom has a quorum, so its form stays short unless it has one.
    when: (form) =>
      decides(form) && (form.purpose !== "question" || knowsVoters(form) || form.minVoters),
  },
  createdAt: {},
  opensAt: {
    control: time,
    create: { hint: t("hint.now") },
    edit: { required: true },
    locked: isFinal,
    words: (at, { draft }) => (draft ? t("value.byHand") : instant(at)),
  },
  closesAt: { control: time, hint: t("hint.byHand"), locked: isFinal },
  finalizedAt: {},
  maxChoices: {
    control: count(200, 1),
    required: true,
    locked: rulesAreFixed,
    when: isFor("question", "election"),
    otherwise: 1,
  },
  ballotsPerVoter: {
    control: count(1000, 1),
    required: true,
    locked: rulesAreFixed,
    when: (form) => !isOnRoll(form) && !isSecret(form) && !countsAbsent(form),
    otherwise: 1,
  },
  draftNote: {
    control: note(({ draft, opensAt }) => (draft && opensAt ? t("pollForm.draftWaits") : "")),
  },
  resultsVisibility: oneOf("visibility", ["ALWAYS", "AFTER_VOTE", "AFTER_CLOSE", "HIDDEN"]),
  allowChange: { control: checkbox, when: (form) => !isSecret(form), otherwise: false },
  listed: { control: checkbox },
  draft: { control: checkbox, label: t("pollForm.draft"), locked: rulesAreFixed, setting: false },
  unlocks: {
    words: (coupons) => listOf(coupons.map(({ id, name }) => linkTo("coupon", id, name))),
  },
  ballotsDigest: { when: isSecret, words: (digest) => h("code", {}, digest) },
};
