// The list of shows.
/** @import { ResultOf } from "../lib/operation.js" */

import { byId, h, showOnly } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { pagedList } from "../lib/pages.js";
import { facts, headline, recordRows } from "./records.js";
import { offerNewShow } from "./show-forms.js";
import { read } from "./staff.js";

const REFRESH_MS = 5000;
const SHOWS = gql(`query($after: String) {
  shows(after: $after) { nodes { id code title createdAt } pageInfo { hasNextPage endCursor } }
}`);

export function showShows() {
  showOnly({ "shows-view": true });
  offerNewShow();
  pagedList({
    list: byId("shows"),
    read: async (after) => (await read(SHOWS, { after })).shows,
    createRow: recordRows(drawShow),
    everyMs: REFRESH_MS,
  });
}

/** @param {ResultOf<typeof SHOWS>["shows"]["nodes"][number]} show */
function drawShow({ id, code, title, createdAt }) {
  return [
    headline("show", id, title),
    facts(h("code", {}, code), t("polls.created", { time: moment(createdAt) })),
  ];
}
