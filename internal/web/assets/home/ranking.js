// The live ranking. Counts always update, but rows are reordered only while the user is not about to press one.
/** @import { Article } from "#graphql" */
/** @import { Account } from "../lib/session.js" */

import { onPress } from "../lib/action.js";
import { byId } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { isUnderMouse, keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { pagedList } from "../lib/pages.js";
import { keepRefreshing } from "../lib/refresh.js";
import { load } from "../lib/session.js";
import { ARTICLE, articleRows } from "./article.js";
import { showSelection, showTitle } from "./browse.js";
import { showRemoved } from "./removed.js";
import { viewerStates } from "./viewer-state.js";

// The API's default, for a page and for a subscription.
const PAGE_SIZE = 25;
const MAX_IDS_WATCHED_TOGETHER = 100;
const PAGES_EVERY_MS = 10_000;
const AGES_EVERY_MS = 20_000;
const PAGE = gql(
  `query($order: ArticleOrder!, $group: String, $poster: ID, $votedByViewer: Boolean, $after: String) {
  articles(order: $order, group: $group, poster: $poster, votedByViewer: $votedByViewer, after: $after) {
    nodes { ...Article } pageInfo { hasNextPage endCursor }
  }
}`,
  ARTICLE,
);
const ONE = gql("query($id: ID!) { article(id: $id) { ...Article } }", ARTICLE);
const LEADERS = gql(
  `subscription($order: ArticleOrder!, $group: String) {
  liveRanking(order: $order, group: $group) { ...Article }
}`,
  ARTICLE,
);
const OTHERS = gql(
  "subscription($ids: [ID!]!) { liveArticles(ids: $ids) { ...Article } }",
  ARTICLE,
);

// A touch screen has no hover to show that a press is coming, so its order changes only on request.
const touchOnly = matchMedia("(hover: none)");

/** @param {Account | undefined} user */
export function showRanking(user) {
  const selection = showSelection(user);
  const { only, postedByViewer, ...ranking } = selection;
  if ((ranking.votedByViewer || postedByViewer) && !user) return;
  showRemoved(selection, user);
  // Only a whole ranking or a group's has a subscription. Other lists watch their rows by id.
  const hasLeaders = !only && !ranking.poster && !ranking.votedByViewer;
  const token = hasLeaders ? undefined : user?.token;
  const list = byId("ranking");
  const states = viewerStates(user, draw);
  const showRows = keyedList(list, articleRows(user, states));
  /** @type {Map<string, Article | null>} The newest value of each, or null once it is removed. */
  const known = new Map();
  const watchOthers = articleWatcher((ids, articles) => {
    for (const [i, id] of ids.entries()) known.set(id, articles[i]);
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

  function draw(now = false) {
    const articles = shown.flatMap((id) => known.get(id) ?? []);
    showRows(articles, now);
    states.follow(articles);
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
    const grown = liveRanking.length === PAGE_SIZE && !hasSecondPage();
    leaders = liveRanking.map(({ id }) => id);
    // The ranking may have got its second page, which only a query can tell.
    if (grown && !pages.hasMore() && leaders.some((id) => !paged.includes(id))) {
      pages.sync().catch(console.error);
    }
    arrange(!isAimedAt());
  }

  const pages = pagedList({
    list,
    async read(after) {
      if (!only) return (await load(PAGE, { ...ranking, after }, token)).articles;
      const { article } = await load(ONE, { id: only });
      return { nodes: article ? [article] : [], pageInfo: { hasNextPage: false, endCursor: null } };
    },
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
 * @param {(ids: string[], articles: (Article | null)[]) => void} take
 */
function articleWatcher(take) {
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
        stop ?? watch(OTHERS, { ids }, (data) => take(ids, data.liveArticles)),
      );
    }
    for (const [name, stop] of former) if (!groups.has(name)) stop();
  };
}
