// What an article's poster, a moderator or the staff can do from its row.
/** @import { Article } from "#graphql" */

import { onPress } from "../lib/action.js";
import { request, requestWithRetries } from "../lib/api.js";
import { h, setText } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { ignorePresses } from "../lib/list.js";
import { toast } from "../lib/messages.js";
import { moderates, oversees, takesPart } from "../parts/account.js";
import { reviewAddress } from "./browse.js";

const UNLOCK = gql(
  "mutation($id: ID!) { articleUnlock(id: $id) { userErrors { code message field } } }",
);
const SET_STATUS = gql(`mutation($id: ID!, $status: ArticleStatus!) {
  articleSetStatus(id: $id, status: $status) { userErrors { code message field } }
}`);

/**
 * @param {Article} article @param {import("./visitor.js").Visitor} visitor
 * @param {ReturnType<typeof import("./post.js").articleDialogs>} dialogs
 */
export function articleControls(article, { board, user }, dialogs) {
  const { id } = article;
  let isPoster = false;
  const lock = h("span", { class: "note" }, t("article.locked"));
  const edit = h("button", { type: "button" }, t("article.edit"));
  const remove = h("button", { type: "button" }, t("article.remove"));
  const unlock = h("button", { type: "button" }, t("article.unlock"));
  const advance = h("button", { type: "button" });
  const votes = h("a", { href: `/admin?article=${id}` }, t("article.votes"));
  const poster = h("a", {}, t("article.poster"));
  const element = h("span", { class: "own" }, lock, edit, remove);
  if (moderates(user)) element.append(advance, unlock);
  if (oversees(user)) element.append(votes, poster);

  onPress(edit, () => dialogs.edit(article, isPoster));
  onPress(remove, () => dialogs.remove(article));
  onPress(advance, (attempt) => {
    const status = article.status === "OPEN" ? "DONE" : "OPEN";
    return requestWithRetries(SET_STATUS, { id, status }, { token: user?.token, ...attempt });
  });
  onPress(unlock, async () => {
    await request(UNLOCK, { id }, { token: user?.token });
    toast(t("article.unlocked"));
    // This button is about to be hidden, which would lose the keyboard's focus.
    edit.focus();
  });
  return {
    element,
    /** @param {Article} latest @param {boolean} isOwn @param {string | null} [posterId] Where this user may know it. */
    update(latest, isOwn, posterId) {
      // Another moderator may have been quicker, and the button then does something else than was aimed at.
      if (latest.status !== article.status) ignorePresses(advance);
      article = latest;
      isPoster = isOwn && (!user || takesPart(user));
      setText(advance, t(`advance.${article.status}`));
      element.hidden = !isPoster && !oversees(user);
      edit.hidden = !moderates(user) && (!isPoster || article.locked);
      remove.hidden = !moderates(user) && !isPoster;
      lock.hidden = !article.locked;
      unlock.hidden = !article.locked;
      const person = posterId ?? article.poster;
      poster.hidden = !person || article.key !== null;
      poster.href = reviewAddress(person ?? "", board.id);
    },
  };
}
