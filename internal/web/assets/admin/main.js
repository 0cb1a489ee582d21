// /admin: the console. The server checks every role; this page only hides what would be refused.
import { byId, h, showOnly } from "../lib/dom.js";
import { watchAs } from "../lib/live.js";
import { run, showInstead } from "../lib/messages.js";
import { signIn } from "../lib/session.js";
import { isAdmin, isStaff, showAccount } from "../parts/account.js";
import { showAuditLog } from "./audit.js";
import { showCoupons } from "./coupons.js";
import { showPolls } from "./polls.js";

const VIEWS = new Map([
  ["polls", showPolls],
  ["coupons", showCoupons],
  ["audit", showAuditLog],
]);

run(async () => {
  document.title = "Console · Ovation";
  const account = await signIn();
  showAccount(account);
  if (!account || !isStaff(account)) {
    return showInstead(
      "The console is for admins",
      h("p", {}, "Open an admin's sign-in link. On the server, this command prints one:"),
      h("code", {}, "ovation token --user admin --role admin --link"),
    );
  }
  watchAs(account.token);
  document.body.classList.toggle("observing", !isAdmin(account));

  const wished = new URLSearchParams(location.search).get("view") ?? "";
  const view = VIEWS.has(wished) ? wished : "polls";
  byId("views").querySelector(`[href$="${view}"]`)?.setAttribute("aria-current", "page");
  showOnly({ main: true, [`${view}-view`]: true });
  await VIEWS.get(view)?.(account.token);
});
