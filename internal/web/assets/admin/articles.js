// The list of articles, and the form that adds one with an earlier date.
/** @import { ListedArticle } from "#graphql" */

import { onPress } from "../lib/action.js";
import { Refusal } from "../lib/api.js";
import { byId, showOnly } from "../lib/dom.js";
import { namesIn, toCount, toInstant } from "../lib/fields.js";
import { moment } from "../lib/format.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { isStaff } from "../parts/account.js";
import { POST } from "../parts/article.js";
import { offerDownloads } from "./downloads.js";
import { filteredList } from "./filter.js";
import { addressOf, facts, headline, linkTo, recordRows } from "./records.js";
import { read, send, staff } from "./staff.js";

export const LISTED_ARTICLE = gql(
  "fragment ListedArticle on Article { id title posterId postedAt votes locked }",
);

const REFRESH_MS = 10_000;
const ARTICLES = gql(
  `query($order: ArticleOrder! = NEW, $group: String, $poster: ID, $postedSince: Time, $after: String) {
  articles(order: $order, group: $group, poster: $poster, postedSince: $postedSince, after: $after) {
    nodes { ...ListedArticle } pageInfo { hasNextPage endCursor }
  }
}`,
  LISTED_ARTICLE,
);

export function showArticles() {
  showOnly({ "articles-view": true });
  offerOlderArticle();
  if (isStaff(staff)) offerDownloads(["articles"]);
  filteredList(
    byId("articles-filter", HTMLFormElement),
    async (fields, after) =>
      (await read(ARTICLES, { ...fields, postedSince: toInstant(fields.postedSince), after }))
        .articles,
    { list: byId("articles"), createRow: recordRows(drawArticle), everyMs: REFRESH_MS },
  );
}

/** @param {ListedArticle} article */
export function drawArticle({ id, title, posterId, postedAt, votes, locked }) {
  return [
    headline("article", id, title),
    facts(
      t("count.votes", { count: votes }),
      posterId && linkTo("person", posterId, posterId),
      moment(postedAt),
      locked && t("setting.locked"),
    ),
  ];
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
