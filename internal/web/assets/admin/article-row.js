// How an article reads in the console's lists.
/** @import { ListedArticle } from "#graphql" */
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { addressOf, badge, facts, headline, onBoard } from "./records.js";

export const LISTED_ARTICLE = gql(`fragment ListedArticle on Article {
  id board { id } status key title link body posterId postedAt votes locked
}`);

const MAX_UNFOLDED_BODY = 400;

/** @param {ListedArticle} article */
export function drawArticle(article) {
  const { id, board, status, key, title, link, body, posterId, postedAt, votes, locked } = article;
  const poster = { href: onBoard(addressOf("person", posterId ?? ""), board.id) };
  return [
    headline("article", id, title),
    body ? drawBody(body) : "",
    facts(
      status === "DONE" && badge("active", t("status.DONE")),
      t("count.votes", { count: votes }),
      key ? h("code", {}, key) : posterId && h("a", poster, posterId),
      moment(postedAt),
      locked && t("setting.locked"),
      // The link cannot be followed, since it may well be spam.
      link,
    ),
  ];
}

/** @param {string} body */
export function drawBody(body) {
  const text = h("p", { class: "body", dir: "auto" }, body);
  if (body.length <= MAX_UNFOLDED_BODY) return text;
  return h(
    "details",
    {},
    h("summary", { dir: "auto" }, `${[...body].slice(0, 100).join("")}…`),
    text,
  );
}
