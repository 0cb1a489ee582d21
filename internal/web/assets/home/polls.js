// The listed polls that are open.
/** @import { ResultOf } from "../lib/operation.js" */

import { byId, h, setText } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { pagedList } from "../lib/pages.js";
import { load } from "../lib/session.js";

/** @typedef {ResultOf<typeof OPEN_POLLS>["polls"]["nodes"][number]} Poll */

const REFRESH_MS = 15_000;
const OPEN_POLLS = gql(`query($after: String) {
  polls(status: OPEN, first: 10, after: $after) { nodes { id question ballotCount } pageInfo { hasNextPage endCursor } }
}`);

/** @param {() => void} onShow */
export function showOpenPolls(onShow) {
  pagedList({
    list: byId("polls"),
    read: async (after) => (await load(OPEN_POLLS, { after })).polls,
    createRow: pollRow,
    everyMs: REFRESH_MS,
    onShow,
  });
}

/** @param {Poll} first @returns {import("../lib/list.js").Row<Poll>} */
function pollRow({ id }) {
  const question = h("strong", { dir: "auto" });
  const ballots = h("span", { class: "muted" });
  const status = h(
    "span",
    { class: "row" },
    h("span", { class: "badge open" }, t("poll.OPEN")),
    ballots,
  );
  return {
    element: h("li", {}, h("a", { class: "card poll", href: `/polls/${id}` }, status, question)),
    update(poll) {
      setText(question, poll.question);
      setText(ballots, t("count.ballots", { count: poll.ballotCount }));
    },
  };
}
