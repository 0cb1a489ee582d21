// The form that posts an article.
import { REFUSALS, request } from "../lib/api.js";
import { byId, onPress } from "../lib/dom.js";
import { onSubmit } from "../lib/forms.js";
import { toast } from "../lib/messages.js";

const POST = `mutation($input: ArticlePostInput!) { articlePost(input: $input) { ${REFUSALS} } }`;

/** @param {import("../lib/types.js").Account | undefined} user */
export function offerPosting(user) {
  onPress(byId("post"), () => {
    if (user) byId("post-dialog", HTMLDialogElement).showModal();
    else toast("Posting needs a sign-in.");
  });
  onSubmit(byId("post-form", HTMLFormElement), async ({ title = "", link = "", groups = "" }) => {
    const names = groups.split(/[,，、]/).filter((name) => name.trim());
    await request(POST, { input: { title, link, groups: names } }, { token: user?.token });
    // The one ranking in which it is sure to be seen.
    location.assign("/?order=new");
  });
}
