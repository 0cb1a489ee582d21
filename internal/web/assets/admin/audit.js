// What admins did, newest first.
import { byId, h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { PAGE_INFO, paged } from "../lib/pages.js";
import { load } from "../lib/session.js";

/** @typedef {Record<"at" | "actorId" | "action" | "targetId" | "detail", string>} AuditEntry */

const AUDIT_LOG = `query($after: String) {
  auditLog(first: 50, after: $after) { nodes { at actorId action targetId detail } ${PAGE_INFO} }
}`;

/** @param {string} token */
export async function showAuditLog(token) {
  const read = async (/** @type {string | null} */ after) =>
    (await load(AUDIT_LOG, { after }, token)).auditLog;
  const show = (/** @type {AuditEntry[]} */ entries) =>
    byId("audit").replaceChildren(...entries.map(entryRow));
  await paged(byId("older-entries"), read, show)();
}

/** @param {AuditEntry} entry */
function entryRow({ at, actorId, action, targetId, detail }) {
  const href = `/admin?${new URLSearchParams({ poll: targetId })}`;
  const target = action.startsWith("poll") ? h("a", { href }, targetId) : targetId;
  const cells = [
    h("time", { datetime: at, title: at }, moment(at)),
    h("bdi", {}, actorId),
    h("strong", {}, action),
    h("code", {}, target),
    detail === "{}" ? "" : folded(detail),
  ];
  return h("tr", {}, ...cells.map((cell) => h("td", {}, cell)));
}

/** @param {string} json */
function folded(json) {
  const indented = JSON.stringify(JSON.parse(json), null, 2);
  return h("details", {}, h("summary", {}, h("code", {}, json)), h("code", {}, indented));
}
