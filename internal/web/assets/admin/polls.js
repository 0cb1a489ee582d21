// The list of polls.
/** @import { ListedPoll } from "#graphql" */
import { byId, h, showOnly } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { showStatus } from "../parts/poll.js";
import { filteredList } from "./filter.js";
import { offerNewPoll } from "./poll-forms.js";
import { facts, linkTo, recordRows } from "./records.js";
import { read } from "./staff.js";

const REFRESH_MS = 5000;
const LISTED_POLL = gql(
  "fragment ListedPoll on Poll { id question status finalizedAt listed createdAt ballotCount }",
);
const POLLS = gql(
  `query($search: String, $status: PollStatus, $first: Int! = 25, $after: String) {
  polls(search: $search, status: $status, first: $first, after: $after) {
    nodes { ...ListedPoll } pageInfo { hasNextPage endCursor }
  }
}`,
  LISTED_POLL,
);

/** @param {import("../lib/operation.js").VariablesOf<typeof POLLS>} variables */
export async function readPolls(variables) {
  return (await read(POLLS, variables)).polls;
}

export function showPolls() {
  showOnly({ "polls-view": true });
  offerNewPoll("new-poll");
  filteredList(
    byId("polls-filter", HTMLFormElement),
    (fields, after) => readPolls({ ...fields, after }),
    { list: byId("polls"), createRow: recordRows(drawPoll), everyMs: REFRESH_MS },
  );
}

/** @param {ListedPoll} poll */
function drawPoll(poll) {
  const status = h("span");
  showStatus(status, poll);
  return [
    h("p", { class: "headline" }, linkTo("poll", poll.id, poll.question)),
    facts(
      status,
      t("count.ballots", { count: poll.ballotCount }),
      t("polls.created", { time: moment(poll.createdAt) }),
      !poll.listed && t("value.unlisted"),
    ),
  ];
}
