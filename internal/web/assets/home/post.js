// The forms that post, correct and remove an article.
/** @import { Article } from "#graphql" */
/** @import { Account } from "../lib/session.js" */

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

const UPDATE = gql(`mutation($id: ID!, $input: ArticleUpdateInput!) {
  articleUpdate(id: $id, input: $input) { userErrors { code message field } }
}`);

/** @param {Account | undefined} user */
export function offerPosting(user) {
  const form = onSubmit(
    byId("post-form", HTMLFormElement),
    async ({ title = "", link = "", groups }, { attempt }) => {
      // Sent once: it has no key, and a repeat would be refused as a duplicate of itself.
      const input = { title, link, groups: namesIn(groups) };
      await request(POST, { input }, { token: user?.token }).catch(nameCause);
      // Only the newest-first ranking is sure to show the new article.
      if (!attempt.signal.aborted) location.assign("/?order=new");
    },
    linkToDuplicate,
  );
  onPress(byId("post"), () =>
    user ? form.open() : toast(t("post.needsSignIn"), " ", howToSignIn()),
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
  const article = h("a", { href: `/?article=${first.id}`, dir: "auto" }, first.title);
  return phrase("post.seeFirst", { article });
}

/** Returns the functions that open each dialog on an article. @param {Account | undefined} user */
export function articleDialogs(user) {
  const token = user?.token;
  let id = "";
  const editing = onSubmit(
    byId("edit-form", HTMLFormElement),
    async ({ title, groups }, { changed }) => {
      const input = changed({ title, groups: namesIn(groups) });
      if (Object.keys(input).length > 0) await request(UPDATE, { id, input }, { token });
    },
  );
  const removing = onSubmit(
    byId("remove-form", HTMLFormElement),
    async ({ reason, showReason }, { attempt }) => {
      try {
        await requestWithRetries(
          REMOVE,
          { id, reason, showReason: Boolean(reason && showReason) },
          { token, ...attempt },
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
      showOnly({ "edit-locks": !isPoster });
      editing.open({ title: article.title, groups: article.groups.join(", ") }, id);
    },
    /** @param {Article} article */
    remove(article) {
      id = article.id;
      setText("remove-subject", article.title);
      showOnly({ "remove-as-moderator": moderates(user) });
      removing.open({}, id);
    },
  };
}
