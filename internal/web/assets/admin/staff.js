// How the console calls the API: always with the token of the admin, observer or moderator who has opened it.
/** @import { Operation, ResultOf, VariablesOf } from "../lib/operation.js" */
/** @import { Account } from "../lib/session.js" */
/** @import { Attempt } from "../lib/action.js" */

import { ApiError, request, requestWithRetries } from "../lib/api.js";
import { gql } from "../lib/gql.js";
import { watch } from "../lib/live.js";
import { load } from "../lib/session.js";
import { isAdmin } from "../parts/account.js";

/** @typedef {keyof typeof CREATE} Type */

const CREATE = {
  Board: gql(`mutation($input: BoardCreateInput!, $key: String) {
    payload: boardCreate(input: $input, idempotencyKey: $key) { created: board { id } userErrors { code message field } }
  }`),
  Poll: gql(`mutation($input: PollCreateInput!, $key: String) {
    payload: pollCreate(input: $input, idempotencyKey: $key) { created: poll { id } userErrors { code message field } }
  }`),
  Coupon: gql(`mutation($input: CouponCreateInput!, $key: String) {
    payload: couponCreate(input: $input, idempotencyKey: $key) { created: coupon { id } userErrors { code message field } }
  }`),
  Show: gql(`mutation($input: ShowCreateInput!, $key: String) {
    payload: showCreate(input: $input, idempotencyKey: $key) { created: show { id } userErrors { code message field } }
  }`),
};
const UPDATE = {
  Board: gql(`mutation($id: ID!, $input: BoardUpdateInput!) {
    payload: boardUpdate(id: $id, input: $input) { userErrors { code message field } }
  }`),
  Poll: gql(`mutation($id: ID!, $input: PollUpdateInput!) {
    payload: pollUpdate(id: $id, input: $input) { userErrors { code message field } }
  }`),
  Coupon: gql(`mutation($id: ID!, $input: CouponUpdateInput!) {
    payload: couponUpdate(id: $id, input: $input) { userErrors { code message field } }
  }`),
  Show: gql(`mutation($id: ID!, $input: ShowUpdateInput!) {
    payload: showUpdate(id: $id, input: $input) { userErrors { code message field } }
  }`),
};
const REMOVE = {
  Board: gql(
    "mutation($id: ID!) { payload: boardRemove(id: $id) { userErrors { code message field } } }",
  ),
  Poll: gql(
    "mutation($id: ID!) { payload: pollRemove(id: $id) { userErrors { code message field } } }",
  ),
  Show: gql(
    "mutation($id: ID!) { payload: showRemove(id: $id) { userErrors { code message field } } }",
  ),
};

/** How long to wait for a void or an erasure, which may have a great many records to change. */
export const LONG_CHANGE_MS = 10 * 60_000;

// The server writes the site's name as each page's first title.

/** @type {Account} */
export let staff;

/** @param {Account} account */
export function actAs(account) {
  staff = account;
}

/** Only an admin undoes an admin's act. @param {{byAdmin: boolean}} act */
export function mayUndo({ byAdmin }) {
  return !byAdmin || isAdmin(staff);
}

/**
 * @template Result, Variables
 * @param {Operation<Result, Variables>} query @param {NoInfer<Variables>} variables
 */
export function read(query, variables) {
  return load(query, variables, staff.token);
}

/**
 * Sends a mutation once, since a late repeat could undo what an admin has done in the meantime.
 * @template Result, Variables
 * @param {Operation<Result, Variables>} mutation @param {NoInfer<Variables>} variables
 * @param {number} [timeoutMs]
 */
export function send(mutation, variables, timeoutMs) {
  return request(mutation, variables, { token: staff.token, timeoutMs });
}

/**
 * Sends one of a series of mutations, and repeats it until it is answered, which must be safe. Cancel stops the series before its next step.
 * @template Result, Variables
 * @param {Operation<Result, Variables>} mutation @param {NoInfer<Variables>} variables
 * @param {Attempt} attempt
 */
export function sendStep(mutation, variables, attempt) {
  if (attempt.signal.aborted) throw new ApiError("STOPPED", "the rest was cancelled");
  return requestWithRetries(mutation, variables, { token: staff.token, ...attempt });
}

/**
 * Saves what has changed, if anything has.
 * @template {Type} T
 * @param {T} type @param {string} id @param {VariablesOf<typeof UPDATE[T]>["input"]} input
 */
export async function update(type, id, input) {
  const mutation = /** @type {Operation<unknown, object>} */ (UPDATE[type]);
  if (Object.keys(input).length > 0) await send(mutation, { id, input });
}

/**
 * Creates one and goes to its page, unless its form has been cancelled by then.
 * @template {Type} T
 * @param {T} type
 * @param {{[Name in keyof VariablesOf<typeof CREATE[T]>["input"]]?: unknown}} input As read from a form; the server checks the values.
 * @param {{attempt: Attempt, key: string}} submission
 * @param {(id: string) => unknown} [instead] What to do instead of going to its page.
 */
export async function create(type, input, { attempt, key }, instead) {
  const mutation = /** @type {Operation<ResultOf<typeof CREATE[Type]>, object>} */ (CREATE[type]);
  const { payload } = await requestWithRetries(
    mutation,
    { input, key },
    { token: staff.token, ...attempt },
  );
  if (!payload.created || attempt.signal.aborted) return;
  if (instead) await instead(payload.created.id);
  else location.assign(`/admin?${type.toLowerCase()}=${payload.created.id}`);
}

/** @param {keyof typeof REMOVE} type @param {string} id */
export async function remove(type, id) {
  await send(REMOVE[type], { id });
  leaveRemoved(type);
}

/** Leaves the page of something that has been removed, for its list. @param {Type | "Roll"} type */
export function leaveRemoved(type) {
  location.replace(`/admin?view=${type.toLowerCase()}s&removed`);
}

/**
 * Shows one now and whenever it changes. Returns false, and shows nothing, if there is none.
 * @template Found
 * @param {Type} type @param {string} id
 * @param {Operation<{found: Found | null}, {id: string}>} query
 * @param {Operation<{found: NoInfer<Found> | null}, {id: string}>} subscription
 * @param {(found: NoInfer<Found>) => void} show
 */
export async function followLive(type, id, query, subscription, show) {
  const { found } = await read(query, { id });
  if (!found) return false;
  show(found);
  watch(subscription, { id }, (data) => (data.found ? show(data.found) : leaveRemoved(type)));
  return true;
}
