// How the audit log words the lists in a change of a roll, and in the making of passes.
/** @import { MemberInput, PassInput } from "#schema" */
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { linkTo } from "./records.js";
import { weightText } from "./roll-members.js";
import { listOf } from "./settings.js";

/** @type {Record<string, import("./field-table.js").Field>} */
export const LIST_WORDINGS = {
  put: { words: (members) => listOf(members.map(changeOf)) },
  holders: { words: (holders) => listOf(holders.map(holderOf)) },
};

/** The log has no member's name, only that it has changed. @param {MemberInput & {renamed?: true}} member */
function changeOf({ userId, renamed, weight, proxyId }) {
  return userWith(userId, [
    renamed && t("members.renamed"),
    weight !== undefined && t("members.weight", { weight: weightText(weight ?? 1) }),
    proxyId === null ? t("members.noProxy") : proxyId && t("members.proxyIs", { proxy: proxyId }),
  ]);
}

/** @param {PassInput} holder */
function holderOf({ userId, roles }) {
  return userWith(userId, roles?.map((role) => t(`role.${role}`)) ?? []);
}

/** @param {string} userId @param {(string | false | undefined)[]} notes */
function userWith(userId, notes) {
  const text = notes.filter(Boolean).join(", ");
  return h("span", {}, linkTo("person", userId, userId), text && ` (${text})`);
}
