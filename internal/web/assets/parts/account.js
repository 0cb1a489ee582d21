// The corner of the masthead that says who is signed in.
/** @import { Account } from "../lib/types.js" */
import { byId, h } from "../lib/dom.js";
import { signOut } from "../lib/session.js";

/** @param {Account | undefined} account */
export function isStaff(account) {
  return isAdmin(account) || Boolean(account?.viewer.roles.includes("OBSERVER"));
}

/** @param {Account | undefined} account */
export function isAdmin(account) {
  return Boolean(account?.viewer.roles.includes("ADMIN"));
}

/** @param {Account | undefined} account */
export function showAccount(account) {
  if (!account) return;
  byId("account").replaceChildren(
    isStaff(account) && location.pathname !== "/admin" ? h("a", { href: "/admin" }, "Console") : "",
    h("bdi", { class: "who" }, account.viewer.name ?? account.viewer.id),
    h("button", { type: "button", class: "small", click: signOut }, "Sign out"),
  );
}
