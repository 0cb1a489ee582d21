// How the console calls the API: always with the token of the admin, observer or moderator who has opened it.
/** @import { Attempt } from "../lib/action.js" */
/** @import { Account } from "../lib/types.js" */
import { ApiError, insist, REFUSALS, request } from "../lib/api.js";
import { t } from "../lib/language.js";
import { watch } from "../lib/live.js";
import { load } from "../lib/session.js";
import { isAdmin } from "../parts/account.js";

/** @typedef {"Poll" | "Coupon" | "Show"} Type */

/** How long to wait for a void or an erasure, which may have a great many records to change. */
export const LONG_CHANGE_MS = 10 * 60_000;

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

/** @param {string} subject */
export function setTitle(subject) {
  document.title = t("console.pageTitle", { subject });
}

/** @param {string} query @param {object} [variables] */
export function read(query, variables) {
  return load(query, variables, staff.token);
}

/**
 * Sends a mutation once, since a late repeat could undo what an admin has done in the meantime.
 * @param {string} mutation @param {object} variables @param {number} [timeoutMs]
 */
export function send(mutation, variables, timeoutMs) {
  return request(mutation, variables, { token: staff.token, timeoutMs });
}

/**
 * Sends one of a series of mutations, and repeats it until it is answered, which must be safe. Cancel stops the series before its next step.
 * @param {string} mutation @param {object} variables @param {Attempt} attempt
 */
export function sendStep(mutation, variables, attempt) {
  if (attempt.signal.aborted) throw new ApiError("STOPPED", "the rest was cancelled");
  return insist(mutation, variables, { token: staff.token, ...attempt });
}

/** Saves what has changed, if anything has. @param {Type} type @param {string} id @param {object} input */
export async function update(type, id, input) {
  if (Object.keys(input).length === 0) return;
  const mutation = `mutation($id: ID!, $input: ${type}UpdateInput!) {
    ${type.toLowerCase()}Update(id: $id, input: $input) { ${REFUSALS} }
  }`;
  await send(mutation, { id, input });
}

/**
 * Creates one and goes to its page, unless its form has been cancelled by then.
 * @param {Type} type @param {object} input @param {{attempt: Attempt, key: string}} submission
 * @param {(id: string) => unknown} [instead] What to do instead of going to its page.
 */
export async function create(type, input, { attempt, key }, instead) {
  const name = type.toLowerCase();
  const mutation = `mutation($input: ${type}CreateInput!, $key: String) {
    created: ${name}Create(input: $input, idempotencyKey: $key) { ${name} { id } ${REFUSALS} }
  }`;
  const { created } = await insist(mutation, { input, key }, { token: staff.token, ...attempt });
  if (attempt.signal.aborted) return;
  if (instead) await instead(created[name].id);
  else location.assign(`/admin?${name}=${created[name].id}`);
}

/** @param {Type} type @param {string} id */
export async function remove(type, id) {
  await send(`mutation($id: ID!) { ${type.toLowerCase()}Remove(id: $id) { ${REFUSALS} } }`, { id });
  leaveRemoved(type);
}

/** Leaves the page of a poll, coupon or show that has been removed, for its list. @param {Type} type */
export function leaveRemoved(type) {
  location.replace(`/admin?view=${type.toLowerCase()}s&removed`);
}

/**
 * Shows one now and whenever it changes. Returns false, and shows nothing, if there is none.
 * @param {"Poll" | "Coupon"} type @param {string} id @param {string} fields @param {(found: any) => void} show
 */
export async function follow(type, id, fields, show) {
  const selection = `(id: $id) { ${fields} }`;
  const { found } = await read(`query($id: ID!) { found: ${type.toLowerCase()}${selection} }`, {
    id,
  });
  if (!found) return false;
  show(found);
  const subscription = `subscription($id: ID!) { found: live${type}${selection} }`;
  watch(subscription, { id }, (data) => (data.found ? show(data.found) : leaveRemoved(type)));
  return true;
}
