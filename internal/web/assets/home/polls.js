// The listed polls that are open.
/** @import { Poll } from "../lib/types.js" */
import { byId, h, setText } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { keyedList } from "../lib/list.js";
import { keepRefreshing } from "../lib/pages.js";
import { load } from "../lib/session.js";

const REFRESH_MS = 15_000;
const OPEN_POLLS = "{ polls(status: OPEN) { nodes { id question ballotCount } } }";

export async function showOpenPolls() {
  const show = keyedList(byId("polls"), pollRow);
  const refresh = async () => show((await load(OPEN_POLLS)).polls.nodes);
  await refresh();
  keepRefreshing(REFRESH_MS, refresh);
}

/** @param {Poll} first @returns {import("../lib/list.js").Row<Poll>} */
function pollRow({ id }) {
  const question = h("strong", { dir: "auto" });
  const ballots = h("span", { class: "muted" });
  const status = h("span", { class: "row" }, h("span", { class: "badge open" }, "Live"), ballots);
  return {
    element: h("li", {}, h("a", { class: "card poll", href: `/polls/${id}` }, status, question)),
    update(poll) {
      setText(question, poll.question);
      setText(ballots, plural(poll.ballotCount, "ballot"));
    },
  };
}
