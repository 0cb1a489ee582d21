// /admin: the console. The server checks every role; this page only hides what would be refused.
import { byId, h, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { watchAs } from "../lib/live.js";
import { run, showInstead, toast } from "../lib/messages.js";
import { signIn } from "../lib/session.js";
import {
  howToSignIn,
  isAdmin,
  isStaff,
  moderates,
  oversees,
  showAccount,
} from "../parts/account.js";
import { showArticle } from "./article.js";
import { showArticles } from "./articles.js";
import { showAuditLog } from "./audit.js";
import { showBoard } from "./board.js";
import { showBoards } from "./boards.js";
import { showAllClaims } from "./claims.js";
import { showCoupon } from "./coupon.js";
import { showCoupons } from "./coupons.js";
import { showPasses } from "./passes.js";
import { showPerson } from "./person.js";
import { showPoll } from "./poll.js";
import { showPolls } from "./polls.js";
import { showRemoved } from "./removed.js";
import { showRoll } from "./roll.js";
import { showRolls } from "./rolls.js";
import { showShow } from "./show.js";
import { showShows } from "./shows.js";
import { actAs, setTitle } from "./staff.js";
import { showUsers } from "./users.js";

/**
 * Each tab is at ?view=NAME. Its item names the parameter that shows one thing of it, as in ?poll=ID.
 * @type {{name: string, show: () => unknown, item?: string, showItem?: (id: string) => unknown}[]}
 */
const TABS = [
  { name: "polls", show: showPolls, item: "poll", showItem: showPoll },
  { name: "shows", show: showShows, item: "show", showItem: showShow },
  { name: "rolls", show: showRolls, item: "roll", showItem: showRoll },
  { name: "passes", show: showPasses },
  { name: "coupons", show: showCoupons, item: "coupon", showItem: showCoupon },
  { name: "claims", show: showAllClaims, item: "user", showItem: showAllClaims },
  { name: "articles", show: showArticles, item: "article", showItem: showArticle },
  { name: "boards", show: showBoards, item: "board", showItem: showBoard },
  { name: "removed", show: showRemoved },
  { name: "users", show: showUsers, item: "person", showItem: showPerson },
  { name: "audit", show: showAuditLog, item: "history", showItem: showAuditLog },
];
const MODERATORS_TABS = ["articles", "boards", "removed", "users"];
/** A page that removes its own subject leads to a list, with a parameter that names the toast to show. */
const NOTICES = { removed: "console.removed", erased: "erase.done" };

run(async () => {
  setTitle(t("console.title"));
  const account = await signIn();
  showAccount(account);
  if (!account || !oversees(account)) {
    return showInstead(
      t("console.staffOnly"),
      h("p", {}, howToSignIn()),
      h("p", {}, t("console.howToEnter")),
      h("code", {}, "ovation token --user admin --role admin --link"),
    );
  }
  watchAs(account.token);
  actAs(account);
  document.body.classList.toggle("observing", !moderates(account));
  document.body.classList.toggle("moderating", !isStaff(account));
  document.body.classList.toggle("administering", isAdmin(account));

  const address = new URLSearchParams(location.search);
  const tabs = TABS.filter(({ name }) => isStaff(account) || MODERATORS_TABS.includes(name));
  const tab =
    tabs.find(({ item }) => item && address.get(item)) ??
    tabs.find(({ name }) => name === address.get("view")) ??
    tabs[0];
  for (const { name } of tabs) {
    const link = {
      href: `/admin?view=${name}`,
      "aria-current": name === tab.name ? "page" : "false",
    };
    byId("views").append(h("a", link, t(`view.${name}`)));
  }
  setTitle(t(`view.${tab.name}`));
  showOnly({ main: true });
  const notice = Object.entries(NOTICES).find(([parameter]) => address.has(parameter));
  if (notice) {
    toast(t(notice[1]));
    history.replaceState(history.state, "", `/admin?view=${tab.name}`);
  }
  const id = tab.item && address.get(tab.item);
  await (id ? tab.showItem?.(id) : tab.show());
});
