// The links that choose which articles to read: an order, a group, a poster's, or the reader's own posts or votes.
/** @import { Account, Article } from "../lib/types.js" */
import { perform } from "../lib/action.js";
import { byId, h, setContent, showOnly } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { phrase, t } from "../lib/language.js";
import { load } from "../lib/session.js";
import { howToSignIn, oversees, takesPart } from "../parts/account.js";

/**
 * @typedef {object} Choice
 * @property {string} order
 * @property {string} [group]
 * @property {string} [poster]
 * @property {boolean} postedByViewer The poster is the reader, whose id stays out of the address.
 * @property {true} [votedByViewer]
 * @property {string} [only] One article's id.
 */

const ORDERS = ["HOT", "TOP", "NEW"];
const GROUPS = "{ groups(first: 100) { name articleCount } }";

/** Shows the links, and returns what the address has chosen. @param {Account | undefined} user */
export function showChoices(user) {
  const wishes = new URLSearchParams(location.search);
  const wish = (/** @type {string} */ name) => wishes.get(name)?.trim() || undefined;
  const postedByViewer = wishes.has("posted");
  /** @type {Choice} */
  const choice = {
    order: ORDERS.find((name) => name === wish("order")?.toUpperCase()) ?? ORDERS[0],
    group: wish("group"),
    poster: postedByViewer ? user?.viewer.id : wish("poster"),
    postedByViewer,
    votedByViewer: wishes.has("voted") || undefined,
    only: wish("article"),
  };
  const { group, poster, votedByViewer, only } = choice;
  showOrders(choice);
  showTitle(choice);
  offerFeed(choice);
  // Read when it is opened, so that it never moves the ranking under a finger by itself.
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
  return choice;
}

/** A poster's page in the console, where they can be banned. @param {string} person */
export function reviewAddress(person) {
  return `/admin?${new URLSearchParams({ person })}`;
}

/** @param {Choice} choice @param {Article} [first] One of the list, which knows its poster's name. */
export function showTitle({ group, poster, postedByViewer, votedByViewer }, first) {
  const title = byId("articles-title");
  if (votedByViewer) setContent(title, t("articles.voted"));
  else if (postedByViewer) setContent(title, t("articles.posted"));
  else if (poster)
    setContent(title, ...phrase("articles.by", { poster: first?.posterName ?? poster }));
  else if (group) setContent(title, ...phrase("articles.inGroup", { group }));
}

/** @param {Choice} choice */
function showOrders({ order, only }) {
  const wishes = new URLSearchParams(location.search);
  wishes.delete("article");
  for (const name of ORDERS) {
    wishes.set("order", name.toLowerCase());
    const current = name === order && !only ? "page" : "false";
    byId("orders").append(
      h("a", { href: `/?${wishes}`, "aria-current": current }, t(`order.${name}`)),
    );
  }
}

/** A feed's reader has no sign-in, so a user's own lists have no feed. @param {Choice} choice */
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
  /** @type {{groups: {name: string, articleCount: number}[]}} */
  const { groups } = await load(GROUPS);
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
