// Reads a costly list again only when the live value that it belongs to has changed.
import { keepRefreshing } from "../lib/refresh.js";

const CHECK_EVERY_MS = 3000;

/**
 * Keeps calling refresh while the value changes. Returns a function that checks at once.
 * @param {() => unknown} value @param {() => Promise<unknown>} refresh
 * @param {boolean} [isShown] Whether the present value needs no refresh.
 */
export function whenChanged(value, refresh, isShown = true) {
  let shown = isShown ? JSON.stringify(value()) : undefined;
  async function check() {
    const latest = JSON.stringify(value());
    if (latest !== shown) await refresh();
    shown = latest;
  }
  keepRefreshing(CHECK_EVERY_MS, check);
  return check;
}
