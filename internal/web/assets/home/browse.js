// The links that choose which articles to read: an order, a search, a status, a group, a poster's, or the reader's own posts or votes.
/** @import { Article } from "#graphql" */
/** @import { ArticleOrder, ArticleStatus } from "#schema" */

import { perform } from "../lib/action.js";
import { byId, h, setContent, showOnly } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { phrase, t } from "../lib/language.js";
import { load } from "../lib/session.js";
import { howToSignIn, oversees, takesPart } from "../parts/account.js";
import { addressOf, addressWith, isHome } from "./board.js";

/**
 * @typedef {object} Selection
 * @property {string} board
 * @property {ArticleOrder} order
 * @property {string} [search]
 * @property {ArticleStatus} [status]
 * @property {string} [group]
 * @property {string} [poster]
 * @property {boolean} postedByViewer The poster is the reader, whose id stays out of the address.
 * @property {true} [votedByViewer]
 * @property {string} [only] One article's id.
 */

/** @type {ArticleOrder[]} */
const ORDERS = ["HOT", "TOP", "NEW"];
/** @type {ArticleStatus[]} */
const STATUSES = ["OPEN", "DONE", "PENDING"];
const GUEST_ID = /^guest-[a-z2-7]{26}$/;
const GROUPS = gql(
  "query($board: ID!) { groups(board: $board, first: 100) { name articleCount } }",
);

/** Shows the links, and returns what the address has chosen. @param {import("./visitor.js").Visitor} visitor */
export function showSelection({ board, user }) {
  const params = new URLSearchParams(location.search);
  const param = (/** @type {string} */ name) => params.get(name)?.trim() || undefined;
  const postedByViewer = params.has("posted");
  /** @type {Selection} */
  const selection = {
    board: board.id,
    search: param("search"),
    status: STATUSES.find((name) => name === param("status")?.toUpperCase()),
    order: ORDERS.find((name) => name === param("order")?.toUpperCase()) ?? ORDERS[0],
    group: param("group"),
    poster: postedByViewer ? user?.viewer.id : param("poster"),
    postedByViewer,
    votedByViewer: params.has("voted") || undefined,
    only: param("article"),
  };
  const { search, status, poster, votedByViewer, only } = selection;
  showOrders(selection);
  offerSearch(selection, board.reviewFirst || oversees(user));
  showTitle(selection);
  offerFeed(selection);
  // The groups are read only when they are unfolded. Arriving by themselves, they would push the ranking down.
  byId("all-groups").addEventListener("toggle", () => perform(() => showGroups(board.id)));
  if (only) byId("ranking").dataset.empty = t("articles.missing");
  if (votedByViewer) byId("ranking").dataset.empty = t("articles.noVotes");
  if (search || status) byId("ranking").dataset.empty = t("list.noMatch");
  if (!user && (votedByViewer || postedByViewer)) {
    const reason = votedByViewer ? t("articles.votedNeedsSignIn") : t("articles.postedNeedsSignIn");
    setContent(byId("needs-sign-in"), reason, " ", howToSignIn());
  }
  if (poster) byId("review-poster", HTMLAnchorElement).href = reviewAddress(poster, board.id);
  byId("all-articles", HTMLAnchorElement).href = addressOf();
  byId("posted", HTMLAnchorElement).href = addressOf({ posted: "", order: "new" });
  byId("voted", HTMLAnchorElement).href = addressOf({ voted: "", order: "new" });
  showOnly({
    "all-articles": isNarrowed(selection),
    voted: takesPart(user) && !votedByViewer,
    posted: takesPart(user) && !postedByViewer,
    "review-poster": poster && !postedByViewer && oversees(user),
  });
  return selection;
}

/** @param {Selection} selection */
export function isNarrowed({ search, status, group, poster, postedByViewer, votedByViewer, only }) {
  return Boolean(search || status || group || poster || postedByViewer || votedByViewer || only);
}

/** Returns "" for an anonymous article, and for a site's own item, whose poster only put it there. @param {Article} article */
export function posterOf({ key, poster, posterName }) {
  if (key !== null || !poster || poster === "anonymous") return "";
  return posterName ?? (GUEST_ID.test(poster) ? t("article.guest") : poster);
}

/** A poster's page in the console, where they can be banned. @param {string} person @param {string} on A board's id. */
export function reviewAddress(person, on) {
  return `/admin?${new URLSearchParams({ person, ...(on !== "main" && { on }) })}`;
}

/** @param {Selection} selection @param {Article} [first] The list's first article, for its poster's name. */
export function showTitle({ group, poster, postedByViewer, votedByViewer }, first) {
  const title = byId("articles-title");
  if (votedByViewer) setContent(title, t("articles.voted"));
  else if (postedByViewer) setContent(title, t("articles.posted"));
  else if (poster)
    setContent(title, ...phrase("articles.by", { poster: (first && posterOf(first)) || poster }));
  else if (group) setContent(title, ...phrase("articles.inGroup", { group }));
}

/** @param {Selection} selection */
function showOrders({ order, only }) {
  for (const name of ORDERS) {
    const href = addressWith({ order: name.toLowerCase() });
    const current = name === order && !only ? "page" : "false";
    byId("orders").append(h("a", { href, "aria-current": current }, t(`order.${name}`)));
  }
}

/** @param {Selection} selection @param {boolean} offersPending */
function offerSearch({ search, status }, offersPending) {
  const words = byId("search", HTMLInputElement);
  const filter = byId("status", HTMLSelectElement);
  for (const name of STATUSES) {
    if (name === "PENDING" && !offersPending && status !== name) continue;
    filter.add(
      new Option(t(`status.${name}`), name.toLowerCase(), name === status, name === status),
    );
  }
  words.defaultValue = search ?? "";
  const form = byId("search-form", HTMLFormElement);
  /** @param {Event} event */
  function find(event) {
    event.preventDefault();
    const choices = { search: words.value.trim() || undefined, status: filter.value || undefined };
    location.assign(addressWith(choices));
  }
  form.addEventListener("submit", find);
  filter.addEventListener("change", find);
  // After Back, a browser restores what was entered last, which is the next page's choice.
  addEventListener("pageshow", ({ persisted }) => persisted && form.reset());
}

/** A feed is of a whole ranking, a group or a poster, and its reader has no sign-in. @param {Selection} selection */
function offerFeed(selection) {
  const { board, order, group, poster } = selection;
  if (isNarrowed({ ...selection, group: undefined, poster: undefined })) {
    return byId("feed-link").remove();
  }
  const narrowed = new URLSearchParams({
    ...(!isHome && { board }),
    ...(group && { group }),
    ...(poster && { poster }),
  });
  const href = `/feeds/${order.toLowerCase()}.atom?${narrowed}`.replace(/\?$/, "");
  byId("feed", HTMLAnchorElement).href = href;
  showOnly({ feed: true });
  byId("feed-link", HTMLLinkElement).href = href;
}

/** @param {string} board */
async function showGroups(board) {
  if (!byId("all-groups", HTMLDetailsElement).open) return;
  const { groups } = await load(GROUPS, { board });
  const links = groups.map(({ name, articleCount }) =>
    h("li", {}, groupLink(name, " ", h("small", {}, count(articleCount)))),
  );
  byId("groups").replaceChildren(...links);
  byId("groups").classList.add("loaded");
}

/** @param {string} group @param {(Node | string)[]} more */
export function groupLink(group, ...more) {
  return h("a", { href: addressOf({ group }) }, h("bdi", {}, group), ...more);
}
