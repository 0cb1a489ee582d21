// An article's row, with the button that votes and takes the vote back.
/** @import { Account, Article } from "../lib/types.js" */
import { hasCode, insist, REFUSALS } from "../lib/api.js";
import { enable, h, onPress, setText } from "../lib/dom.js";
import { ago, count, plural } from "../lib/format.js";
import { complain, toast } from "../lib/messages.js";

export const ARTICLE_FIELDS = "id title link poster posterName groups postedAt votingOpen votes";

const VOTE = `mutation($id: ID!) { articleVote(id: $id) { ${REFUSALS} } }`;
const UNVOTE = `mutation($id: ID!) { articleUnvote(id: $id) { ${REFUSALS} } }`;
const VOTED = `query($order: ArticleOrder!, $group: String, $first: Int!) {
  articles(order: $order, group: $group, first: $first) { nodes { id viewerHasVoted } }
}`;

/** @param {Account | undefined} user */
export function articleRows(user) {
  const token = user?.token;
  /** @type {Map<string, HTMLElement>} The buttons whose state nobody has asked the server for. */
  const unknown = new Map();

  /** @param {Article} first @returns {import("../lib/list.js").Row<Article>} */
  function create({ id, link, poster, posterName }) {
    const button = h("button", { type: "button", class: "vote", "aria-pressed": "false" });
    const title = h("a", { class: "title", href: link, rel: "noopener nofollow ugc", dir: "auto" });
    const age = h("span");
    const tags = h("span", { class: "tags" });
    const host = link.split(/[/?#]/)[2].replace(/^(.*@)?(www\.)?/, "");
    const facts = [h("span", {}, host), h("bdi", {}, posterName ?? poster), age, tags];
    if (user) unknown.set(id, button);
    onPress(button, () => (user ? toggle(id, button) : toast("Voting needs a sign-in.")));
    return {
      element: h("li", {}, button, h("div", {}, title, h("p", { class: "facts" }, ...facts))),
      update(article) {
        setText(button, count(article.votes));
        button.setAttribute("aria-label", `${plural(article.votes, "vote")}: ${article.title}`);
        enable(button, article.votingOpen);
        setText(title, article.title);
        setText(age, ago(article.postedAt));
        if (tags.dataset.groups === article.groups.join()) return;
        tags.dataset.groups = article.groups.join();
        tags.replaceChildren(...article.groups.map(tag));
      },
    };
  }

  /** @param {string} id @param {HTMLElement} button */
  async function toggle(id, button) {
    const voting = button.getAttribute("aria-pressed") !== "true";
    try {
      await insist(voting ? VOTE : UNVOTE, { id }, { token });
    } catch (error) {
      // These two mean that it is already as the user wants, perhaps from an unanswered attempt.
      if (!hasCode(error, "ALREADY_VOTED", "NOT_VOTED")) return complain(error);
    }
    button.setAttribute("aria-pressed", String(voting));
  }

  /**
   * viewerHasVoted comes from a query, to keep it out of the subscription that everyone shares.
   * @param {object} ranking The variables of the ranking that is shown.
   */
  async function lookUpVotes(ranking) {
    if (unknown.size === 0) return;
    const asked = new Map(unknown);
    unknown.clear();
    const { articles } = await insist(VOTED, ranking, { token });
    for (const { id, viewerHasVoted } of articles.nodes) {
      if (viewerHasVoted) asked.get(id)?.setAttribute("aria-pressed", "true");
    }
  }

  return { create, lookUpVotes };
}

/** @param {string} group */
function tag(group) {
  return h("a", { href: `/?${new URLSearchParams({ group })}` }, group);
}
