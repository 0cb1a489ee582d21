// An article's row, with the button that votes and takes the vote back.
/** @import { Article } from "#graphql" */

import { onPress } from "../lib/action.js";
import { hasCode, requestWithRetries } from "../lib/api.js";
import { enable, h, setContent, setText } from "../lib/dom.js";
import { ago, count } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { howToSignIn } from "../parts/account.js";
import { addressOf } from "./board.js";
import { groupLink, posterOf } from "./browse.js";
import { articleControls } from "./controls.js";
import { articleDialogs } from "./post.js";
import { VIEWER_STATE } from "./viewer-state.js";

// On an anonymous board the poster's fields depend on who asks, so watchers could not share a subscription with them.
export const ARTICLE = gql(`fragment Article on Article {
  id key status title link body groups postedAt votingOpen votes locked
  poster @include(if: $named) posterName @include(if: $named)
}`);

// A body with more than this is cut short in a list.
const SHORT_BODY = { characters: 240, lines: 3 };
// Most sites refuse to be shown in a frame.
const OUTWARD_TARGET = top === self ? "_self" : "_blank";

const VOTE = gql(
  `mutation($id: ID!) {
  vote: articleVote(id: $id) { article { ...ViewerState } userErrors { code message field } }
}`,
  VIEWER_STATE,
);
const UNVOTE = gql(
  `mutation($id: ID!) {
  vote: articleUnvote(id: $id) { article { ...ViewerState } userErrors { code message field } }
}`,
  VIEWER_STATE,
);

/**
 * @param {import("./visitor.js").Visitor} visitor
 * @param {ReturnType<typeof import("./viewer-state.js").viewerStates>} states
 * @param {boolean} inFull Whether to show the whole of a long body.
 * @returns {(first: Article) => import("../lib/list.js").Row<Article>}
 */
export function articleRows(visitor, states, inFull) {
  const { whoVotes } = visitor.board;
  const dialogs = articleDialogs(visitor);

  /** @param {string} id @param {import("../lib/action.js").Attempt} attempt */
  async function toggle(id, attempt) {
    if (visitor.mustSignIn(whoVotes)) return toast(t("article.needsSignIn"), " ", howToSignIn());
    const mutation = states.of(id)?.viewerVoteStatus ? UNVOTE : VOTE;
    try {
      const { vote } = await visitor.act(attempt, (token) =>
        requestWithRetries(mutation, { id }, { token, ...attempt }),
      );
      await states.afterVote(id, vote.article);
    } catch (error) {
      // These two mean that the button was out of date, perhaps after an attempt with no answer.
      if (!hasCode(error, "ALREADY_VOTED", "NOT_VOTED")) throw error;
      await states.afterVote(id, null);
    }
  }

  return (article) => {
    const { id } = article;
    const ownPage = addressOf({ article: id });
    const button = h("button", { type: "button", class: "vote" });
    const title = h("a", { class: "title", rel: "noopener nofollow ugc", dir: "auto" });
    const body = h("p", { class: "body", dir: "auto" });
    const readAll = h("a", { href: ownPage }, t("article.readAll"));
    const badge = h("span");
    const age = h("span", { class: "age" });
    const note = h("span", { class: "note" });
    const tags = h("span", { class: "tags" });
    const host = h("span");
    const author = h("a", { class: "poster", dir: "auto" });
    const controls = articleControls(article, visitor, dialogs);
    const facts = [readAll, badge, host, author, age, note, tags, controls.element];
    onPress(button, (attempt) => toggle(id, attempt));
    return {
      element: h("li", {}, button, h("div", {}, title, body, h("p", { class: "facts" }, ...facts))),
      update(latest) {
        article = latest;
        const { link, status, votingOpen } = article;
        const state = states.of(id);
        const voided = state?.viewerVoteStatus === "VOIDED";
        const tally = t("count.votes", { count: article.votes });
        setText(button, count(article.votes));
        button.setAttribute("aria-label", `${tally}: ${article.title}`);
        button.setAttribute("aria-pressed", String(state?.viewerVoteStatus === "COUNTED"));
        enable(button, votingOpen && !voided && !visitor.isLeftOutOf(whoVotes));
        setText(title, article.title);
        title.href = link || ownPage;
        title.target = link ? OUTWARD_TARGET : "_self";
        setText(host, link.split(/[/?#]/)[2]?.replace(/^(.*@)?(www\.)?/, "") ?? "");
        setText(body, article.body ?? "");
        readAll.hidden = !body.classList.toggle("cut", !inFull && isLong(article.body ?? ""));
        badge.className = `badge ${status.toLowerCase()}`;
        setText(badge, status === "OPEN" ? "" : t(`status.${status}`));
        author.href = addressOf({ poster: article.poster });
        setText(author, posterOf(article));
        setText(age, ago(article.postedAt));
        const hasEnded = status === "OPEN" && !votingOpen;
        setText(note, voided ? t("article.voided") : hasEnded ? t("article.closed") : "");
        setContent(tags, ...article.groups.map((group) => groupLink(group)));
        controls.update(article, states.isOwn(id), state?.posterId);
      },
    };
  };
}

/** @param {string} body */
function isLong(body) {
  return body.length > SHORT_BODY.characters || body.split("\n").length > SHORT_BODY.lines;
}
