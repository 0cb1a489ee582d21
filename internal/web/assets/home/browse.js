// The links that choose which articles to read: an order, a group, a poster's, or the reader's own posts or votes.
/** @import { Article } from "#graphql" */
/** @import { ArticleOrder } from "#schema" */
/** @import { Account } from "../lib/session.js" */

import { perform } from "../lib/action.js";
import { byId, h, setContent, showOnly } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { phrase, t } from "../lib/language.js";
import { load } from "../lib/session.js";
import { howToSignIn, oversees, takesPart } from "../parts/account.js";

/**
 * @typedef {object} Selection
 * @property {ArticleOrder} order
 * @property {string} [group]
 * @property {string} [poster]
 * @property {boolean} postedByViewer The poster is the reader, whose id stays out of the address.
 * @property {true} [votedByViewer]
 * @property {string} [only] One article's id.
 */

/** @type {ArticleOrder[]} */
const ORDERS = ["HOT", "TOP", "NEW"];
const GROUPS = gql("{ groups(first: 100) { name articleCount } }");

/** Shows the links, and returns what the address has chosen. @param {Account | undefined} user */
export function showSelection(user) {
  const params = new URLSearchParams(location.search);
  const param = (/** @type {string} */ name) => params.get(name)?.trim() || undefined;
  const postedByViewer = params.has("posted");
  /** @type {Selection} */
  const selection = {
    order: ORDERS.find((name) => name === param("order")?.toUpperCase()) ?? ORDERS[0],
    group: param("group"),
    poster: postedByViewer ? user?.viewer.id : param("poster"),
    postedByViewer,
    votedByViewer: params.has("voted") || undefined,
    only: param("article"),
  };
  const { group, poster, votedByViewer, only } = selection;
  showOrders(selection);
  showTitle(selection);
  offerFeed(selection);
  // The groups are read only when they are unfolded. Arriving by themselves, they would push the ranking down.
  byId("all-groups").addEventListener("toggle", () => perform(showGroups));
  if (only) byId("ranking").dataset.empty = t("articles.missing");
  if (votedByViewer) byId("ranking").dataset.empty = t("articles.noVotes");
  if (!user && (votedByViewer || postedByViewer)) {
    const reason = votedByViewer ? t("articles.votedNeedsSignIn") : t("articles.postedNeedsSignIn");
    setContent(byId("needs-sign-in"), reason, " ", howToSignIn());
  }
  if (poster) byId("review-poster", HTMLAnchorElement).href = reviewAddress(poster);
  showOnly({
    "all-articles": group || poster || postedByViewer || votedByViewer || only,
    voted: takesPart(user) && !votedByViewer,
    posted: takesPart(user) && !postedByViewer,
    "review-poster": poster && !postedByViewer && oversees(user),
  });
  return selection;
}

/** A poster's page in the console, where they can be banned. @param {string} person */
export function reviewAddress(person) {
  return `/admin?${new URLSearchParams({ person })}`;
}

/** @param {Selection} selection @param {Article} [first] The list's first article, for its poster's name. */
export function showTitle({ group, poster, postedByViewer, votedByViewer }, first) {
  const title = byId("articles-title");
  if (votedByViewer) setContent(title, t("articles.voted"));
  else if (postedByViewer) setContent(title, t("articles.posted"));
  else if (poster)
    setContent(title, ...phrase("articles.by", { poster: first?.posterName ?? poster }));
  else if (group) setContent(title, ...phrase("articles.inGroup", { group }));
}

/** @param {Selection} selection */
function showOrders({ order, only }) {
  const params = new URLSearchParams(location.search);
  params.delete("article");
  for (const name of ORDERS) {
    params.set("order", name.toLowerCase());
    const current = name === order && !only ? "page" : "false";
    byId("orders").append(
      h("a", { href: `/?${params}`, "aria-current": current }, t(`order.${name}`)),
    );
  }
}

/** A feed's reader has no sign-in, so a user's own lists have no feed. @param {Selection} selection */
function offerFeed({ order, group, poster, postedByViewer, votedByViewer, only }) {
  if (postedByViewer || votedByViewer || only) return byId("feed-link").remove();
  const narrowed = new URLSearchParams({ ...(group && { group }), ...(poster && { poster }) });
  const href = `/feeds/${order.toLowerCase()}.atom?${narrowed}`.replace(/\?$/, "");
  byId("feed", HTMLAnchorElement).href = href;
  showOnly({ feed: true });
  byId("feed-link", HTMLLinkElement).href = href;
}

async function showGroups() {
  if (!byId("all-groups", HTMLDetailsElement).open) return;
  const { groups } = await load(GROUPS, {});
  const links = groups.map(({ name, articleCount }) =>
    h("li", {}, groupLink(name, " ", h("small", {}, count(articleCount)))),
  );
  byId("groups").replaceChildren(...links);
  byId("groups").classList.add("loaded");
}

/** @param {string} group @param {(Node | string)[]} more */
export function groupLink(group, ...more) {
  return h("a", { href: `/?${new URLSearchParams({ group })}` }, h("bdi", {}, group), ...more);
}
