// An article's row, with the button that votes and takes the vote back.
/** @import { Article } from "#graphql" */
/** @import { Account } from "../lib/session.js" */

import { onPress } from "../lib/action.js";
import { hasCode, requestWithRetries } from "../lib/api.js";
import { enable, h, setContent, setText } from "../lib/dom.js";
import { ago, count } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { howToSignIn } from "../parts/account.js";
import { groupLink } from "./browse.js";
import { articleControls } from "./controls.js";
import { articleDialogs } from "./post.js";
import { VIEWER_STATE } from "./viewer-state.js";

export const ARTICLE = gql(`fragment Article on Article {
  id title link poster posterName groups postedAt votingOpen votes locked
}`);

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
 * @param {Account | undefined} user @param {ReturnType<typeof import("./viewer-state.js").viewerStates>} states
 * @returns {(first: Article) => import("../lib/list.js").Row<Article>}
 */
export function articleRows(user, states) {
  const dialogs = articleDialogs(user);

  /** @param {string} id @param {import("../lib/action.js").Attempt} attempt */
  async function toggle(id, attempt) {
    if (!user) return toast(t("article.needsSignIn"), " ", howToSignIn());
    const mutation = states.of(id)?.viewerVoteStatus ? UNVOTE : VOTE;
    try {
      const { vote } = await requestWithRetries(
        mutation,
        { id },
        { token: user.token, ...attempt },
      );
      await states.afterVote(id, vote.article);
    } catch (error) {
      // These two mean that the button was out of date, perhaps after an attempt with no answer.
      if (!hasCode(error, "ALREADY_VOTED", "NOT_VOTED")) throw error;
      await states.afterVote(id, null);
    }
  }

  return (article) => {
    const { id, link } = article;
    const button = h("button", { type: "button", class: "vote" });
    const title = h("a", { class: "title", href: link, rel: "noopener nofollow ugc", dir: "auto" });
    const age = h("span", { class: "age" });
    const note = h("span", { class: "note" });
    const tags = h("span", { class: "tags" });
    const host = h("span", {}, link.split(/[/?#]/)[2].replace(/^(.*@)?(www\.)?/, ""));
    const author = h("a", { class: "poster", dir: "auto" });
    const controls = articleControls(article, user, dialogs);
    const facts = [host, author, age, note, tags, controls.element];
    onPress(button, (attempt) => toggle(id, attempt));
    return {
      element: h("li", {}, button, h("div", {}, title, h("p", { class: "facts" }, ...facts))),
      update(latest) {
        article = latest;
        const state = states.of(id);
        const voided = state?.viewerVoteStatus === "VOIDED";
        const tally = t("count.votes", { count: article.votes });
        setText(button, count(article.votes));
        button.setAttribute("aria-label", `${tally}: ${article.title}`);
        button.setAttribute("aria-pressed", String(state?.viewerVoteStatus === "COUNTED"));
        enable(button, article.votingOpen && !voided);
        setText(title, article.title);
        author.href = `/?${new URLSearchParams({ poster: article.poster })}`;
        setText(author, article.posterName ?? article.poster);
        setText(age, ago(article.postedAt));
        setText(note, voided ? t("article.voided") : article.votingOpen ? "" : t("article.closed"));
        setContent(tags, ...article.groups.map((group) => groupLink(group)));
        controls.update(article, state?.posterId);
      },
    };
  };
}
