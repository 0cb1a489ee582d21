// A column chart of a poll's votes over time.

import { serverNow } from "../lib/clock.js";
import { byId, h, setText } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { locale, t } from "../lib/language.js";
import { COLOURS, colourOf } from "../parts/bars.js";
import { read } from "./staff.js";

const MAX_COLUMNS = 60;
const MIN_COLUMNS = 20;
const DAY_SECONDS = 86_400;
const BUCKET_SECONDS = [
  1,
  2,
  5,
  10,
  30,
  60,
  120,
  300,
  600,
  1800,
  3600,
  10_800,
  21_600,
  DAY_SECONDS,
];
const FIRST_BALLOT = gql(
  "query($id: ID!) { votes(filter: {pollId: $id}, first: 1) { nodes { castAt } } }",
);
const TIMELINE = gql(`query($id: ID!, $seconds: Int!) {
  poll(id: $id) { timeline(bucketSeconds: $seconds) { start votes } }
}`);

/** @param {import("#graphql").Poll} poll */
export async function showChart({ id, status, closesAt }) {
  const chart = byId("chart");
  const [firstBallot] = (await read(FIRST_BALLOT, { id })).votes.nodes;
  const end = status === "CLOSED" && closesAt ? Date.parse(closesAt) : serverNow();
  const seconds = bucketFor(firstBallot ? end - Date.parse(firstBallot.castAt) : 0);
  const buckets = (await read(TIMELINE, { id, seconds })).poll?.timeline ?? [];
  chart.classList.add("loaded");
  if (buckets.length === 0) {
    chart.replaceChildren();
    chart.setAttribute("aria-label", t("chart.empty"));
    for (const caption of ["chart-scale", "chart-times"]) setText(caption, "");
    return;
  }

  // The timeline leaves out the buckets that have no votes, which the chart must show as gaps.
  const start = Date.parse(buckets[0].start);
  const columnOf = (/** @type {string} */ time) => (Date.parse(time) - start) / 1000 / seconds;
  const votesIn = new Map(buckets.map((bucket) => [columnOf(bucket.start), bucket.votes]));
  const length = Math.max(MIN_COLUMNS, ...[...votesIn.keys()].map((column) => column + 1));
  const peak = Math.max(...buckets.map((bucket) => sum(bucket.votes)));
  const times = new Intl.DateTimeFormat(locale, {
    dateStyle: length * seconds > DAY_SECONDS / 2 ? "medium" : undefined,
    timeStyle: seconds < 60 ? "medium" : "short",
  });
  const timeOf = (/** @type {number} */ column) => times.format(start + column * seconds * 1000);

  chart.replaceChildren(
    ...Array.from({ length }, (_, i) => column(votesIn.get(i) ?? [], peak, timeOf(i))),
  );
  const scale = t("chart.peak", {
    votes: t("count.votes", { count: peak }),
    span: duration(seconds),
  });
  setText("chart-scale", scale);
  chart.setAttribute(
    "aria-label",
    t("chart.summary", { from: timeOf(0), until: timeOf(length), scale }),
  );
  byId("chart-times").replaceChildren(h("span", {}, timeOf(0)), h("span", {}, timeOf(length)));
}

/** @param {number[]} votes @param {number} peak @param {string} time */
function column(votes, peak, time) {
  // With more options than colours, two options would share a colour, so the column is not split.
  const parts = (votes.length > COLOURS ? [sum(votes)] : votes).map((amount, position) => {
    const part = h("span", { class: colourOf(position) });
    part.style.flexGrow = String(amount / peak);
    return part;
  });
  const title = t("chart.column", { time, votes: t("count.votes", { count: sum(votes) }) });
  return h("div", { title }, ...parts);
}

/** @param {number} spanMs */
function bucketFor(spanMs) {
  const least = spanMs / 1000 / MAX_COLUMNS;
  const days = Math.ceil(least / DAY_SECONDS);
  return BUCKET_SECONDS.find((seconds) => seconds >= least) ?? days * DAY_SECONDS;
}

/** @param {number} seconds */
function duration(seconds) {
  const [unit, length] =
    seconds < 60 ? ["second", 1] : seconds < 3600 ? ["minute", 60] : ["hour", 3600];
  const format = new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay: "long" });
  return format.format(seconds / length);
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, each) => total + each, 0);
}
