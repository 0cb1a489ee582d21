// The notice that posts are waiting for review: the visitor's own, or anyone's for moderators and staff.

import { byId, setText, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { keepRefreshing } from "../lib/refresh.js";
import { load } from "../lib/session.js";
import { oversees } from "../parts/account.js";
import { addressOf } from "./board.js";

const REFRESH_MS = 10_000;
// A count of all would be costly work, and the notice needs only to tell one from several.
const WAITING = gql(`query($board: ID!) {
  articles(board: $board, status: PENDING, order: NEW, first: 2) { nodes { title } }
}`);

/** Returns a function that reads them again. @param {import("./visitor.js").Visitor} visitor */
export function showWaiting(visitor) {
  const { board, user } = visitor;
  const link = byId("waiting-link", HTMLAnchorElement);
  link.href = addressOf({ status: "pending", order: "new" });
  const isListed = new URLSearchParams(location.search).get("status")?.toUpperCase() === "PENDING";
  let anyWaits = false;

  async function read() {
    if (isListed || !board.reviewFirst || !visitor.token) return;
    const { articles } = await visitor.read((token) => load(WAITING, { board: board.id }, token));
    const several = articles.nodes.length > 1;
    const own = several ? t("waiting.several") : t("waiting.one");
    anyWaits = articles.nodes.length > 0;
    setText("waiting-text", oversees(user) ? t("waiting.forReviewer") : own);
    setText(link, several ? t("waiting.list") : (articles.nodes[0]?.title ?? ""));
    showOnly({ waiting: anyWaits });
  }

  read().catch(console.error);
  keepRefreshing(REFRESH_MS, async () => (anyWaits || oversees(user)) && read());
  return read;
}
