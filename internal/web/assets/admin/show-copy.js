// The buttons that copy a show, and reset it after a rehearsal. A reset is a copy that takes the show's code.
/** @import { ManagedShow } from "#graphql" */
import { onPress } from "../lib/action.js";
import { byId, h } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { readAll } from "./batches.js";
import { askFirst } from "./dialogs.js";
import { addressOf, linkTo } from "./records.js";
import { read, sendStep } from "./staff.js";

const COPY = gql(`mutation($id: ID!, $takeCode: Boolean!, $key: String!) {
  showCopy(id: $id, takeCode: $takeCode, idempotencyKey: $key) { show { id } userErrors { code message field } }
}`);
const COUPONS = gql(`query($after: String) {
  coupons(statuses: [SCHEDULED, ACTIVE, PAUSED, SOLD_OUT], first: 100, after: $after) {
    nodes { id name requiresPoll { id } } pageInfo { hasNextPage endCursor }
  }
}`);

/** Returns a function to call with each value of the show. @param {string} id @returns {(show: ManagedShow) => void} */
export function offerCopies(id) {
  /** @type {string[]} */
  let pollIds = [];
  for (const [name, takeCode] of Object.entries({ copy: false, reset: true })) {
    onPress(byId(`${name}-show`), async () => {
      const warning = await couponWarning(pollIds);
      askFirst(
        `shows.${name}`,
        async ({ attempt, key }) => {
          const { show } = (await sendStep(COPY, { id, takeCode, key }, attempt)).showCopy;
          if (show && !attempt.signal.aborted) goToCopy(show.id, takeCode);
        },
        warning,
      );
    });
  }
  return ({ polls }) => {
    pollIds = polls?.map((poll) => poll.id) ?? [];
  };
}

/** @param {string} id The copy's. @param {boolean} tookCode */
export function goToCopy(id, tookCode) {
  location.assign(`${addressOf("show", id)}&${tookCode ? "reset" : "copied"}`);
}

/** Names the coupons that a ballot in the polls' copies will not unlock. @param {string[]} pollIds */
async function couponWarning(pollIds) {
  const coupons = await readAll(async (after) => (await read(COUPONS, { after })).coupons);
  const needing = coupons.filter(({ requiresPoll }) => pollIds.includes(requiresPoll?.id ?? ""));
  if (needing.length === 0) return [];
  const links = needing.map(({ id, name }) => h("li", {}, linkTo("coupon", id, name)));
  return [t("shows.coupons", { count: needing.length }), h("ul", {}, ...links)];
}
