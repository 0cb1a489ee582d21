// /admin: the console. The server checks every role; this page only hides what would be refused.
import { h, setTitle, showOnly } from "../lib/dom.js";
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
import { showQuestions } from "./questions.js";
import { showRemoved } from "./removed.js";
import { showRoll } from "./roll.js";
import { showRolls } from "./rolls.js";
import { showShow } from "./show.js";
import { showShows } from "./shows.js";
import { showSite } from "./site.js";
import { actAs } from "./staff.js";
import { showTabs } from "./tabs.js";
import { showUsers } from "./users.js";
import { showWebhook } from "./webhook.js";

/**
 * Each tab is at ?view=NAME. Its items name the parameters that show one thing of it, as in ?poll=ID.
 * @type {{name: string, show: () => unknown, items?: Record<string, (id: string) => unknown>}[]}
 */
const TABS = [
  { name: "polls", show: showPolls, items: { poll: showPoll } },
  { name: "shows", show: showShows, items: { show: showShow } },
  { name: "rolls", show: showRolls, items: { roll: showRoll } },
  { name: "passes", show: showPasses },
  { name: "coupons", show: showCoupons, items: { coupon: showCoupon } },
  { name: "claims", show: showAllClaims, items: { user: showAllClaims } },
  { name: "articles", show: showArticles, items: { article: showArticle } },
  { name: "boards", show: showBoards, items: { board: showBoard, questions: showQuestions } },
  { name: "removed", show: showRemoved },
  { name: "users", show: showUsers, items: { person: showPerson } },
  { name: "audit", show: showAuditLog, items: { history: showAuditLog } },
  { name: "webhook", show: showWebhook },
  { name: "site", show: showSite },
];
const MODERATORS_TABS = ["articles", "boards", "removed", "users"];
/** A page that removes or copies its own subject leads to another, with a parameter that names the toast to show. */
const NOTICES = {
  removed: "console.removed",
  erased: "erase.done",
  copied: "shows.copied",
  reset: "shows.wasReset",
};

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
  /** @param {(typeof TABS)[number]} tab */
  const itemOf = ({ items = {} }) => Object.keys(items).find((item) => address.get(item));
  const tab = tabs.find(itemOf) ?? tabs.find(({ name }) => name === address.get("view")) ?? tabs[0];
  await showTabs(
    tabs.map(({ name }) => name),
    tab.name,
  );
  setTitle(t(`view.${tab.name}`));
  showOnly({ main: true });
  const notice = Object.entries(NOTICES).find(([parameter]) => address.has(parameter));
  if (notice) {
    toast(t(notice[1]));
    address.delete(notice[0]);
    history.replaceState(history.state, "", `/admin?${address}`);
  }
  const item = itemOf(tab);
  await (item ? tab.items?.[item](`${address.get(item)}`) : tab.show());
});
