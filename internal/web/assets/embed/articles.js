// What the page knows of its articles. Any number of buttons may show one, and all of them follow it.
/** @import { Embedded, EmbeddedCount } from "#graphql" */
import { gql } from "../lib/gql.js";
import { keptListeners } from "./kept.js";
import { tokenListeners } from "./site-token.js";

export const COUNT = gql("fragment EmbeddedCount on Article { id votes votingOpen }");
export const ARTICLE = gql(
  "fragment Embedded on Article { ...EmbeddedCount title viewerVoteStatus }",
  COUNT,
);

/** @typedef {Embedded & {liveAt: number, votedAt: number}} Known With the moments of its last live value and vote. */

/** @type {Map<string, Known>} */
export const articles = new Map();
/** An article's id is the name of the event for its changes. "visitor" says that their votes must be read again. */
export const changes = new EventTarget();

let moments = 0;

/** Numbers what happens, so that a slow reply cannot replace something newer. */
export function now() {
  return ++moments;
}

/** @param {EmbeddedCount & Partial<Known>} fields */
function update(fields) {
  const blank = { title: "", viewerVoteStatus: null, liveAt: 0, votedAt: 0 };
  articles.set(fields.id, { ...blank, ...articles.get(fields.id), ...fields });
  changes.dispatchEvent(new Event(fields.id));
}

/** @param {EmbeddedCount} article */
export function takeLive(article) {
  update({ ...article, liveAt: now() });
}

/** @param {Embedded} article @param {number} askedAt @param {boolean} [isVote] */
export function takeReply(article, askedAt, isVote = false) {
  const known = articles.get(article.id);
  if (known && known.votedAt > askedAt) return;
  const { votes, votingOpen } = known && known.liveAt > askedAt ? known : article;
  update({ ...article, votes, votingOpen, ...(isVote && { votedAt: now() }) });
}

const readAgain = () => changes.dispatchEvent(new Event("visitor"));
tokenListeners.add((_, isAnotherUser) => isAnotherUser && readAgain());
keptListeners.add(({ name, value }) => name === "guest" && !value && readAgain());
// They may have voted in another tab.
document.addEventListener("visibilitychange", () => document.hidden || readAgain());
