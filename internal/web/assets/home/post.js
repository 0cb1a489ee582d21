// The forms that post, correct and remove an article.
/** @import { Article } from "#graphql" */
/** @import { Visitor } from "./visitor.js" */

import { onPress } from "../lib/action.js";
import { hasCode, Refusal, request, requestWithRetries } from "../lib/api.js";
import { byId, h, setText, showOnly } from "../lib/dom.js";
import { namesIn } from "../lib/fields.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { phrase, t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { howToSignIn, moderates } from "../parts/account.js";
import { POST, REMOVE } from "../parts/article.js";
import { addressOf, isHome } from "./board.js";
import { showWaiting } from "./waiting.js";

const UPDATE = gql(`mutation($id: ID!, $input: ArticleUpdateInput!) {
  articleUpdate(id: $id, input: $input) { userErrors { code message field } }
}`);

/** @param {Visitor} visitor */
export function offerPosting(visitor) {
  const { board, user } = visitor;
  const form = onSubmit(
    byId("post-form", HTMLFormElement),
    async ({ title = "", link, body, groups }, { attempt, key }) => {
      const input = { board: board.id, title, link, body, groups: namesIn(groups) };
      await visitor
        .act(attempt, (token) => requestWithRetries(POST, { input, key }, { token, ...attempt }))
        .catch(nameCause);
      // Only the newest-first ranking is sure to show the new article.
      if (!attempt.signal.aborted) location.assign(addressOf({ order: "new" }));
    },
    linkToDuplicate,
  );
  if (!isHome) for (const id of ["post", "post-title"]) setText(id, t("post.onBoard"));
  byId("post-link", HTMLInputElement).required = board.requireLink;
  showOnly({
    post: !visitor.isLeftOutOf(board.whoPosts),
    "link-optional": !board.requireLink,
    "post-review": board.reviewFirst && !moderates(user),
    "post-anonymous": board.anonymous,
  });
  onPress(byId("post"), () =>
    visitor.mustSignIn(board.whoPosts)
      ? toast(t("post.needsSignIn"), " ", howToSignIn())
      : form.open({}, board.id),
  );
}

/** The API refuses the link of a removed article as a duplicate, with no article. The user is told the real cause. @param {unknown} error */
function nameCause(error) {
  const isDuplicate = error instanceof Refusal && error.code === "DUPLICATE_LINK";
  if (!isDuplicate || error.payload.article) throw error;
  throw new Refusal({ code: "LINK_REMOVED", message: error.message, field: error.field });
}

/** @param {unknown} error */
function linkToDuplicate(error) {
  const first = error instanceof Refusal && error.payload?.article;
  if (!first) return undefined;
  const article = h("a", { href: addressOf({ article: first.id }), dir: "auto" }, first.title);
  return phrase("post.seeFirst", { article });
}

/** Returns the functions that open each dialog on an article. @param {Visitor} visitor */
export function articleDialogs(visitor) {
  const { board, user } = visitor;
  const readWaiting = showWaiting(visitor);
  let id = "";
  const editing = onSubmit(
    byId("edit-form", HTMLFormElement),
    async ({ title, body = "", groups }, { changed }) => {
      const input = changed({ title, body, groups: namesIn(groups) });
      if (Object.keys(input).length === 0) return;
      await request(UPDATE, { id, input }, { token: visitor.token });
      readWaiting().catch(console.error);
    },
  );
  const removing = onSubmit(
    byId("remove-form", HTMLFormElement),
    async ({ reason, showReason }, { attempt }) => {
      try {
        await requestWithRetries(
          REMOVE,
          { id, reason, showReason: Boolean(reason && showReason) },
          { token: visitor.token, ...attempt },
        );
      } catch (error) {
        // It is gone already, perhaps by an attempt that got no answer.
        if (!hasCode(error, "NOT_FOUND")) throw error;
      }
      toast(t("remove.done"));
    },
  );
  return {
    /** @param {Article} article @param {boolean} isPoster */
    edit(article, isPoster) {
      id = article.id;
      showOnly({
        "edit-link": article.link && article.key === null,
        "edit-locks": !isPoster,
        "edit-review": board.reviewFirst && !moderates(user),
      });
      const { title, body, groups } = article;
      editing.open({ title, body, groups: groups.join(", ") }, id);
    },
    /** @param {Article} article */
    remove(article) {
      id = article.id;
      setText("remove-subject", article.title);
      showOnly({ "remove-as-moderator": moderates(user), "remove-link": article.link });
      removing.open({}, id);
    },
  };
}
