// What a moderator does to an article from its row, and the queue of those that wait for review.
/** @import { ListedArticle } from "#graphql" */
/** @import { ArticleStatus } from "#schema" */
/** @import { Row } from "../lib/list.js" */
/** @import { RowAction } from "./records.js" */
import { onPress } from "../lib/action.js";
import { h } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { keyedList } from "../lib/list.js";
import { toast } from "../lib/messages.js";
import { pagedList } from "../lib/pages.js";
import { REMOVE } from "../parts/article.js";
import { drawArticle, LISTED_ARTICLE } from "./article-row.js";
import { message, recordRows } from "./records.js";
import { RESTORE } from "./removed.js";
import { read, send } from "./staff.js";

/** @typedef {() => Promise<unknown>} AfterChange */

const REFRESH_MS = 3000;
const WAITING = gql(
  `query($board: ID!, $after: String) {
  articles(board: $board, status: PENDING, order: NEW, first: 100, after: $after) {
    totalCount nodes { ...ListedArticle } pageInfo { hasNextPage endCursor }
  }
}`,
  LISTED_ARTICLE,
);
const SET_STATUS = gql(`mutation($id: ID!, $status: ArticleStatus!) {
  articleSetStatus(id: $id, status: $status) { userErrors { code message field } }
}`);

/** @param {string} id An article's. @param {ArticleStatus} status */
export function setStatus(id, status) {
  return send(SET_STATUS, { id, status });
}

/**
 * @param {string} label @param {ArticleStatus} from @param {ArticleStatus} status
 * @param {AfterChange} afterChange @returns {RowAction<ListedArticle>}
 */
export function statusAction(label, from, status, afterChange) {
  return {
    label,
    isOffered: (article) => article.status === from,
    run: ({ id }) => setStatus(id, status).finally(afterChange),
  };
}

/** It does not ask first, since a queue can be long. It offers an undo instead. @param {AfterChange} afterChange @returns {RowAction<ListedArticle>} */
export function removeAction(afterChange) {
  return {
    label: t("review.remove"),
    async run({ id, title }) {
      await send(REMOVE, { id, showReason: false }).finally(afterChange);
      const undo = h("button", { type: "button", class: "small" }, t("posts.undo"));
      onPress(undo, async () => {
        await send(RESTORE, { id }).finally(afterChange);
        toast(message("removed.restored", { title }));
      });
      toast(message("ranked.removed", { title }), " ", undo);
    },
  };
}

/** Returns the createRow function of a list of articles. @param {AfterChange} afterChange */
export function reviewRows(afterChange) {
  return recordRows(
    drawArticle,
    statusAction(t("review.approve"), "PENDING", "OPEN", afterChange),
    statusAction(t("review.done"), "OPEN", "DONE", afterChange),
    statusAction(t("review.reopen"), "DONE", "OPEN", afterChange),
    removeAction(afterChange),
  );
}

/**
 * @param {HTMLElement} list @param {string} board Its id.
 * @param {(article: ListedArticle) => Row<ListedArticle>} createRow @param {(count: number) => void} onCount
 */
export function reviewQueue(list, board, createRow, onCount) {
  const showRows = keyedList(list, createRow);
  return pagedList({
    list,
    async read(after) {
      const { articles } = await read(WAITING, { board, after });
      onCount(articles.totalCount);
      return articles;
    },
    // The oldest come first, so that a new arrival moves no row from under the moderator's thumb.
    show: (articles, now) => showRows([...articles].reverse(), now),
    everyMs: REFRESH_MS,
  });
}
