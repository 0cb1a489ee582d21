// The list of a board's articles, and the form that adds one with an earlier date.

import { onPress } from "../lib/action.js";
import { Refusal } from "../lib/api.js";
import { byId, showOnly } from "../lib/dom.js";
import { namesIn, toCount, toInstant } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { isStaff } from "../parts/account.js";
import { POST } from "../parts/article.js";
import { LISTED_ARTICLE } from "./article-row.js";
import { offerDownloads } from "./downloads.js";
import { filteredList } from "./filter.js";
import { addressOf, linkTo, MAIN } from "./records.js";
import { reviewRows } from "./review.js";
import { read, send, staff } from "./staff.js";

const REFRESH_MS = 10_000;
const ARTICLES = gql(
  `query(
  $board: ID!, $search: String, $status: ArticleStatus, $order: ArticleOrder! = NEW, $group: String, $poster: ID,
  $postedSince: Time, $after: String
) {
  articles(
    board: $board, search: $search, status: $status, order: $order, group: $group, poster: $poster,
    postedSince: $postedSince, after: $after
  ) { nodes { ...ListedArticle } pageInfo { hasNextPage endCursor } }
}`,
  LISTED_ARTICLE,
);

export function showArticles() {
  showOnly({ "older-article": true });
  offerOlderArticle();
  if (isStaff(staff)) offerDownloads(["articles"]);
  /** @type {{refresh: () => Promise<unknown>}} */
  const list = articleList(MAIN, () => list.refresh());
}

/** @param {string} board Its id. @param {() => Promise<unknown>} afterChange */
export function articleList(board, afterChange) {
  showOnly({ "articles-view": true });
  return filteredList(
    byId("articles-filter", HTMLFormElement),
    async (fields, after) => {
      const postedSince = toInstant(fields.postedSince);
      return (await read(ARTICLES, { ...fields, board, postedSince, after })).articles;
    },
    { list: byId("articles"), createRow: reviewRows(afterChange), everyMs: REFRESH_MS },
  );
}

function offerOlderArticle() {
  const dialog = onSubmit(
    byId("older-form", HTMLFormElement),
    async (fields, { attempt }) => {
      const { title = "", link = "", poster, posterName } = fields;
      const input = {
        title,
        link,
        poster,
        posterName,
        groups: namesIn(fields.groups),
        postedAt: toInstant(fields.postedAt),
        votes: fields.votes ? toCount(fields, "votes") : undefined,
      };
      const { article } = (await send(POST, { input })).articlePost;
      if (article && !attempt.signal.aborted) location.assign(addressOf("article", article.id));
    },
    (error) => {
      const first = error instanceof Refusal && error.payload?.article;
      return first ? [linkTo("article", first.id, first.title)] : undefined;
    },
  );
  onPress(byId("older-article"), () => dialog.open());
}
