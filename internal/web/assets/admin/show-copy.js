// The buttons that copy a show, and reset it after a rehearsal. A reset is a copy that takes the show's code.
/** @import { ManagedShow } from "#graphql" */
import { onPress } from "../lib/action.js";
import { byId, h } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { readAll } from "./batches.js";
import { askFirst } from "./dialogs.js";
import { addressOf, linkTo } from "./records.js";
import { read, sendStep, update } from "./staff.js";

const COPY = gql(`mutation($id: ID!, $takeCode: Boolean!, $key: String!) {
  showCopy(id: $id, takeCode: $takeCode, idempotencyKey: $key) { show { id polls { id } } userErrors { code message field } }
}`);
const COUPONS = gql(`query($after: String) {
  coupons(statuses: [SCHEDULED, ACTIVE, PAUSED, SOLD_OUT], first: 100, after: $after) {
    nodes { id name requiresPoll { id } } pageInfo { hasNextPage endCursor }
  }
}`);
const HISTORY = gql(`query($id: ID!, $after: String) {
  auditLog(targetId: $id, first: 100, after: $after) { nodes { action detail } pageInfo { hasNextPage endCursor } }
}`);

/** @typedef {NonNullable<ManagedShow["polls"]>[number]} Poll */

/** @type {ReturnType<typeof copyAndHide> | undefined} */
let copying;

/** Returns a function to call with each value of the show. @param {string} id @returns {(show: ManagedShow) => void} */
export function offerCopies(id) {
  /** @type {Poll[]} */
  let polls = [];
  for (const [name, takeCode] of Object.entries({ copy: false, reset: true })) {
    onPress(byId(`${name}-show`), async () => {
      const warning = await couponWarning(polls.map((poll) => poll.id));
      /** @type {Poll[]} */
      const revealed = [];
      for (const poll of polls) if (await wasRevealed(poll)) revealed.push(poll);
      askFirst(
        `shows.${name}`,
        async ({ attempt, key }) => {
          const toHide = polls.map((poll) => revealed.some((each) => each.id === poll.id));
          copying = copyAndHide({ id, takeCode, key }, toHide, attempt);
          const copy = await copying;
          if (copy && !attempt.signal.aborted) await goToCopy(copy.id, takeCode);
        },
        [...hidingNote(revealed), ...warning],
      );
    });
  }
  return (show) => {
    polls = show.polls ?? [];
  };
}

/**
 * @param {{id: string, takeCode: boolean, key: string}} variables
 * @param {boolean[]} toHide For each poll of the running order.
 * @param {Parameters<typeof sendStep>[2]} attempt
 */
async function copyAndHide(variables, toHide, attempt) {
  const { show } = (await sendStep(COPY, variables, attempt)).showCopy;
  for (const poll of show?.polls?.filter((_, position) => toHide[position]) ?? []) {
    await update("Poll", poll.id, { resultsVisibility: "HIDDEN" });
  }
  return show;
}

/** @param {string} id The copy's. @param {boolean} tookCode */
export async function goToCopy(id, tookCode) {
  // The live show tells of this tab's own reset before its results have been hidden.
  await Promise.allSettled([copying]);
  location.assign(`${addressOf("show", id)}&${tookCode ? "reset" : "copied"}`);
}

/**
 * A copy has a poll's rules as they stand, so it would give away a result that a rehearsal has revealed.
 * Only the audit log tells such a poll from one that was always to be shown at its close.
 * @param {Poll} poll
 */
async function wasRevealed({ id, resultsVisibility }) {
  if (resultsVisibility !== "AFTER_CLOSE") return false;
  const entries = await readAll(async (after) => (await read(HISTORY, { id, after })).auditLog);
  const [latest, earlier] = entries
    .map(({ action, detail }) => ({ action, setting: JSON.parse(detail).resultsVisibility }))
    .filter(({ action, setting }) => setting || action === "pollCreate");
  // The log lacks the first setting of a poll that is itself a copy. Hiding it is the safe guess.
  return latest?.action === "pollUpdate" && (!earlier || earlier.setting === "HIDDEN");
}

/** @param {Poll[]} revealed */
function hidingNote(revealed) {
  if (revealed.length === 0) return [];
  const names = revealed.map(({ question }) => h("li", {}, h("strong", {}, question)));
  return [t("shows.hiddenAgain"), h("ul", {}, ...names)];
}

/** Names the coupons that a ballot in the polls' copies will not unlock. @param {string[]} pollIds */
async function couponWarning(pollIds) {
  const coupons = await readAll(async (after) => (await read(COUPONS, { after })).coupons);
  const needing = coupons.filter(({ requiresPoll }) => pollIds.includes(requiresPoll?.id ?? ""));
  if (needing.length === 0) return [];
  const links = needing.map(({ id, name }) => h("li", {}, linkTo("coupon", id, name)));
  return [t("shows.coupons", { count: needing.length }), h("ul", {}, ...links)];
}
