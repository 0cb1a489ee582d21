// The board that the page shows: the one in its address, or main on the home page.

import { gql } from "../lib/gql.js";
import { load } from "../lib/session.js";

const RULES = gql(`fragment BoardRules on Board {
  id title whoPosts whoVotes reviewFirst anonymous requireLink
}`);
const BOARD = gql(
  "query($id: ID!) { board(id: $id) { ...BoardRules } captcha { provider siteKey } }",
  RULES,
);
/** The parameters that choose articles. Any other, such as lang, goes along with each link. */
const CHOICES = ["order", "group", "poster", "posted", "voted", "article", "search", "status"];

export const isHome = location.pathname === "/";

export function readBoard() {
  const id = isHome ? "main" : decodeURIComponent(location.pathname.slice("/b/".length)).trim();
  return load(BOARD, { id });
}

/** Loads the page anew if its board has gone, so that it says so. */
export async function leaveIfRemoved() {
  if (!isHome && !(await readBoard()).board) location.reload();
}

/** Returns this page's address with just these choices. @param {Record<string, string | undefined>} [choices] */
export function addressOf(choices = {}) {
  const params = new URLSearchParams(location.search);
  for (const name of CHOICES) params.delete(name);
  for (const [name, value] of Object.entries(choices)) {
    if (value !== undefined) params.set(name, value);
  }
  return `${location.pathname}?${params}`.replace(/\?$/, "");
}

/** Returns this page's address with some of its choices changed. @param {Record<string, string | undefined>} changes */
export function addressWith(changes) {
  const chosen = Object.fromEntries(new URLSearchParams(location.search));
  const kept = CHOICES.map((name) => [name, chosen[name]]);
  return addressOf({ ...Object.fromEntries(kept), article: undefined, ...changes });
}

/** @param {string} boardId @param {string} articleId */
export function articleAddress(boardId, articleId) {
  const path = boardId === "main" ? "/" : `/b/${boardId}`;
  return addressOf({ article: articleId }).replace(location.pathname, path);
}
