// Single-use codes: making a coupon's, who has used each, and looking one up.
/** @import { Code } from "#graphql" */
/** @import { Attempt } from "../lib/action.js" */

import { onPress } from "../lib/action.js";
import { byId, h, setText, showOnly } from "../lib/dom.js";
import { toCount } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { keepRefreshing } from "../lib/refresh.js";
import { saveFile } from "./downloads.js";
import { filteredList, onlyPage } from "./filter.js";
import { badge, facts, instant, line, linkTo, message, recordRows } from "./records.js";
import { read, sendStep } from "./staff.js";
import { whenChanged } from "./when-changed.js";

const MAX_CODES_IN_CALL = 10_000;
const REFRESH_MS = 5000;
const CODE = gql(`fragment Code on CouponCode {
  code createdAt claim { userId status claimedAt redemption { orderId } }
}`);
const LOOK_UP = gql(
  "query($code: String!) { singleUseCode(code: $code) { ...Code coupon { id name } } }",
  CODE,
);
const CREATE = gql(`mutation($id: ID!, $count: Int!, $key: String!) {
  made: couponCodesCreate(id: $id, count: $count, idempotencyKey: $key) { codes userErrors { code message field } }
}`);
const CODES = gql(
  `query($id: ID!, $used: Boolean, $after: String, $counting: Boolean!) {
  coupon(id: $id) { codes(used: $used, first: 10, after: $after) {
    totalCount @include(if: $counting)
    edges { cursor node { ...Code } }
    pageInfo { hasNextPage endCursor }
  } }
}`,
  CODE,
);

/** @param {string} id The coupon's. @param {() => unknown} counts Returns its live counts of claims. When they change, the list is read again. */
export function showCodes(id, counts) {
  showOnly({ "codes-view": true });
  const list = filteredList(
    byId("codes-filter", HTMLFormElement),
    async ({ used }, after) => {
      const variables = { id, used: used ? used === "yes" : undefined, after, counting: !after };
      const page = (await read(CODES, variables)).coupon?.codes;
      if (!page) return onlyPage([]);
      const { totalCount, edges, pageInfo } = page;
      if (totalCount !== undefined) setText("codes-found", t("codes.count", { count: totalCount }));
      // An observer is not told an unspent code, so a row's key is its cursor.
      const nodes = edges.map((edge) => ({ id: edge.cursor, ...edge.node }));
      return { nodes, pageInfo };
    },
    // Codes that another admin makes change none of the counts, so the list is also read on a timer.
    { list: byId("codes"), createRow: recordRows(drawCode), everyMs: 30_000 },
  );
  whenChanged(counts, () => list.loaded.then(list.sync));
  offerNewCodes(id, list.refresh);
}

/** Finds a code of any coupon, such as one that a shopper has called about. */
export function offerCodeLookUp() {
  const list = filteredList(
    byId("code-filter", HTMLFormElement),
    async ({ code }) => {
      const found = code && (await read(LOOK_UP, { code })).singleUseCode;
      setText("code-missing", code && !found ? t("lookup.missing") : "");
      return onlyPage(code && found ? [{ id: code, ...found }] : []);
    },
    { list: byId("code-found"), createRow: recordRows(drawCode) },
  );
  byId("code-view", HTMLDetailsElement).open = Boolean(list.applied().code);
  // Misses are rate-limited, so the look-up is repeated only for a code that was found.
  keepRefreshing(REFRESH_MS, async () => byId("code-found").hasChildNodes() && list.sync());
}

/** @param {Code & {id: string, coupon?: {id: string, name: string}}} code */
function drawCode({ code, createdAt, claim, coupon }) {
  const use = claim
    ? [linkTo("user", claim.userId, claim.userId), badge(claim.status, t(`claim.${claim.status}`))]
    : [badge("available", t("codes.unused"))];
  const owner = coupon && linkTo("coupon", coupon.id, coupon.name);
  return [
    line(code ? h("code", {}, code) : t("codes.secret"), owner, ...use),
    facts(
      message("polls.created", { time: instant(createdAt) }),
      claim && message("claims.claimed", { time: instant(claim.claimedAt) }),
      claim?.redemption && message("codes.order", { order: claim.redemption.orderId }),
    ),
  ];
}

/** @param {string} id @param {() => unknown} afterChange */
function offerNewCodes(id, afterChange) {
  /** @type {string[]} */
  let codes = [];
  const dialog = onSubmit(byId("new-codes-form", HTMLFormElement), async (fields, submission) => {
    try {
      codes = await makeCodes(id, toCount(fields, "count"), submission);
    } finally {
      setText("codes-progress", "");
      afterChange();
    }
    setText("codes-made", t("codes.made", { count: codes.length }));
    showOnly({ "codes-batch": true });
  });
  onPress(byId("new-codes"), () => dialog.open({}, id));
  onPress(byId("save-codes"), () => {
    saveFile(new Blob([["code", ...codes, ""].join("\r\n")]), `new-codes-${id}.csv`);
  });
}

/**
 * Each call's idempotency key is derived from the form's. If the form is sent again after a failure or a
 * reload, the calls that went through return their codes again and make no more.
 * @param {string} id @param {number} total @param {{attempt: Attempt, key: string}} submission
 */
async function makeCodes(id, total, { attempt, key }) {
  /** @type {string[][]} */
  const batches = [];
  for (let done = 0; done < total; done += MAX_CODES_IN_CALL) {
    setText("codes-progress", t("codes.progress", { done, total }));
    const count = Math.min(MAX_CODES_IN_CALL, total - done);
    const { made } = await sendStep(CREATE, { id, count, key: `${key}-${done}-${count}` }, attempt);
    batches.push(made.codes ?? []);
  }
  return batches.flat();
}
