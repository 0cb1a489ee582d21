// What an article's poster, a moderator or the staff can do from its row.
/** @import { Article } from "#graphql" */
/** @import { Account } from "../lib/session.js" */

import { onPress } from "../lib/action.js";
import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { moderates, oversees, takesPart } from "../parts/account.js";
import { reviewAddress } from "./browse.js";

const UNLOCK = gql(
  "mutation($id: ID!) { articleUnlock(id: $id) { userErrors { code message field } } }",
);

/**
 * @param {Article} article @param {Account | undefined} user
 * @param {ReturnType<typeof import("./post.js").articleDialogs>} dialogs
 */
export function articleControls(article, user, dialogs) {
  const { id } = article;
  let isPoster = false;
  const lock = h("span", { class: "note" }, t("article.locked"));
  const edit = h("button", { type: "button" }, t("article.edit"));
  const remove = h("button", { type: "button" }, t("article.remove"));
  const unlock = h("button", { type: "button" }, t("article.unlock"));
  const votes = h("a", { href: `/admin?article=${id}` }, t("article.votes"));
  const poster = h("a", {}, t("article.poster"));
  const element = h("span", { class: "own" }, lock, edit, remove);
  if (moderates(user)) element.append(unlock);
  if (oversees(user)) element.append(votes, poster);

  onPress(edit, () => dialogs.edit(article, isPoster));
  onPress(remove, () => dialogs.remove(article));
  onPress(unlock, async () => {
    await request(UNLOCK, { id }, { token: user?.token });
    toast(t("article.unlocked"));
    // This button is about to be hidden, which would lose the keyboard's focus.
    edit.focus();
  });
  return {
    element,
    /** @param {Article} latest @param {string | null} [posterId] Where this user may know it. */
    update(latest, posterId) {
      article = latest;
      isPoster = takesPart(user) && posterId === user?.viewer.id;
      element.hidden = !isPoster && !oversees(user);
      edit.hidden = !moderates(user) && (!isPoster || article.locked);
      remove.hidden = !moderates(user) && !isPoster;
      lock.hidden = !article.locked;
      unlock.hidden = !article.locked;
      poster.href = reviewAddress(posterId ?? article.poster);
    },
  };
}
