// The report of a poll or a show, to print for the minutes. It is read once, and says when.
/** @import { ManagedPoll, ReportedVoid } from "#graphql" */
import { onPress } from "../lib/action.js";
import { serverNow } from "../lib/clock.js";
import { byId, h, setTitle, showOnly } from "../lib/dom.js";
import { count, moment, share } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { phrase, t } from "../lib/language.js";
import { showInstead } from "../lib/messages.js";
import { formatWeight, hasWeights, ruleOf, turnoutOf, verdictOf } from "../parts/outcome.js";
import { resultsAreHidden } from "../parts/poll.js";
import { readAll } from "./batches.js";
import { MANAGED_POLL, POLL_TABLE, withInputFields } from "./poll-fields.js";
import { actorOf, addressOf, instant } from "./records.js";
import { settingsOf } from "./settings.js";
import { read } from "./staff.js";
import { totalOf } from "./turnout.js";

const POLL = gql("query($id: ID!) { poll(id: $id) { ...ManagedPoll } }", MANAGED_POLL);
const SHOW = gql(
  "query($id: ID!) { showById(id: $id) { title participantCount polls { id } board { id } } }",
);
// The askers are left out, since a report is passed around.
const QUESTIONS = gql(`query($board: ID!, $after: String) {
  articles(board: $board, order: TOP, first: 100, after: $after) { nodes { id title votes status } pageInfo { hasNextPage endCursor } }
}`);
// A void's filter is left out, since it can say who chose what.
const VOIDS = gql(
  `query($id: ID!, $after: String) {
    voids(targetId: $id, first: 100, after: $after) { nodes { ...ReportedVoid } pageInfo { hasNextPage endCursor } }
  }`,
  gql("fragment ReportedVoid on Void { at actorId actorName reason count voidedCount }"),
);
/** The fields that bear on a result, besides those that ruleOf puts in words. */
const REPORTED = /** @type {const} */ ([
  "kind",
  "allowGuests",
  "rollId",
  "weighted",
  "secret",
  "maxChoices",
  "ballotsPerVoter",
  "allowChange",
  "opensAt",
  "closesAt",
  "finalizedAt",
  "ballotsDigest",
]);
const TABLE = Object.fromEntries(REPORTED.map((name) => [name, POLL_TABLE[name]]));

/** @param {"poll" | "show"} item @param {string} id */
export function reportAddress(item, id) {
  return `${addressOf(item, id)}&report`;
}

export function wantsReport() {
  return new URLSearchParams(location.search).has("report");
}

/** @param {string} id */
export async function showPollReport(id) {
  const { poll } = await read(POLL, { id });
  if (!poll) return showInstead(t("poll.missing"));
  showReport(addressOf("poll", id), poll.question, [await sectionOf(poll, "")]);
}

/** @param {string} id */
export async function showShowReport(id) {
  const show = (await read(SHOW, { id })).showById;
  if (!show) return showInstead(t("show.missing"));
  const sections = [];
  // One query for each poll, because a long show's polls would cost more than one query may.
  for (const listed of show.polls ?? []) {
    const { poll } = await read(POLL, listed);
    if (poll) sections.push(await sectionOf(poll, `${sections.length + 1}. ${poll.question}`));
  }
  if (show.board) sections.push(await questionsOf(show.board.id));
  const participants = h("p", {}, t("report.participants", { count: show.participantCount ?? 0 }));
  showReport(addressOf("show", id), show.title, [participants, ...sections]);
}

/** @param {string} board Its id. */
async function questionsOf(board) {
  const pages = await readAll(async (after) => (await read(QUESTIONS, { board, after })).articles);
  // A question that loses votes between two pages comes in both.
  const questions = [...new Map(pages.map((question) => [question.id, question])).values()];
  const answered = questions.filter(({ status }) => status === "DONE").length;
  const rows = questions.map(({ title, votes, status }) =>
    row("td", marked(title, status === "DONE" && t("report.answered")), count(votes)),
  );
  const head = h("thead", {}, row("th", t("questions.one"), t("setting.votes")));
  return h(
    "section",
    { class: "stack long" },
    h("h3", {}, t("questions.title")),
    h("p", {}, t("report.questions", { count: questions.length, answered })),
    rows.length > 0 ? h("table", {}, head, h("tbody", {}, ...rows)) : "",
  );
}

/** @param {"th" | "td"} tag @param {Node | string} first @param {(string | false)[]} numbers */
function row(tag, first, ...numbers) {
  const cells = numbers.flatMap((text) => (text ? [h(tag, { class: "number" }, text)] : []));
  return h("tr", {}, h(tag, {}, first), ...cells);
}

/** @param {string} text @param {string | false | undefined} mark */
function marked(text, mark) {
  return h("span", {}, h("bdi", {}, text), mark ? h("strong", {}, ` (${mark})`) : "");
}

/** @param {string} back The address of its subject's page. @param {string} subject @param {HTMLElement[]} sections */
function showReport(back, subject, sections) {
  const time = moment(new Date(serverNow()).toISOString());
  const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  setTitle(t("report.title", { subject }));
  byId("report").replaceChildren(
    h("h2", { class: "subject", dir: "auto" }, subject),
    h("p", { class: "muted" }, t("report.made", { time, zone })),
    ...sections,
  );
  byId("report-back", HTMLAnchorElement).href = back;
  onPress(byId("print-report"), () => print());
  document.documentElement.classList.add("reporting");
  showOnly({ "report-view": true });
}

/** @param {ManagedPoll} poll @param {string} heading Empty in a report of one poll. */
async function sectionOf(poll, heading) {
  const caveat = poll.status === "CLOSED" ? t("report.notFinal") : t("report.notClosed");
  const settings = settingsOf(withInputFields(poll, poll.roll ? null : []), TABLE);
  return h(
    "section",
    { class: "stack" },
    heading && h("h3", { dir: "auto" }, heading),
    poll.finalizedAt ? "" : h("p", { class: "notice waiting" }, caveat),
    h("p", { class: "report-verdict" }, ...verdictOf(poll)),
    h("p", {}, ruleOf(poll)),
    h("p", {}, poll.ballotsPerVoter > 1 || !turnoutOf(poll) ? totalOf(poll) : ""),
    h("p", {}, turnoutOf(poll)),
    resultsAreHidden(poll) ? "" : tableOf(poll),
    ...(await voidsOf(poll)),
    h("dl", { class: "settings" }, ...settings),
  );
}

/** @param {ManagedPoll} poll */
function tableOf(poll) {
  const weighs = hasWeights(poll);
  const rows = poll.options.map(({ id, label, votes, weight, percent }) => {
    const has = (/** @type {{id: string}} */ option) => option.id === id;
    const standing = poll.outcome?.tied.some(has)
      ? t("report.tied")
      : poll.winners?.some(has) && t("report.won");
    const amount = weighs && formatWeight(weight ?? "0");
    return row("td", marked(label, standing), count(votes ?? 0), amount, share(percent ?? 0));
  });
  const shares = weighs ? t("report.weightShare") : t("report.share");
  const names = [t("report.ballots"), weighs && t("report.weight"), shares];
  const head = h("thead", {}, row("th", t("setting.optionId"), ...names));
  return h("table", {}, head, h("tbody", {}, ...rows));
}

/** @param {ManagedPoll} poll */
async function voidsOf({ id, voidRevision }) {
  if (voidRevision === 0) return [h("p", {}, t("report.noVoids"))];
  return (await readVoids(id, null)).reverse().map((past) => {
    const restored = past.count - past.voidedCount;
    const sentence = phrase("report.void", {
      actor: actorOf(past),
      votes: t("count.ballots", { count: past.count }),
      time: instant(past.at),
      reason: past.reason || t("value.erased"),
    });
    const since = restored > 0 ? ` (${t("voids.restored", { count: restored })})` : "";
    return h("p", {}, ...sentence, since);
  });
}

/** @param {string} id @param {string | null} after @returns {Promise<ReportedVoid[]>} */
async function readVoids(id, after) {
  const { nodes, pageInfo } = (await read(VOIDS, { id, after })).voids;
  return pageInfo.hasNextPage ? [...nodes, ...(await readVoids(id, pageInfo.endCursor))] : nodes;
}
