// /guest: the CAPTCHA for a vote button on another site, which shows this page in a dialog. That site
// then needs neither the provider's script nor a place among the site key's domains.
import { signInAsGuest } from "../ballot/guest.js";
import { onPress, perform } from "../lib/action.js";
import { byId, setText, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { run } from "../lib/messages.js";
import { explain } from "../lib/sentences.js";
import { load, signIn } from "../lib/session.js";

const CAPTCHA = gql("{ captcha { provider siteKey } }");

run(async () => {
  const [{ captcha }] = await Promise.all([load(CAPTCHA, {}), signIn()]);

  /** @param {import("../lib/action.js").Attempt} attempt */
  async function check(attempt) {
    setText("problem", "");
    showOnly({ again: false });
    try {
      await signInAsGuest(captcha, attempt, () => {});
    } catch (error) {
      setText("problem", explain(error));
      showOnly({ again: true });
    }
  }

  onPress(byId("again"), check);
  perform(check);
});
