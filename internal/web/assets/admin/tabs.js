// The console's tabs. Those that have nothing in them yet wait behind a button.
import { onPress } from "../lib/action.js";
import { request } from "../lib/api.js";
import { byId, h } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { isStaff } from "../parts/account.js";
import { MAIN } from "./records.js";
import { staff } from "./staff.js";

const IN_USE = gql(`query TabsInUse {
  shows(first: 1) { nodes { id } }
  rolls(first: 1) { nodes { id } }
  passes(first: 1) { nodes { userId } }
  coupons(first: 1) { nodes { id } }
  articles(first: 1) { nodes { id } }
  boards(first: 2) { nodes { id reviewFirst } }
  removed: articles(removed: true, order: REMOVED, first: 1) { nodes { id } }
  bans(first: 1) { nodes { userId } }
  auditLog(first: 1) { nodes { id } }
  webhook { failedCount }
}`);

/** Returns the names of the tabs that are not in use. */
async function unusedTabs() {
  // A moderator has few tabs. And a failure here must not keep anyone from the page that they came for.
  const found =
    isStaff(staff) && (await request(IN_USE, {}, { token: staff.token }).catch(console.error));
  if (!found) return [];
  const { shows, rolls, passes, coupons, articles, boards, removed, bans, auditLog } = found;
  const records = {
    shows: shows.nodes,
    rolls: rolls.nodes,
    passes: passes.nodes,
    coupons: coupons.nodes,
    claims: coupons.nodes,
    articles: articles.nodes,
    boards: boards.nodes.filter(({ id, reviewFirst }) => id !== MAIN || reviewFirst),
    removed: removed.nodes,
    users: [...articles.nodes, ...bans.nodes],
    audit: auditLog.nodes,
    webhook: found.webhook ? [found.webhook] : [],
    site: [],
  };
  return Object.entries(records).flatMap(([name, nodes]) => (nodes.length > 0 ? [] : [name]));
}

/** @param {string[]} names @param {string} current */
export async function showTabs(names, current) {
  const unused = await unusedTabs();
  const links = names.map((name) => {
    const isCurrent = name === current;
    const link = { href: `/admin?view=${name}`, "aria-current": isCurrent ? "page" : "false" };
    const hidden = !isCurrent && unused.includes(name);
    return Object.assign(h("a", link, t(`view.${name}`)), { hidden });
  });
  byId("views").append(...links);
  const folded = links.filter((link) => link.hidden);
  if (folded.length === 0) return;
  const more = h("button", { type: "button" }, t("view.more"));
  byId("views").append(more);
  onPress(more, () => {
    for (const link of folded) link.hidden = false;
    more.remove();
    folded[0].focus();
  });
}
