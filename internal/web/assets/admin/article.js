// One article, and its votes. Those of an article that has been removed can still be read.
/** @import { ArticleDetails } from "#graphql" */

import { byId, setText, setTitle, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { watch } from "../lib/live.js";
import { showInstead } from "../lib/messages.js";
import { isStaff, moderates } from "../parts/account.js";
import { offerDownloads } from "./downloads.js";
import { addressOf, MAIN, onBoard } from "./records.js";
import { showSettings } from "./settings.js";
import { read, staff } from "./staff.js";
import { votesPanel } from "./votes.js";

const ENDLESS_YEAR = "9999";
const DETAILS = gql(
  "fragment ArticleDetails on Article { board { id title } status key title link body poster: posterId groups postedAt votingEndsAt votes locked }",
);
/** @type {(keyof ArticleDetails)[]} */
const SETTINGS = [
  "link",
  "board",
  "status",
  "key",
  "poster",
  "groups",
  "postedAt",
  "votingEndsAt",
  "votes",
  "locked",
];
const LIVE = gql(
  "subscription($id: ID!) { liveArticles(ids: [$id]) { ...ArticleDetails } }",
  DETAILS,
);
const ARTICLE = gql("query($id: ID!) { article(id: $id) { ...ArticleDetails } }", DETAILS);
// A removed article is no longer returned, but its votes are, and they have its title.
const FIRST_VOTE = gql(`query($id: ID!) {
  votes(filter: {articleId: $id}, first: 1) { nodes { targetName } }
}`);

/** @param {string} id */
export async function showArticle(id) {
  const { article } = await read(ARTICLE, { id });
  let title = article?.title ?? (await titleOfRemoved(id));
  if (!title) return showInstead(t("ranked.missing"));
  const showVotes = votesPanel({ articleId: id });

  /** @param {ArticleDetails | null} latest Null once it has been removed. */
  function show(latest) {
    title = latest?.title ?? title;
    setTitle(title);
    setText("article-title", latest ? title : t("ranked.removed", { title }));
    if (latest) showDetails(id, latest);
    showOnly({
      "article-view": true,
      "article-settings": latest,
      "article-body": latest?.body,
      "article-link": latest,
      "article-removed": !latest,
    });
    showVotes({ options: [], counts: [latest?.votes], final: !latest });
  }

  setText("article-link", moderates(staff) ? t("ranked.change") : t("ranked.see"));
  byId("article-history", HTMLAnchorElement).href = addressOf("history", id);
  show(article);
  watch(LIVE, { id }, ({ liveArticles }) => show(liveArticles[0]));
  if (isStaff(staff)) offerDownloads(["votes"], { article: id });
}

/** @param {string} id @param {ArticleDetails} article */
function showDetails(id, article) {
  const { board, body, key, votingEndsAt } = article;
  const shown = {
    ...article,
    board: board.id === MAIN ? undefined : board,
    key: key ?? undefined,
    votingEndsAt: votingEndsAt.startsWith(ENDLESS_YEAR) ? null : votingEndsAt,
  };
  showSettings("article-settings", shown, SETTINGS);
  setText("article-body", body ?? "");
  const page = board.id === MAIN ? "/" : `/b/${board.id}`;
  byId("article-link", HTMLAnchorElement).href = `${page}?${new URLSearchParams({ article: id })}`;
  byId("article-removed", HTMLAnchorElement).href = onBoard("/admin?view=removed", board.id);
}

/** Returns "" if there has never been such an article. @param {string} id */
async function titleOfRemoved(id) {
  if (!/^\d{1,19}$/.test(id)) return "";
  const [vote] = (await read(FIRST_VOTE, { id })).votes.nodes;
  return vote ? (vote.targetName ?? `#${id}`) : "";
}
