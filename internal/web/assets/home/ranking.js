// The live ranking. Counts always move; rows move only while nobody is aiming at one.
/** @import { Account, Article } from "../lib/types.js" */
import { onPress } from "../lib/action.js";
import { byId } from "../lib/dom.js";
import { isUnderMouse, keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { PAGE_INFO, pagedList } from "../lib/pages.js";
import { load } from "../lib/session.js";
import { ARTICLE_FIELDS, articleRows } from "./article.js";
import { showChoices, showTitle } from "./browse.js";
import { articleMarks } from "./marks.js";

// The API's default, for a page and for a subscription.
const PAGE_SIZE = 25;
const MAX_IDS_WATCHED_TOGETHER = 100;
const AGES_EVERY_MS = 20_000;
const PAGE = `query($order: ArticleOrder!, $group: String, $poster: ID, $votedByViewer: Boolean, $after: String) {
  articles(order: $order, group: $group, poster: $poster, votedByViewer: $votedByViewer, after: $after) {
    nodes { ${ARTICLE_FIELDS} } ${PAGE_INFO}
  }
}`;
const ONE = `query($id: ID!) { article(id: $id) { ${ARTICLE_FIELDS} } }`;
const LEADERS = `subscription($order: ArticleOrder!, $group: String) {
  liveRanking(order: $order, group: $group) { ${ARTICLE_FIELDS} }
}`;
const OTHERS = `subscription($ids: [ID!]!) { liveArticles(ids: $ids) { ${ARTICLE_FIELDS} } }`;

// A finger gives no warning, so on a touch screen the order changes only on request.
const touchOnly = matchMedia("(hover: none)");

/** @param {Account | undefined} user */
export function showRanking(user) {
  const { only, ...ranking } = showChoices(user);
  if (ranking.votedByViewer && !user) return;
  // Only a whole ranking or a group's has a subscription. Other lists watch their rows by id.
  const hasLeaders = !only && !ranking.poster && !ranking.votedByViewer;
  const token = hasLeaders ? undefined : user?.token;
  const list = byId("ranking");
  const marks = articleMarks(user, draw);
  const showRows = keyedList(list, articleRows(user, marks));
  /** @type {Map<string, Article | null>} The newest value of each, or null once it is removed. */
  const known = new Map();
  const watchOthers = articleWatcher((ids, articles) => {
    for (const [i, id] of ids.entries()) known.set(id, articles[i]);
    arrange(false);
  });
  /** @type {string[] | undefined} The ids of the live first page. */
  let leaders;
  /** @type {string[]} */
  let paged = [];
  /** @type {string[]} */
  let shown = [];
  let subscribed = !hasLeaders;

  const isAimedAt = () =>
    touchOnly.matches || isUnderMouse(list) || list.querySelector(":focus-visible") !== null;

  function draw(now = false) {
    const articles = shown.flatMap((id) => known.get(id) ?? []);
    showRows(articles, now);
    marks.follow(articles);
  }

  /** @param {boolean} move @param {boolean} [now] */
  function arrange(move, now = false) {
    // Below the first page, a row that has left the leaders must stay, or the list would have a gap.
    const rest = paged.length > PAGE_SIZE ? [...shown, ...paged] : [];
    const wanted = [...new Set([...(leaders ?? paged), ...rest])].filter((id) => known.get(id));
    shown = shown.filter((id) => known.get(id));
    if (move || shown.length === 0) shown = wanted;
    byId("reorder").classList.toggle("idle", shown.join() === wanted.join());
    watchOthers(leaders || !hasLeaders ? shown.filter((id) => !leaders?.includes(id)) : []);
    draw(now);
  }

  /** @param {{liveRanking: Article[]}} data */
  function takeLeaders({ liveRanking }) {
    for (const article of liveRanking) known.set(article.id, article);
    const grown = liveRanking.length === PAGE_SIZE && paged.length <= PAGE_SIZE;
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
      for (const article of articles) if (!known.has(article.id)) known.set(article.id, article);
      showTitle(ranking, articles[0]);
      paged = articles.map(({ id }) => id);
      // Show more adds rows below, and leaves those that the reader has passed where they are.
      if (now) shown = [...new Set([...shown, ...paged])];
      arrange(false, now);
      if (!subscribed) watch(LEADERS, ranking, takeLeaders);
      subscribed = true;
    },
  });

  const catchUp = () => byId("reorder").matches(".idle") || isAimedAt() || arrange(true);
  addEventListener("pointermove", catchUp);
  onPress(byId("reorder"), () => arrange(true, true));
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
