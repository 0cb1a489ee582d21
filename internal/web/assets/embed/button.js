// The button that shows an article's count, votes for it and takes the vote back.
import { ApiError, hasCode, Refusal } from "../lib/api.js";
import { enable, h, setText } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { ARTICLE, articles, changes, now, takeReply } from "./articles.js";
import { complain } from "./element.js";
import { read, send } from "./voter.js";
import { explain, language, t } from "./words.js";

const MESSAGE_MS = 7000;
const READ = gql("query($id: ID!) { article(id: $id) { ...Embedded } }", ARTICLE);
const VOTE = gql(
  `mutation($id: ID!) {
  vote: articleVote(id: $id) { article { ...Embedded } userErrors { code message field } }
}`,
  ARTICLE,
);
const UNVOTE = gql(
  `mutation($id: ID!) {
  vote: articleUnvote(id: $id) { article { ...Embedded } userErrors { code message field } }
}`,
  ARTICLE,
);

/**
 * @param {string} id One of a known article. @param {HTMLElement} box The element's.
 * @param {AbortSignal} signal
 */
export function voteButton(id, box, signal) {
  const button = h("button", { type: "button", class: "vote", part: "button" });
  const status = h("span", { role: "status" });
  let timer = 0;

  function render() {
    const article = articles.get(id);
    if (!article) return;
    const { title, votes, votingOpen, viewerVoteStatus } = article;
    setText(button, votes.toLocaleString(language()));
    button.setAttribute("aria-label", t("embed.vote", { title, count: votes }));
    button.setAttribute("aria-pressed", String(viewerVoteStatus === "COUNTED"));
    enable(button, votingOpen && viewerVoteStatus !== "VOIDED");
  }

  /** @param {string} text */
  function say(text) {
    setText(status, text);
    clearTimeout(timer);
    timer = window.setTimeout(() => setText(status, ""), MESSAGE_MS);
  }

  async function toggle() {
    const { votingOpen, viewerVoteStatus } = articles.get(id) ?? {};
    if (!votingOpen) return say(t("refusal.VOTING_CLOSED"));
    if (viewerVoteStatus === "VOIDED") return say(t("embed.voided"));
    say("");
    const askedAt = now();
    const { article } = await send(viewerVoteStatus ? UNVOTE : VOTE, id, box).then(
      ({ vote }) => vote,
      (error) => {
        // These two mean that the button was out of date, perhaps after an attempt with no answer.
        if (hasCode(error, "ALREADY_VOTED", "NOT_VOTED")) return read(READ, { id });
        throw error;
      },
    );
    if (article) takeReply(article, askedAt, true);
  }

  button.addEventListener("click", async ({ detail }) => {
    // The second click of a double click would take the vote back.
    if (detail > 1 || button.matches("[aria-busy=true], .moved *")) return;
    button.setAttribute("aria-busy", "true");
    await toggle().catch((error) => {
      if (hasCode(error, "NOT_SENT")) return;
      if (!(error instanceof Refusal)) (error instanceof ApiError ? complain : reportError)(error);
      say(explain(error));
    });
    button.removeAttribute("aria-busy");
  });
  button.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
  changes.addEventListener(id, render, { signal });
  render();
  return { button, status };
}
