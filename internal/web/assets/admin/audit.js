// What admins and moderators did, newest first, as sentences.
/** @import { LogEntry, NamedPoll, NamedVoid } from "#graphql" */
/** @import { Field } from "./field-table.js" */
import { byId, h, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { hasMessage, phrase, t } from "../lib/language.js";
import { pagedList } from "../lib/pages.js";
import { BOARD_TABLE } from "./board-fields.js";
import { COUPON_TABLE } from "./coupon-fields.js";
import { POLL_TABLE } from "./poll-fields.js";
import { actorOf, facts, instant, linkTo, recordRows } from "./records.js";
import { LIST_WORDINGS } from "./roll-log.js";
import { settingsLine } from "./settings.js";
import { read } from "./staff.js";
import { describeChange, tally } from "./vote-filter.js";

/** @typedef {Omit<LogEntry, "detail"> & {detail: Record<string, any>, poll?: NamedPoll | null, undone?: NamedVoid | null}} Entry */

const REFRESH_MS = 10_000;
const FORGET_NAMES_MS = 60_000;
/** @type {Record<string, Record<string, Field>>} By the type of an entry's target. */
const TABLES = { BOARD: BOARD_TABLE, POLL: POLL_TABLE, COUPON: COUPON_TABLE };
/** The actions whose sentence leaves nothing to add. */
const SAID_IN_FULL = ["articleSetStatus", "showPresent", "showCopy"];
const AUDIT_LOG = gql(
  `query($targetId: ID, $after: String) {
    auditLog(targetId: $targetId, after: $after) { nodes { ...LogEntry } pageInfo { hasNextPage endCursor } }
  }`,
  gql(
    "fragment LogEntry on AuditEntry { id at actorId actorName action targetId targetType targetName detail }",
  ),
);
const POLL = gql(
  "query($id: ID!) { poll(id: $id) { ...NamedPoll } }",
  gql("fragment NamedPoll on Poll { id question options { id label } }"),
);
const VOIDS = gql(
  `query($targetId: ID, $after: String) {
    voids(targetId: $targetId, after: $after) { nodes { ...NamedVoid } pageInfo { hasNextPage endCursor } }
  }`,
  gql("fragment NamedVoid on Void { id at actorId actorName reason }"),
);

/** @type {Map<string, NamedPoll | null>} */
const polls = new Map();
/** @type {Map<string, NamedVoid | null>} */
const voids = new Map();

/** @param {string} [targetId] Leaves out what was done to anything else. */
export function showAuditLog(targetId) {
  showOnly({ "audit-view": true, "whole-log": targetId });
  // The cached names go stale: a poll may be reworded or removed, and the maker of a void erased.
  setInterval(() => {
    polls.clear();
    voids.clear();
  }, FORGET_NAMES_MS);
  pagedList({
    list: byId("audit"),
    async read(after) {
      const { nodes, pageInfo } = (await read(AUDIT_LOG, { targetId, after })).auditLog;
      /** @type {Entry[]} */
      const entries = [];
      for (const node of nodes) entries.push(await entryOf(node));
      return { nodes: entries, pageInfo };
    },
    createRow: recordRows(drawEntry),
    everyMs: REFRESH_MS,
  });
}

/** Adds the poll and the void that can name the ids in an entry's detail. @param {LogEntry} node */
async function entryOf(node) {
  const detail = JSON.parse(node.detail) ?? {};
  const id = detail.filter?.optionId ? node.targetId : (detail.requiresPollId ?? detail.pollId);
  if (id && !polls.has(id)) polls.set(id, (await read(POLL, { id })).poll);
  const poll = polls.get(id);
  return { ...node, detail, poll, undone: detail.filter?.voidId && (await voidOf(detail.filter)) };
}

/** @param {{voidId: string, pollId?: string, articleId?: string}} filter A restore's. */
async function voidOf({ voidId, pollId, articleId }) {
  /** @type {{hasNextPage: boolean, endCursor: string | null}} */
  let pageInfo = { hasNextPage: true, endCursor: null };
  while (!voids.has(voidId) && pageInfo.hasNextPage) {
    const variables = { targetId: pollId ?? articleId, after: pageInfo.endCursor };
    const page = (await read(VOIDS, variables)).voids;
    for (const each of page.nodes) voids.set(each.id, each);
    pageInfo = page.pageInfo;
  }
  if (!voids.has(voidId)) voids.set(voidId, null);
  return voids.get(voidId);
}

/** @param {Entry} entry */
function drawEntry(entry) {
  const { action, targetType, targetId, targetName, detail } = entry;
  const item = targetType === "USER" ? "person" : targetType?.toLowerCase();
  const target = item ? linkTo(item, targetId, targetName ?? targetId) : targetId;
  const votes = tally(detail.count ?? 0, targetType === "POLL");
  const poll = entry.poll
    ? linkTo("poll", entry.poll.id, entry.poll.question)
    : t("value.gonePoll");
  const question = linkTo("article", detail.articleId, t("audit.aQuestion"));
  const original = linkTo("show", detail.id, t("audit.theOriginal"));
  const values = { actor: actorOf(entry), target, votes, action, poll, question, original };
  const sentence = phrase(sentenceOf(entry), values);
  return [
    h("p", { class: "sentence" }, ...sentence),
    ...changesInWords(entry).map((words) => h("p", { class: "in-words" }, ...words)),
    detailsOf(entry),
    facts(instant(entry.at)),
  ];
}

/** The settings that an edit has taken away, where "None" would not say what that means. @param {Entry} entry */
function removalsOf({ action, detail }) {
  const isRemoved = (/** @type {string} */ name) =>
    detail[name] === null && hasMessage(`removal.${name}`);
  return action.endsWith("Update") ? Object.keys(detail).filter(isRemoved) : [];
}

/** @param {Entry} entry */
function changesInWords(entry) {
  const removals = removalsOf(entry).map((name) => [t(`removal.${name}`)]);
  if (!entry.undone) return removals;
  const [at, reason] = [entry.undone.at, entry.undone.reason || t("value.erased")];
  return [phrase("audit.whichVoid", { actor: actorOf(entry.undone), time: instant(at), reason })];
}

/** @param {Entry} entry */
function onlyPauses({ action, detail }) {
  return action === "couponUpdate" && Object.keys(detail).join() === "paused";
}

/** Returns the key of the entry's message. @param {Entry} entry */
function sentenceOf(entry) {
  const { action, detail } = entry;
  if (onlyPauses(entry)) return detail.paused ? "audit.couponPause" : "audit.couponResume";
  if (action === "pollUpdate" && detail.reopen) return "audit.pollReopen";
  if (action === "votesRestore" && detail.filter.voidId) return "audit.voidUndo";
  if (action === "orderRefund" && entry.targetType !== "COUPON") return "audit.orderBar";
  if (action === "articleSetStatus") return `audit.article${detail.status}`;
  if (action === "showCopy" && detail.takeCode) return "audit.showReset";
  if (action === "showPresent" && detail.articleId) return "audit.showQuestion";
  if (action === "showPresent" && !detail.pollId) return "audit.showClear";
  return hasMessage(`audit.${action}`) ? `audit.${action}` : "audit.other";
}

/** @param {Entry} entry */
function detailsOf(entry) {
  // A claim's id means nothing to a reader, who has the order's id beside it.
  const { claimId: _, reopen: __, requiresPollId, filter, ...values } = entry.detail;
  if (onlyPauses(entry) || SAID_IN_FULL.includes(entry.action)) return "";
  if (filter) return describeChange({ reason: values.reason, filter }, entry.poll?.options ?? []);
  for (const name of removalsOf(entry)) delete values[name];
  if (requiresPollId) values.requiresPoll = entry.poll;
  // The message setting.code names a coupon's code, which in Chinese is another word.
  if (entry.targetType === "SHOW")
    Object.assign(values, { showCode: values.code, code: undefined });
  const line = settingsLine(values, TABLES[entry.targetType ?? ""] ?? LIST_WORDINGS);
  if (!/^(board|poll|show|coupon)Create$/.test(entry.action)) return line;
  return h("details", {}, h("summary", {}, t("settings.title")), line);
}
