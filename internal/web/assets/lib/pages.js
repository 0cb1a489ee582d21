// The one list for a connection: it pages to the end, searches, and keeps the reader's place.
import { onPress } from "./action.js";
import { h, setText } from "./dom.js";
import { t } from "./language.js";
import { keyedList } from "./list.js";
import { readPlace, savePlace } from "./place.js";
import { keepRefreshing } from "./refresh.js";
import { explain } from "./sentences.js";

const TYPING_PAUSE_MS = 250;

/**
 * @template Item
 * @typedef {{nodes: Item[], pageInfo: {hasNextPage: boolean, endCursor: string | null}}} Page
 */

/**
 * @template Item
 * @typedef {object} Listing
 * @property {HTMLElement} list It needs an id. Show more, and any failure, go after it or its table.
 * @property {(after: string | null, search: string | undefined) => Promise<Page<Item>>} read
 * @property {(item: Item) => import("./list.js").Row<Item>} [createRow]
 * @property {(items: Item[], now: boolean) => void} [show] Instead of createRow, to draw the rows oneself.
 * @property {HTMLInputElement} [search]
 * @property {number} [everyMs] How often to read the shown pages anew.
 * @property {(items: Item[]) => void} [onShow]
 */

/**
 * Loads the list. A failure shows in the list's own place, and never rejects.
 * @template {{id: string}} Item
 * @param {Listing<Item>} listing
 */
export function pagedList({ list, read, createRow, show, search, everyMs, onShow }) {
  if (createRow) show = keyedList(list, createRow);
  const more = h("button", { type: "button", class: "more", hidden: "" }, t("list.more"));
  const problem = h("p", { class: "notice bad", role: "status" });
  (list.closest(".scrolls") ?? list.closest("table") ?? list).after(problem, more);
  const whenEmpty = list.dataset.empty ?? "";
  /** @type {{pages: number, search?: string}} */
  let place = readPlace(list.id) ?? { pages: 1 };
  // On a slow device the search box can be typed in before its list is made.
  const typed = search?.value.trim();
  if (typed && typed !== place.search) place = { pages: 1, search: typed };
  /** @type {Page<Item>[]} */
  let pages = [];
  let latest = 0;
  let askedFor = 0;
  const items = () => [
    ...new Map(pages.flatMap(({ nodes }) => nodes).map((item) => [item.id, item])).values(),
  ];

  /** @param {Page<Item>[]} known The pages that need not be read again. @param {boolean} now */
  async function fetchPages(known, now) {
    const mine = ++latest;
    const fetched = [...known];
    while (fetched.length < place.pages && fetched.at(-1)?.pageInfo.hasNextPage !== false) {
      fetched.push(await read(fetched.at(-1)?.pageInfo.endCursor ?? null, place.search));
      if (mine !== latest) return;
    }
    pages = fetched;
    const hadFocus = document.activeElement === more;
    const firstNew = list.children.length;
    more.hidden = !pages.at(-1)?.pageInfo.hasNextPage;
    list.dataset.empty = place.search ? t("list.noMatch") : whenEmpty;
    setText(problem, "");
    show?.(items(), now);
    if (hadFocus) focusRow(list.children[firstNew]);
    onShow?.(items());
  }

  /** @param {Page<Item>[]} [known] */
  async function refresh(known = []) {
    askedFor++;
    try {
      await fetchPages(known, true);
    } catch (error) {
      const retry = h("button", { type: "button", class: "small" }, t("list.retry"));
      onPress(retry, () => refresh());
      problem.replaceChildren(t("list.failed"), " ", explain(error), " ", retry);
    }
    askedFor--;
    return items();
  }

  /** @param {typeof place} next @param {Page<Item>[]} known */
  function goTo(next, known) {
    place = next;
    savePlace(list.id, place);
    return refresh(known);
  }

  // While a new search is being read, the pages at hand are the old one's.
  onPress(more, () => goTo({ ...place, pages: place.pages + 1 }, askedFor ? [] : pages));
  if (search) {
    let timer = 0;
    if (!typed) search.value = place.search ?? "";
    search.addEventListener("input", () => {
      clearTimeout(timer);
      const find = () => goTo({ pages: 1, search: search.value.trim() || undefined }, []);
      timer = window.setTimeout(find, TYPING_PAUSE_MS);
    });
  }
  /** Reads the pages anew without the user's asking, so rows under the mouse stay. It may reject. */
  const sync = async () => askedFor || fetchPages([], false);
  if (everyMs) keepRefreshing(everyMs, sync);
  return { loaded: refresh(), refresh: () => refresh(), sync, hasMore: () => !more.hidden };
}

/**
 * Takes the keyboard to the first row that Show more has added, or it would have to go backwards.
 * @param {Element | undefined} row
 */
function focusRow(row) {
  if (!(row instanceof HTMLElement)) return;
  row.tabIndex = -1;
  row.focus({ preventScroll: true });
}
