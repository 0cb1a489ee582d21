// Lists that are too long for one request.
/** @import { Page } from "../lib/pages.js" */

// The server takes a body of up to 1 MiB.
const MAX_BATCH_BYTES = 1_000_000;
const MAX_BATCH_ITEMS = 10_000;

/** Halves a list until each batch fits a request. @template Item @param {Item[]} items @returns {Item[][]} */
export function inBatches(items, maxItems = MAX_BATCH_ITEMS) {
  const fits =
    items.length <= maxItems && new Blob([JSON.stringify(items)]).size <= MAX_BATCH_BYTES;
  if (fits || items.length === 1) return [items];
  const half = Math.ceil(items.length / 2);
  return [...inBatches(items.slice(0, half), maxItems), ...inBatches(items.slice(half), maxItems)];
}

/** Reads a connection to its end. @template Item @param {(after: string | null) => Promise<Page<Item>>} read */
export async function readAll(read) {
  const pages = [await read(null)];
  for (const { pageInfo } of pages) {
    if (pageInfo.hasNextPage) pages.push(await read(pageInfo.endCursor));
  }
  return pages.flatMap(({ nodes }) => nodes);
}
