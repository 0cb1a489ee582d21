// The articles that have been removed, and the button that brings one back.
/** @import { RemovedArticle } from "#graphql" */

import { byId, h, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { drawArticle, LISTED_ARTICLE } from "./article-row.js";
import { nameBoard } from "./board-name.js";
import { filteredList } from "./filter.js";
import { boardInAddress, instant, message, recordRows } from "./records.js";
import { mayUndo, read, send } from "./staff.js";

const REFRESH_MS = 10_000;
const ARTICLE = gql(
  `fragment RemovedArticle on Article {
  ...ListedArticle removedAt removalReason removalReasonShown removedBy
}`,
  LISTED_ARTICLE,
);
const REMOVED = gql(
  `query($board: ID!, $poster: ID, $group: String, $after: String) {
  articles(board: $board, removed: true, order: REMOVED, poster: $poster, group: $group, after: $after) {
    nodes { ...RemovedArticle } pageInfo { hasNextPage endCursor }
  }
}`,
  ARTICLE,
);
export const RESTORE = gql(
  "mutation($id: ID!) { articleRestore(id: $id) { userErrors { code message field } } }",
);

export function showRemoved() {
  showOnly({ "removed-view": true });
  const board = boardInAddress();
  nameBoard("removed-board");

  /** @param {RemovedArticle} article */
  async function restore({ id, title }) {
    await send(RESTORE, { id });
    toast(message("removed.restored", { title }));
    await list.refresh();
  }

  const list = filteredList(
    byId("removed-filter", HTMLFormElement),
    async (fields, after) => (await read(REMOVED, { ...fields, board, after })).articles,
    {
      list: byId("removed"),
      createRow: recordRows(draw, { label: t("restore.verb"), isOffered, run: restore }),
      everyMs: REFRESH_MS,
    },
  );
}

/** @param {RemovedArticle} article */
function isOffered({ removedBy }) {
  return removedBy !== "POSTER" && mayUndo({ byAdmin: removedBy === "ADMIN" });
}

/** @param {RemovedArticle} article */
function draw(article) {
  const { removedAt, removalReason: reason, removalReasonShown, removedBy } = article;
  const why = removalReasonShown ? "removed.shownReason" : "vote.reason";
  return [
    ...drawArticle(article),
    removedAt ? h("p", {}, message(`removed.${removedBy}`, { time: instant(removedAt) })) : "",
    reason ? h("p", {}, message(why, { reason })) : "",
  ];
}
