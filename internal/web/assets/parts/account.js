// The corner of the masthead that says who is signed in, and switches the language.
/** @import { Account } from "../lib/session.js" */
import { onPress } from "../lib/action.js";
import { byId, h } from "../lib/dom.js";
import { language, languages, switchLanguage, t } from "../lib/language.js";
import { signInAddress, signInHasExpired, signOut } from "../lib/session.js";
import { askForCode } from "./pass.js";

/** @param {Account | undefined} account */
export function isStaff(account) {
  return isAdmin(account) || Boolean(account?.viewer.roles.includes("OBSERVER"));
}

/** @param {Account | undefined} account */
export function isAdmin(account) {
  return Boolean(account?.viewer.roles.includes("ADMIN"));
}

/** Whether it may act as a moderator, which an observer never may. @param {Account | undefined} account */
export function moderates(account) {
  return isAdmin(account) || (oversees(account) && !isStaff(account));
}

/** Whether it may open the console. @param {Account | undefined} account */
export function oversees(account) {
  return isStaff(account) || Boolean(account?.viewer.roles.includes("MODERATOR"));
}

/** @param {Account | undefined} account */
export function seesHiddenCounts(account) {
  return isStaff(account) || Boolean(account?.viewer.roles.includes("DISPLAY"));
}

/**
 * Whether it may vote, post and claim, which an observer and a display may not.
 * @param {Account | undefined} account
 */
export function takesPart(account) {
  return Boolean(account) && (isAdmin(account) || !seesHiddenCounts(account));
}

/** @param {Account | undefined} account */
export function showAccount(account) {
  const leave = h("button", { type: "button", class: "small" }, t("account.signOut"));
  onPress(leave, signOut);
  const offerConsole = oversees(account) && location.pathname !== "/admin";
  const who = account ? (account.viewer.name ?? account.viewer.id) : t("account.expiredShort");
  const named = Boolean(account) || signInHasExpired();
  byId("masthead").classList.toggle("named", named);
  byId("account").replaceChildren(
    offerConsole ? h("a", { href: "/admin" }, t("account.console")) : "",
    named ? h("bdi", { class: "who" }, who) : "",
    account ? "" : signInLink() || codeButton(t("account.signIn")),
    named ? leave : "",
    languageSwitch(),
  );
}

function signInLink() {
  const href = signInAddress();
  return href ? h("a", { href }, t("account.signIn")) : "";
}

/** @param {string} label */
function codeButton(label) {
  return h("button", { type: "button", class: "small", click: askForCode }, label);
}

/** Offers the ways to sign in: the operator's page if there is one, and the code of a pass. */
export function howToSignIn() {
  return h("span", {}, signInLink(), " ", codeButton(t("pass.signIn")));
}

export function languageSwitch() {
  const options = languages.map((tag) => {
    const base = tag.split("-")[0];
    const alone = languages.filter((other) => other.split("-")[0] === base).length === 1;
    const name = new Intl.DisplayNames(tag, { type: "language" }).of(alone ? base : tag);
    return h("option", { value: tag, lang: tag }, name ?? tag);
  });
  const select = h("select", { "aria-label": t("account.language") }, ...options);
  select.value = language;
  select.addEventListener("change", () => switchLanguage(select.value));
  return select;
}
