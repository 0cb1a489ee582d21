// A newest-first list whose first page is a subscription. Further pages are read now and then.
/** @import { Operation } from "../lib/operation.js" */
/** @import { Page } from "../lib/pages.js" */
import { keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { pagedList } from "../lib/pages.js";
import { keepRefreshing } from "../lib/refresh.js";

// The API's default, for a page and for a subscription.
const PAGE_SIZE = 25;
const REFRESH_MS = 10_000;

/**
 * @template {{id: string}} Item
 * @param {object} listing
 * @param {HTMLElement} listing.list
 * @param {Operation<{items: Item[]}, {}>} listing.subscription
 * @param {(after: string | null) => Promise<Page<Item>>} listing.read
 * @param {(item: Item) => import("../lib/list.js").Row<Item>} listing.createRow
 * @param {(items: Item[]) => void} [listing.onShow]
 */
export function liveList({ list, subscription, read, createRow, onShow }) {
  const showRows = keyedList(list, createRow);
  /** @type {Item[] | undefined} */
  let livePage;
  /** @type {Item[]} */
  let paged = [];
  let isStale = false;
  let stopWatching = () => {};

  function render(now = false) {
    const first = livePage ?? paged.slice(0, PAGE_SIZE);
    const end = paged.findIndex(({ id }) => id === first.at(-1)?.id);
    const extended = paged.length > PAGE_SIZE && first.length === PAGE_SIZE;
    const rest = extended ? paged.slice(end + 1) : [];
    const items = [...first, ...rest.filter(({ id }) => !first.some((item) => item.id === id))];
    if (livePage || paged.length > 0) showRows(items, now);
    onShow?.(items);
  }

  const pages = pagedList({
    list,
    read,
    /** @param {Item[]} items */
    show(items, now) {
      paged = items;
      render(now);
    },
  });

  function subscribe() {
    stopWatching();
    stopWatching = watch(subscription, {}, ({ items }) => {
      // A full first page that has changed may have gained or lost a second one.
      const last = (/** @type {Item[]} */ page) => page[PAGE_SIZE - 1]?.id;
      if (livePage && Boolean(last(livePage)) !== Boolean(last(items)))
        pages.sync().catch(console.error);
      else if (livePage && last(livePage) !== last(items)) isStale = true;
      livePage = items;
      render();
    });
  }

  subscribe();
  keepRefreshing(REFRESH_MS, async () => {
    if (isStale || paged.length > PAGE_SIZE) await pages.sync();
    isStale = false;
  });
  return {
    render,
    /** For a change that this user has made, which the subscription might be slow to bring. */
    reload() {
      livePage = undefined;
      subscribe();
      return pages.refresh();
    },
  };
}
