// <ovation-board>: the top of a ranking, live, with a button in each row.
/** @import { ArticleOrder, ArticleStatus } from "#schema" */
/** @import { Place } from "./element.js" */
import { h, setText } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { watch } from "../lib/live.js";
import { ARTICLE, COUNT, changes, now, takeLive, takeReply } from "./articles.js";
import { voteButton } from "./button.js";
import { complain } from "./element.js";
import { read, visitorToken } from "./voter.js";
import { t } from "./words.js";

const DEFAULT_ROWS = 10;
// A press this soon after a row has moved was meant for the row that was there before.
const IGNORE_PRESSES_MS = 900;
const READ = gql(
  `query($board: ID!, $order: ArticleOrder!, $group: String, $status: ArticleStatus, $first: Int!) {
  board(id: $board) { id }
  articles(board: $board, order: $order, group: $group, status: $status, first: $first) { nodes { link ...Embedded } }
}`,
  ARTICLE,
);
const LIVE = gql(
  `subscription($board: ID!, $order: ArticleOrder!, $group: String, $status: ArticleStatus, $first: Int!) {
  liveRanking(board: $board, order: $order, group: $group, status: $status, first: $first) { title link ...EmbeddedCount }
}`,
  COUNT,
);

/** @typedef {{id: string, title: string, link: string}} Item */

/** @param {Place} place */
export async function showList(place) {
  const { given, signal } = place;
  const variables = {
    board: given.board,
    order: /** @type {ArticleOrder} */ (given.order?.toUpperCase() || "HOT"),
    status: /** @type {ArticleStatus | undefined} */ (given.status?.toUpperCase() || undefined),
    group: given.group || undefined,
    first: Number(given.first || DEFAULT_ROWS),
  };
  /** @type {Set<string>} The articles of which the visitor's vote has been read. */
  const known = new Set();

  async function readVotes() {
    const askedAt = now();
    const { board, articles } = await read(READ, variables);
    if (!board) throw new Error(`there is no board "${given.board}"`);
    for (const article of articles.nodes) {
      takeReply(article, askedAt);
      known.add(article.id);
    }
    return articles.nodes;
  }

  const first = await readVotes().catch(complain);
  if (!first || signal.aborted) return;
  const show = rowsIn(place);
  show(first);
  const stop = watch(LIVE, variables, async ({ liveRanking }) => {
    for (const article of liveRanking) takeLive(article);
    show(liveRanking);
    const hasNewRow = liveRanking.some(({ id }) => !known.has(id));
    if (hasNewRow && (await visitorToken().catch(() => {}))) readVotes().catch(complain);
  });
  signal.addEventListener("abort", stop);
  changes.addEventListener("visitor", () => readVotes().catch(complain), { signal });
}

/** Returns a function that shows items. Rows keep their places while the mouse is over them. @param {Place} place */
function rowsIn({ box, signal }) {
  const list = h("ol", { role: "list" });
  const empty = h("p", {}, t("embed.empty"));
  /** @type {Map<string, {element: HTMLElement, title: HTMLElement, timer?: number}>} */
  const rows = new Map();
  /** @type {Item[]} */
  let latest = [];
  let isUnderMouse = false;

  /** @param {Item} item */
  function rowOf({ id, title, link }) {
    let row = rows.get(id);
    if (!row) {
      const { button, status } = voteButton(id, box, signal);
      const text = h("a", { dir: "auto", rel: "nofollow ugc" });
      row = { element: h("li", {}, button, h("div", {}, text, status)), title: text };
      rows.set(id, row);
    }
    setText(row.title, title);
    if (link) row.title.setAttribute("href", link);
    else row.title.removeAttribute("href");
    return row;
  }

  function render() {
    const after = latest.map(rowOf);
    const before = [...list.children];
    const hasMoved = after.some((row, i) => row.element !== before[i]);
    empty.hidden = after.length > 0;
    if (isUnderMouse || (!hasMoved && after.length === before.length)) return;
    const focused = list.querySelector(":focus");
    list.replaceChildren(...after.map(({ element }) => element));
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    for (const [i, row] of after.entries()) {
      if (!before[i] || before[i] === row.element) continue;
      row.element.classList.add("moved");
      clearTimeout(row.timer);
      row.timer = window.setTimeout(() => row.element.classList.remove("moved"), IGNORE_PRESSES_MS);
    }
  }

  list.addEventListener("pointerenter", ({ pointerType }) => {
    isUnderMouse = pointerType === "mouse";
  });
  list.addEventListener("pointerleave", () => {
    isUnderMouse = false;
    render();
  });
  box.append(list, empty);
  return (/** @type {Item[]} */ items) => {
    latest = items;
    render();
  };
}
