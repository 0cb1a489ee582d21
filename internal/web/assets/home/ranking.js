// The live ranking. Counts always update, but rows are reordered only while the user is not about to press one.
/** @import { Article } from "#graphql" */

import { onPress } from "../lib/action.js";
import { byId, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { isUnderMouse, keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { pagedList } from "../lib/pages.js";
import { keepRefreshing } from "../lib/refresh.js";
import { load } from "../lib/session.js";
import { ARTICLE, articleRows } from "./article.js";
import { articleAddress, isHome, leaveIfRemoved } from "./board.js";
import { isNarrowed, showSelection, showTitle } from "./browse.js";
import { showRemoved } from "./removed.js";
import { viewerStates } from "./viewer-state.js";

// The API's default, for a page and for a subscription.
const PAGE_SIZE = 25;
const MAX_IDS_WATCHED_TOGETHER = 100;
const PAGES_EVERY_MS = 10_000;
const AGES_EVERY_MS = 20_000;
const PAGE = gql(
  `query($board: ID!, $order: ArticleOrder!, $search: String, $status: ArticleStatus, $group: String, $poster: ID,
  $votedByViewer: Boolean, $after: String, $named: Boolean!) {
  articles(board: $board, order: $order, search: $search, status: $status, group: $group, poster: $poster,
    votedByViewer: $votedByViewer, after: $after) {
    nodes { ...Article } pageInfo { hasNextPage endCursor }
  }
}`,
  ARTICLE,
);
const ONE = gql(
  "query($id: ID!, $named: Boolean!) { article(id: $id) { ...Article board { id } } }",
  ARTICLE,
);
const LEADERS = gql(
  `subscription($board: ID!, $order: ArticleOrder!, $status: ArticleStatus, $group: String, $named: Boolean!) {
  liveRanking(board: $board, order: $order, status: $status, group: $group) { ...Article }
}`,
  ARTICLE,
);
const OTHERS = gql(
  "subscription($ids: [ID!]!, $named: Boolean!) { liveArticles(ids: $ids) { ...Article } }",
  ARTICLE,
);

// A touch screen has no hover to show that a press is coming, so its order changes only on request.
const touchOnly = matchMedia("(hover: none)");

/** @param {import("./visitor.js").Visitor} visitor */
export function showRanking(visitor) {
  const { board, user } = visitor;
  const selection = showSelection(visitor);
  const { only, postedByViewer, ...choices } = selection;
  const named = !board.anonymous;
  const ranking = { ...choices, named };
  if ((ranking.votedByViewer || postedByViewer) && !user) return;
  showRemoved(selection, visitor);
  // Only a whole ranking, a group's or a status's has a subscription. Other lists watch their rows by id.
  const hasLeaders = !only && !ranking.poster && !ranking.votedByViewer && !ranking.search;
  const isSameForAll = hasLeaders && ranking.status !== "PENDING";
  const list = byId("ranking");
  const states = viewerStates(visitor, draw);
  const showRows = keyedList(list, articleRows(visitor, states, Boolean(only)));
  /** @type {Map<string, Article | null>} The newest value of each, or null once it has left this list. */
  const known = new Map();
  const watchOthers = articleWatcher(named, (ids, articles) => {
    for (const [i, id] of ids.entries()) known.set(id, ifListed(articles[i]));
    arrange(false);
  });
  /** @type {string[] | undefined} The ids of the live first page. */
  let leaders;
  /** @type {string[]} The ids on the pages that were last read. */
  let paged = [];
  /** @type {string[]} The leaders, then former leaders, then the paged ids. A former leader is on no later page until the next read. */
  let merged = [];
  /** @type {string[]} */
  let shown = [];
  let subscribed = !hasLeaders;

  const hasSecondPage = () => paged.length > PAGE_SIZE;
  const isAimedAt = () =>
    touchOnly.matches || isUnderMouse(list) || list.querySelector(":focus-visible") !== null;

  /** An article whose status changes may leave the list. @param {Article | null} article */
  function ifListed(article) {
    const statuses = ranking.status ? [ranking.status] : ["OPEN", "DONE"];
    return only || (article && statuses.includes(article.status)) ? article : null;
  }

  function draw(now = false) {
    const articles = shown.flatMap((id) => known.get(id) ?? []);
    showRows(articles, now);
    states.follow(articles);
    // An empty board has nothing to order or search, and the home page shows it only to those who can fill it.
    const isEmpty = articles.length === 0 && !isNarrowed(selection);
    const { whoPosts } = board;
    const mayPost = !visitor.mustSignIn(whoPosts) && !visitor.isLeftOutOf(whoPosts);
    showOnly({ articles: !isHome || !isEmpty || mayPost });
    byId("articles").classList.toggle("unfilled", isEmpty);
  }

  /** @param {boolean} move @param {boolean} [now] */
  function arrange(move, now = false) {
    merged = [...new Set([...(leaders ?? []), ...merged])];
    const wanted = (hasSecondPage() ? merged : (leaders ?? paged)).filter((id) => known.get(id));
    shown = shown.filter((id) => known.get(id));
    if (move || shown.length === 0) shown = wanted;
    const isInOrder = shown.join() === wanted.join();
    byId("reorder").classList.toggle("idle", isInOrder);
    byId("ordering").classList.toggle("pinned", hasSecondPage() && !isInOrder);
    watchOthers(leaders || !hasLeaders ? shown.filter((id) => !leaders?.includes(id)) : []);
    draw(now);
  }

  /** @param {{liveRanking: Article[]}} data */
  function takeLeaders({ liveRanking }) {
    for (const article of liveRanking) known.set(article.id, article);
    if (liveRanking.length === 0 && leaders?.length) leaveIfRemoved().catch(console.error);
    const grown = liveRanking.length === PAGE_SIZE && !hasSecondPage();
    leaders = liveRanking.map(({ id }) => id);
    // The ranking may have got its second page, which only a query can tell.
    if (grown && !pages.hasMore() && leaders.some((id) => !paged.includes(id))) {
      pages.sync().catch(console.error);
    }
    arrange(!isAimedAt());
  }

  /** @param {string | null} after @param {string | undefined} token */
  async function readPage(after, token) {
    if (!only) return (await load(PAGE, { ...ranking, after }, token)).articles;
    const { article } = await load(ONE, { id: only, named }, token);
    const isHere = article?.board.id === board.id;
    // Its own board's page has the rules that apply to it.
    if (article && !isHere) location.replace(articleAddress(article.board.id, only));
    return { nodes: isHere ? [article] : [], pageInfo: { hasNextPage: false, endCursor: null } };
  }

  const pages = pagedList({
    list,
    read: (after) => visitor.read((token) => readPage(after, isSameForAll ? undefined : token)),
    /** @param {Article[]} articles */
    show(articles, now) {
      // A subscription has a newer value of the rows that it watches.
      const watched = new Set([...shown, ...(leaders ?? [])]);
      for (const article of articles) if (!watched.has(article.id)) known.set(article.id, article);
      showTitle(selection, articles[0]);
      paged = articles.map(({ id }) => id);
      merged = paged;
      // Show more adds rows below, and leaves those that the reader has passed where they are.
      if (now) shown = [...new Set([...shown, ...paged])];
      arrange(!now && !isAimedAt(), now);
      // A row that climbed while the reader was paging has been on none of the pages.
      if (now && hasSecondPage() && !pages.hasMore())
        setTimeout(() => pages.sync().catch(console.error));
      if (!subscribed) watch(LEADERS, ranking, takeLeaders);
      subscribed = true;
    },
  });

  const reorderIfIdle = () => byId("reorder").matches(".idle") || isAimedAt() || arrange(true);
  addEventListener("pointermove", reorderIfIdle);
  onPress(byId("reorder"), () => arrange(true, true));
  // Only the leaders have a subscription that tells their order.
  keepRefreshing(PAGES_EVERY_MS, async () => (hasSecondPage() || !hasLeaders) && pages.sync());
  setInterval(() => shown.length > 0 && draw(), AGES_EVERY_MS);
}

/**
 * Returns a function that says which articles to keep watching by their ids.
 * @param {boolean} named
 * @param {(ids: string[], articles: (Article | null)[]) => void} take
 */
function articleWatcher(named, take) {
  /** @type {Map<string, () => void>} */
  let groups = new Map();
  return (/** @type {string[]} */ all) => {
    const former = groups;
    groups = new Map();
    for (let start = 0; start < all.length; start += MAX_IDS_WATCHED_TOGETHER) {
      const ids = all.slice(start, start + MAX_IDS_WATCHED_TOGETHER).sort();
      const stop = former.get(ids.join());
      groups.set(
        ids.join(),
        stop ?? watch(OTHERS, { ids, named }, (data) => take(ids, data.liveArticles)),
      );
    }
    for (const [name, stop] of former) if (!groups.has(name)) stop();
  };
}
