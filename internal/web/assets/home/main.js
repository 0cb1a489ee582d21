// /: the article ranking, open polls, coupons and the wallet.
import { byId, showOnly } from "../lib/dom.js";
import { watchAs } from "../lib/live.js";
import { run } from "../lib/messages.js";
import { signIn } from "../lib/session.js";
import { showAccount } from "../parts/account.js";
import { showCoupons } from "./coupons.js";
import { showOpenPolls } from "./polls.js";
import { offerPosting } from "./post.js";
import { showRanking } from "./ranking.js";
import { offerShowCode } from "./show-code.js";

run(async () => {
  const user = await signIn();
  showAccount(user);
  watchAs(user?.token);
  offerShowCode();
  showOpenPolls();
  offerPosting(user);
  showRanking(user);
  showCoupons(user);
  offerJumps();
  showOnly({ main: true });
});

/** Scrolls to a section without following the link, whose new history entry would lose each list's saved place. */
function offerJumps() {
  for (const link of byId("jumps").querySelectorAll("a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const section = byId(link.hash.slice(1));
      section.scrollIntoView();
      section.focus({ preventScroll: true });
    });
  }
}
