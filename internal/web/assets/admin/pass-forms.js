// Makes passes: one for anybody, in any role, and one in place of a lost one.
/** @import { ListedPass } from "#graphql" */
/** @import { PassInput, Role } from "#schema" */
/** @import { Submission } from "../lib/forms.js" */
import { onPress } from "../lib/action.js";
import { ApiError, Refusal } from "../lib/api.js";
import { serverNow } from "../lib/clock.js";
import { byId, setText } from "../lib/dom.js";
import { Mistake, toInstant } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { describe } from "../lib/problems.js";
import { inBatches, readAll } from "./batches.js";
import { agreesTo } from "./dialogs.js";
import { handOut, NEW_PASS } from "./pass-handout.js";
import { read, sendStep, staff } from "./staff.js";

const PASSES = gql(
  `query($search: String, $first: Int!, $after: String) {
  passes(search: $search, first: $first, after: $after) { nodes { ...ListedPass } pageInfo { hasNextPage endCursor } }
}`,
  gql("fragment ListedPass on Pass { id: userId name roles createdAt expiresAt }"),
);
const CREATE = gql(
  `mutation($holders: [PassInput!]!, $key: String!) {
  passesCreate(holders: $holders, idempotencyKey: $key) { passes { ...NewPass } userErrors { code message field } }
}`,
  NEW_PASS,
);

/** @param {string | undefined} search @param {number} first @param {string | null} after */
export async function readPasses(search, first, after) {
  return (await read(PASSES, { search, first, after })).passes;
}

/** @param {ListedPass} pass */
export function hasExpired({ expiresAt }) {
  return expiresAt !== null && Date.parse(expiresAt) <= serverNow();
}

/** Returns the passes that still work, by their users' ids. @param {string} [search] */
export async function allPasses(search) {
  const passes = await readAll((after) => readPasses(search, 100, after));
  return new Map(passes.filter((pass) => !hasExpired(pass)).map((pass) => [pass.id, pass]));
}

/** A pass in another's place keeps its roles and its end. @param {ListedPass} pass @param {string | null} name @returns {PassInput} */
export function renewalOf(pass, name) {
  return { userId: pass.id, name: name ?? pass.name, roles: pass.roles, expiresAt: pass.expiresAt };
}

/**
 * An admin's own first pass keeps their roles. Otherwise signing in with it would shut them out of the console.
 * @param {string} userId @param {string | null} name @returns {PassInput}
 */
export function firstPassOf(userId, name) {
  return { userId, name, roles: userId === staff.viewer.id ? staff.viewer.roles : [] };
}

/** Makes the passes and shows their codes. A repeat gets the same codes. @param {PassInput[]} all @param {Submission} submission @param {string} [path] */
export async function issue(all, { attempt, key }, path) {
  const batches = [];
  for (const [i, holders] of inBatches(all).entries()) {
    const { passesCreate } = await sendStep(CREATE, { holders, key: `${key}-${i}` }, attempt).catch(
      (error) => {
        throw all.length > 1 ? withHolder(error, holders) : error;
      },
    );
    batches.push(passesCreate.passes ?? []);
  }
  handOut(batches.flat(), path);
}

/** Says which of several holders a refusal is about. @param {unknown} error @param {PassInput[]} holders */
function withHolder(error, holders) {
  const holder = error instanceof Refusal && holders[Number(error.field[1])];
  return holder ? new Mistake("holders", `${holder.userId}: ${describe(error)}`) : error;
}

/** @type {PassInput} */
let replacement;
const replacing = onSubmit(byId("replace-pass-form", HTMLFormElement), (_, submission) =>
  issue([replacement], submission),
);

/** Asks, and then gives a user a pass in place of any that they have. @param {string} userId @param {string | null} name */
export async function replacePass(userId, name) {
  const pass = (await allPasses(userId)).get(userId);
  if (pass && userId === staff.viewer.id)
    throw new ApiError("OWN_PASS", "it would sign this admin out");
  replacement = pass ? renewalOf(pass, name) : firstPassOf(userId, name);
  setText("replace-pass-subject", name && name !== userId ? `${name} (${userId})` : userId);
  const first = userId === staff.viewer.id ? t("passes.own") : t("passes.first");
  setText("replace-pass-warning", pass ? t("passes.replace.warning") : first);
  replacing.open({}, userId);
}

/**
 * @param {string} button Its id. @param {import("../lib/fields.js").Values} [values] What the form starts with.
 * @param {string} [path] The page that the pass's link opens.
 */
export function offerNewPass(button, values, path) {
  const dialog = onSubmit(byId("new-pass-form", HTMLFormElement), async (fields, submission) => {
    const { userId = "", name, role, expiresAt } = fields;
    if ((await allPasses(userId)).has(userId)) {
      if (userId === staff.viewer.id) throw new Mistake("userId", t("refusal.OWN_PASS"));
      if (!(await agreesTo("passes.replace"))) throw new Mistake("userId", t("passes.exists"));
    }
    const roles = role ? [/** @type {Role} */ (role)] : [];
    await issue([{ userId, name, roles, expiresAt: toInstant(expiresAt) }], submission, path);
  });
  onPress(byId(button), () => dialog.open(values, button));
}
