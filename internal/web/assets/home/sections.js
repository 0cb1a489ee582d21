// Leaves out each section of the home page that has nothing in it, and offers a phone links to the others.
/** @import { Account } from "../lib/session.js" */

import { byId, showOnly } from "../lib/dom.js";
import { ignorePresses } from "../lib/list.js";
import { takesPart } from "../parts/account.js";

/**
 * A list that could not load stays in view with its notice, so only the headings and forms are hidden.
 * @param {Account | undefined} user
 */
export function showFilledSections(user) {
  const has = (/** @type {string} */ list) => byId(list).childElementCount > 0;
  const { top } = byId("ranking").getBoundingClientRect();
  showOnly({
    "polls-title": has("polls"),
    "coupons-title": has("coupons"),
    // No list tells of unlisted coupons, so whoever could claim one always has the field.
    "code-form": user ? takesPart(user) : has("coupons"),
    "wallet-title": has("wallet"),
    "to-coupons": has("coupons"),
    "to-wallet": has("wallet"),
    jumps: has("coupons") || has("wallet"),
  });
  if (byId("ranking").getBoundingClientRect().top !== top) ignorePresses(byId("ranking"));
}

/** Scrolls to a section without following the link, whose new history entry would lose each list's saved place. */
export function offerJumps() {
  for (const link of byId("jumps").querySelectorAll("a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const section = byId(link.hash.slice(1));
      section.scrollIntoView();
      section.focus({ preventScroll: true });
    });
  }
}
