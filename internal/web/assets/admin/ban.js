// Bans users, and lists the bans in force.
/** @import { Ban } from "#graphql" */

import { perform } from "../lib/action.js";
import { ApiError } from "../lib/api.js";
import { byId, h, setText } from "../lib/dom.js";
import { toInstant, toLocal } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { pagedList } from "../lib/pages.js";
import { isAdmin } from "../parts/account.js";
import { idsIn, withLine } from "./id-field.js";
import { formatIds } from "./id-list.js";
import { showLookalikes } from "./lookalikes.js";
import { badge, facts, instant, line, linkTo, message, recordRows } from "./records.js";
import { mayUndo, read, send, sendStep, staff } from "./staff.js";

const REFRESH_MS = 10_000;
const BAN = gql("fragment Ban on Ban { id: userId reason bannedAt until byAdmin }");
const BANS = gql(
  `query($userId: ID, $after: String) {
  bans(userId: $userId, after: $after) { nodes { ...Ban } pageInfo { hasNextPage endCursor } }
}`,
  BAN,
);
const ADD_BAN = gql(`mutation($userId: ID!, $reason: String!, $until: Time) {
  userBan(userId: $userId, reason: $reason, until: $until) { userErrors { code message field } }
}`);
const UNBAN = gql(
  "mutation($userId: ID!) { userUnban(userId: $userId) { userErrors { code message field } } }",
);

/**
 * Returns a function that opens the dialog with some users filled in, and the ban that it is to replace.
 * @param {() => unknown} [afterChange] @returns {(userIds: string[], replaced?: Ban) => void}
 */
export function banDialog(afterChange) {
  const form = byId("ban-form", HTMLFormElement);
  const showAlike = (/** @type {string[]} */ userIds) => showLookalikes("ban-alike", userIds);
  let banned = 0;
  /** @type {string | null | undefined} The replaced ban's end. The form's field drops the seconds, so this is sent unless the field was changed. */
  let currentUntil;
  setText("ban-meaning", isAdmin(staff) ? t("ban.meaning") : t("ban.meaningForModerator"));
  const dialog = onSubmit(
    form,
    async ({ reason = "", until }, { attempt, changed }) => {
      banned = 0;
      const userIds = idsIn(form, "userId");
      if (await showAlike(userIds)) throw new ApiError("ALIKE", "there are ids like these");
      const end = { until: currentUntil, ...changed({ until: toInstant(until) }) };
      try {
        for (const userId of userIds) {
          await sendStep(ADD_BAN, { userId, reason, ...end }, attempt);
          banned++;
        }
      } catch (error) {
        throw withLine(error, form, "userId", banned);
      } finally {
        afterChange?.();
      }
      toast(t("ban.done", { count: banned }));
    },
    () => (banned > 0 ? [" ", t("ban.partly", { count: banned })] : undefined),
  );
  return (userIds, replaced) => {
    const users = { userId: formatIds(userIds) };
    currentUntil = replaced?.until;
    const values = {
      ...users,
      reason: replaced?.reason,
      until: currentUntil && toLocal(currentUntil),
    };
    dialog.open(values, userIds.join(), userIds.length > 0 ? users : {});
    perform(() => showAlike(userIds));
  };
}

/**
 * @param {HTMLElement} list @param {string} [userId] If given, only this user's ban is listed.
 * @param {(bans: Ban[]) => void} [onShow]
 */
export function banList(list, userId, onShow) {
  /** @param {Ban} ban */
  async function unban({ id }) {
    await send(UNBAN, { userId: id });
    toast(t("unban.done"));
    await bans.refresh();
  }

  /** @param {Ban} ban */
  const draw = ({ id, reason, bannedAt, until, byAdmin }) => [
    line(userId ? badge("paused", t("ban.banned")) : linkTo("person", id, id)),
    h("p", {}, message("vote.reason", { reason })),
    facts(
      message(byAdmin ? "ban.byAdmin" : "ban.byModerator", { time: instant(bannedAt) }),
      until ? message("ban.until", { time: instant(until) }) : t("ban.forGood"),
      !byAdmin && t("ban.articlesOnly"),
    ),
  ];

  const bans = pagedList({
    list,
    read: async (after) => (await read(BANS, { userId, after })).bans,
    createRow: recordRows(draw, { label: t("unban.verb"), isOffered: mayUndo, run: unban }),
    everyMs: REFRESH_MS,
    onShow,
  });
  return bans;
}
