// The live ranking. Counts always move; rows move only while nobody is aiming at one.
/** @import { Account, Article } from "../lib/types.js" */
import { byId, h, onPress, showOnly } from "../lib/dom.js";
import { keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { complain } from "../lib/messages.js";
import { load } from "../lib/session.js";
import { ARTICLE_FIELDS, articleRows } from "./article.js";

const PAGE_SIZE = 25;
const MAX_ARTICLES = 100;
const ORDERS = ["Hot", "Top", "New"];
const RANKING = `subscription($order: ArticleOrder!, $group: String, $first: Int!) {
  liveRanking(order: $order, group: $group, first: $first) { ${ARTICLE_FIELDS} }
}`;
const DROPPED = `subscription($ids: [ID!]!) { liveArticles(ids: $ids) { ${ARTICLE_FIELDS} } }`;

// A finger gives no warning, so on a touch screen the order changes only on request.
const touchOnly = matchMedia("(hover: none)");

/** @param {Account | undefined} user */
export function showRanking(user) {
  const { order, group } = showOrders();
  const list = byId("ranking");
  const rows = articleRows(user);
  const showRows = keyedList(list, rows.create);
  /** @type {Article[]} */
  let latest = [];
  /** @type {Article[]} */
  let shown = [];
  let first = PAGE_SIZE;
  let moveNext = false;
  let stopRanking = () => {};
  let dropped = { ids: "", stop() {} };

  const isAimedAt = () => touchOnly.matches || list.matches(":hover, :has(:focus-visible)");

  /** @param {Article[]} fresh @param {boolean} move */
  function render(fresh, move) {
    const freshest = (/** @type {Article} */ old) => fresh.find(({ id }) => id === old.id) ?? old;
    shown = move || shown.length === 0 ? latest : shown.map(freshest);
    showRows(shown);
    const inOrder = idsOf(shown).join() === idsOf(latest).join();
    byId("reorder").classList.toggle("idle", inOrder);
    showOnly({ more: latest.length >= first && first < MAX_ARTICLES });
    watchDropped(idsOf(shown).filter((id) => !idsOf(latest).includes(id)));
    rows.lookUpVotes({ order, group, first }).catch(complain);
  }

  /** @param {string[]} ids Rows that have left the ranking but not yet the page. */
  function watchDropped(ids) {
    if (ids.join() === dropped.ids) return;
    dropped.stop();
    const update = (/** @type {any} */ data) => render(data.liveArticles.filter(Boolean), false);
    dropped = { ids: ids.join(), stop: ids.length ? watch(DROPPED, { ids }, update) : () => {} };
  }

  function subscribe() {
    const stopFormer = stopRanking;
    stopRanking = watch(RANKING, { order, group, first }, ({ liveRanking }) => {
      latest = liveRanking;
      render(latest, moveNext || !isAimedAt());
      moveNext = false;
    });
    stopFormer();
  }

  list.addEventListener("pointerleave", () => isAimedAt() || render(latest, true));
  onPress(byId("reorder"), () => render(latest, true));
  onPress(byId("more"), () => {
    first += PAGE_SIZE;
    moveNext = true;
    subscribe();
  });
  // A query says what is wrong with a group's name, where a subscription would be tried for ever.
  const check = "query($group: String) { articles(group: $group, first: 1) { nodes { id } } }";
  if (group) load(check, { group }).then(subscribe, complain);
  else subscribe();
}

/** @param {Article[]} articles */
function idsOf(articles) {
  return articles.map(({ id }) => id);
}

/** Shows the links that choose a ranking, and returns the one that the address names. */
function showOrders() {
  const wishes = new URLSearchParams(location.search);
  const group = wishes.get("group")?.trim() || undefined;
  const wished = wishes.get("order")?.toLowerCase();
  const order = ORDERS.find((name) => name.toLowerCase() === wished) ?? ORDERS[0];
  for (const name of ORDERS) {
    wishes.set("order", name.toLowerCase());
    const current = name === order ? "page" : "false";
    byId("orders").append(h("a", { href: `/?${wishes}`, "aria-current": current }, name));
  }
  if (group) byId("articles-title").append(" in ", h("bdi", {}, group));
  return { order: order.toUpperCase(), group };
}
