// Reads a connection a page at a time.
/** @import { Page } from "./types.js" */
import { onPress } from "./dom.js";
import { complain } from "./messages.js";

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

/**
 * Shows one more page at each press of the button. Returns a function that reads the shown pages anew.
 * @template Node
 * @param {HTMLElement} button
 * @param {(after: string | null) => Promise<Page<Node>>} read
 * @param {(nodes: Node[]) => void} show
 */
export function paged(button, read, show) {
  let pagesShown = 1;
  let latest = 0;

  async function refresh() {
    const mine = ++latest;
    let page = await read(null);
    const nodes = [...page.nodes];
    for (let pages = 1; pages < pagesShown && page.pageInfo.hasNextPage; pages++) {
      page = await read(page.pageInfo.endCursor);
      nodes.push(...page.nodes);
    }
    if (mine === latest) {
      button.hidden = !page.pageInfo.hasNextPage;
      show(nodes);
    }
    return nodes;
  }

  onPress(button, () => {
    pagesShown++;
    return refresh().catch(complain);
  });
  return refresh;
}

/**
 * Repeats a query for what has no subscription, while the page is in view.
 * @param {number} everyMs @param {() => Promise<unknown>} refresh
 */
export function keepRefreshing(everyMs, refresh) {
  setTimeout(async () => {
    // The last value stays, and the next turn tries again.
    if (!document.hidden) await refresh().catch(console.error);
    keepRefreshing(everyMs, refresh);
  }, everyMs);
}
