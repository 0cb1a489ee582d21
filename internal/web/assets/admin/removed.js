// The articles that have been removed, and the button that brings one back.
import { REFUSALS } from "../lib/api.js";
import { byId, h, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { PAGE_INFO } from "../lib/pages.js";
import { drawArticle, LISTED_FIELDS } from "./articles.js";
import { filteredList } from "./filter.js";
import { facts, instant, message, recordRows } from "./records.js";
import { mayUndo, read, send } from "./staff.js";

/**
 * @typedef {import("../lib/types.js").Article &
 *   {removedAt: string, removalReason: string | null, removalReasonShown: boolean,
 *   removedBy: "POSTER" | "MODERATOR" | "ADMIN"}} Removed
 */

const REFRESH_MS = 10_000;
const REMOVED = `query($poster: ID, $group: String, $after: String) {
  articles(removed: true, order: REMOVED, poster: $poster, group: $group, after: $after) {
    nodes { ${LISTED_FIELDS} link removedAt removalReason removalReasonShown removedBy } ${PAGE_INFO}
  }
}`;
export const RESTORE = `mutation($id: ID!) { articleRestore(id: $id) { ${REFUSALS} } }`;

export function showRemoved() {
  showOnly({ "removed-view": true });

  /** @param {Removed} article */
  async function restore({ id, title }) {
    await send(RESTORE, { id });
    toast(message("removed.restored", { title }));
    await list.refresh();
  }

  const list = filteredList(
    byId("removed-filter", HTMLFormElement),
    async (fields, after) => (await read(REMOVED, { ...fields, after })).articles,
    {
      list: byId("removed"),
      createRow: recordRows(draw, { label: t("restore.verb"), isOffered, run: restore }),
      everyMs: REFRESH_MS,
    },
  );
}

/** @param {Removed} article */
function isOffered({ removedBy }) {
  return removedBy !== "POSTER" && mayUndo({ byAdmin: removedBy === "ADMIN" });
}

/** @param {Removed} article */
function draw(article) {
  const { link, removedAt, removalReason: reason, removalReasonShown, removedBy } = article;
  const why = removalReasonShown ? "removed.shownReason" : "vote.reason";
  return [
    ...drawArticle(article),
    // The link cannot be followed, since it may well be spam.
    facts(link),
    h("p", {}, message(`removed.${removedBy}`, { time: instant(removedAt) })),
    reason ? h("p", {}, message(why, { reason })) : "",
  ];
}
