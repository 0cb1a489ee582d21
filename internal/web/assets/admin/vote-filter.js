// The fields that choose among a target's votes, which the search and the void dialog both have.
/** @import { PollOption, VoidFilter, VoteFilter, VoteStatus } from "#schema" */
/** @import { Fields } from "../lib/fields.js" */
import { h } from "../lib/dom.js";
import { toInstant } from "../lib/fields.js";
import { t } from "../lib/language.js";
import { idsIn } from "./id-field.js";
import { settingsLine } from "./settings.js";

/** @typedef {{pollId?: string, articleId?: string}} Target */
/** @typedef {Pick<PollOption, "id" | "label">} Option */

/** @type {Target} With no target, a filter matches its voters' votes on every article and in every poll. */
export const EVERYWHERE = {};

/**
 * @param {Target} target @param {Fields} fields @param {HTMLFormElement} form The one that has the fields.
 * @returns {VoteFilter}
 */
export function voteFilter(target, fields, form) {
  const { network, optionId, voterIds, from, until } = fields;
  const status = /** @type {VoteStatus | undefined} */ (fields.status);
  const ids = voterIds ? idsIn(form, "voterIds", voterIds) : undefined;
  const period = { from: toInstant(from), until: toInstant(until) };
  return { ...target, status, network, optionId, voterIds: ids, ...period };
}

/** Fills every form's choice of option. @param {Option[]} options */
export function offerOptions(options) {
  for (const select of document.querySelectorAll("select[name=optionId]")) {
    select.replaceChildren(
      h("option", { value: "" }, t("filter.any")),
      ...options.map(({ id, label }) => h("option", { value: id }, label)),
    );
  }
}

/** @param {Option[]} options @param {string} id */
export function labelOf(options, id) {
  return options.find((option) => option.id === id)?.label ?? t("value.goneOption");
}

/**
 * Says why a void or a restore was made, and which votes it was for.
 * @param {{reason: string, filter: Partial<VoidFilter>}} change @param {Option[]} options
 */
export function describeChange({ reason, filter }, options) {
  const { network, optionId, voterIds, from, until } = filter;
  const values = {
    reason: reason || t("value.erased"),
    network,
    optionId: optionId && labelOf(options, optionId),
    voterIds,
    from,
    until,
  };
  return settingsLine(Object.fromEntries(Object.entries(values).filter(([, value]) => value)));
}

/**
 * A poll has ballots and an article has votes.
 * @param {number} count @param {boolean} inPoll
 */
export function tally(count, inPoll) {
  return inPoll ? t("count.ballots", { count }) : t("count.votes", { count });
}
