// /b/{id}: a board's articles. /: those of main, with the open polls, coupons and the wallet.
import { byId, h, setText, setTitle, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { watchAs } from "../lib/live.js";
import { run, showInstead } from "../lib/messages.js";
import { signIn } from "../lib/session.js";
import { showAccount } from "../parts/account.js";
import { isHome, readBoard } from "./board.js";
import { showCoupons } from "./coupons.js";
import { showOpenPolls } from "./polls.js";
import { offerPosting } from "./post.js";
import { showRanking } from "./ranking.js";
import { offerJumps, showFilledSections } from "./sections.js";
import { offerShowCode } from "./show-code.js";
import { Visitor } from "./visitor.js";

run(async () => {
  const [user, { board, captcha }] = await Promise.all([signIn(), readBoard()]);
  showAccount(user);
  if (!board) {
    byId("feed-link").remove();
    return showInstead(t("board.missing"), h("p", {}, t("board.missingAdvice")));
  }
  const visitor = new Visitor(board, user, captcha);
  watchAs(visitor.token);
  if (isHome) {
    const changed = () => showFilledSections(user);
    offerShowCode();
    showOpenPolls(changed);
    showCoupons(user, changed);
    offerJumps();
  } else {
    setTitle(board.title);
    document.documentElement.classList.add("board");
    setText("articles-title", board.title);
    showOnly({ "open-polls": false, offers: false });
  }
  offerPosting(visitor);
  showRanking(visitor);
  showOnly({ main: true });
});
