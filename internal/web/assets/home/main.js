// /: the article ranking, open polls, coupons and the wallet.
import { showOnly } from "../lib/dom.js";
import { run } from "../lib/messages.js";
import { signIn } from "../lib/session.js";
import { showAccount } from "../parts/account.js";
import { showCoupons } from "./coupons.js";
import { showOpenPolls } from "./polls.js";
import { offerPosting } from "./post.js";
import { showRanking } from "./ranking.js";

run(async () => {
  const user = await signIn();
  showAccount(user);
  // First, since its reply also sets the clock by which articles show their age.
  await showOpenPolls();
  offerPosting(user);
  showRanking(user);
  showOnly({ main: true });
  await showCoupons(user);
});
