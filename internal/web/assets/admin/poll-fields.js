// A poll's fields. To add one, select it in the fragment, give it a row in the table, and give the
// languages a message named setting.NAME.
/** @import { ManagedPoll } from "#graphql" */
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { POLL } from "../parts/poll.js";
import { checkbox, count, line, note, select, time } from "./controls.js";
import { voterList, whoMayVote } from "./electorate.js";
import { optionRows } from "./option-rows.js";
import { instant, linkTo } from "./records.js";
import { listOf } from "./settings.js";

export const MANAGED_POLL = gql(
  `fragment ManagedPoll on Poll {
    ...Poll createdAt voterCount voidedCount voidRevision voterListId unlocks { id name }
  }`,
  POLL,
);

/** @typedef {ManagedPoll & {voterIds: string[] | null, draft: boolean}} EditedPoll */

/** @param {ManagedPoll} poll */
const isFinal = (poll) => poll.finalizedAt !== null;

/** A voided ballot fixes the rules too. @param {ManagedPoll} poll */
export const rulesAreFixed = (poll) =>
  isFinal(poll) || poll.ballotCount + (poll.voidedCount ?? 0) > 0;

const VISIBILITIES = {
  ALWAYS: t("visibility.ALWAYS"),
  AFTER_VOTE: t("visibility.AFTER_VOTE"),
  AFTER_CLOSE: t("visibility.AFTER_CLOSE"),
  HIDDEN: t("visibility.HIDDEN"),
};

/** @satisfies {import("./field-table.js").Table<EditedPoll>} */
export const POLL_TABLE = {
  question: {
    control: line,
    required: true,
    place: "wording",
    locked: rulesAreFixed,
    showsLocked: true,
    setting: false,
  },
  options: { ...optionRows, place: "wording", locked: rulesAreFixed, showsLocked: true },
  allowGuests: { ...whoMayVote, locked: isFinal },
  voterIds: { ...voterList, locked: isFinal },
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
  maxChoices: { control: count(200, 1), required: true, locked: rulesAreFixed },
  ballotsPerVoter: { control: count(1000, 1), required: true, locked: rulesAreFixed },
  draftNote: {
    control: note(({ draft, opensAt }) => (draft && opensAt ? t("pollForm.draftWaits") : "")),
  },
  resultsVisibility: { control: select(VISIBILITIES), words: (value) => VISIBILITIES[value] },
  allowChange: { control: checkbox },
  listed: { control: checkbox },
  draft: { control: checkbox, label: t("pollForm.draft"), locked: rulesAreFixed, setting: false },
  unlocks: {
    words: (coupons) => listOf(coupons.map(({ id, name }) => linkTo("coupon", id, name))),
  },
};
