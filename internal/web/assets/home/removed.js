// The reader's own removed articles, shown where they would look for one: among their posts, or at its link.
/** @import { ResultOf } from "../lib/operation.js" */

import { byId, h, setContent, setText, showOnly } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { phrase, t } from "../lib/language.js";
import { pagedList } from "../lib/pages.js";
import { load } from "../lib/session.js";
import { takesPart } from "../parts/account.js";

/** @typedef {ResultOf<typeof REMOVED>["articles"]["nodes"][number]} Removed */

const REFRESH_MS = 10_000;
const REMOVED = gql(`query($board: ID!, $poster: ID!, $after: String) {
  articles(board: $board, removed: true, poster: $poster, order: REMOVED, first: 100, after: $after) {
    nodes { id title poster removedAt removedBy removalReason } pageInfo { hasNextPage endCursor }
  }
}`);

/** @param {import("./browse.js").Selection} selection @param {import("./visitor.js").Visitor} visitor */
export function showRemoved({ poster, only }, { board, user }) {
  if (!user || !takesPart(user) || !(poster || only)) return;
  const { token, viewer } = user;
  /** @param {Removed} article */
  const isSought = (article) =>
    only ? article.id === only : poster === viewer.id || poster === article.poster;
  pagedList({
    list: byId("removed"),
    async read(after) {
      const { articles } = await load(
        REMOVED,
        { board: board.id, poster: viewer.id, after },
        token,
      );
      return { ...articles, nodes: articles.nodes.filter(isSought) };
    },
    createRow: removedRow,
    everyMs: REFRESH_MS,
    onShow: (articles) => showOnly({ "your-removed": articles.length > 0 }),
  });
}

/** @returns {import("../lib/list.js").Row<Removed>} */
function removedRow() {
  const heading = h("h3", { dir: "auto" });
  const removal = h("p", { class: "muted" });
  const why = h("p");
  return {
    element: h("li", { class: "card" }, heading, removal, why),
    update({ title, removedAt, removedBy, removalReason: reason }) {
      const time = removedAt ? moment(removedAt) : "";
      setText(heading, title);
      setText(
        removal,
        removedBy === "POSTER" ? t("removed.byYou", { time }) : t("removed.byModerator", { time }),
      );
      setContent(why, ...(reason ? phrase("removed.reason", { reason }) : []));
    },
  };
}
