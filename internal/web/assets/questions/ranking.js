// The live list of questions. Counts always move, but rows only when the reader asks for it: a touch
// screen cannot tell that a thumb is on its way. Until then, new questions go last.
/** @import { Question } from "#graphql" */
/** @import { Participant } from "./participant.js" */
import { onPress } from "../lib/action.js";
import { h } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { QUESTION } from "./participant.js";
import { questionRow } from "./row.js";

const [FIRST_ROWS, MOST_ROWS] = [25, 100];
const ORDERS = /** @type {const} */ (["TOP", "NEW"]);
const RANKING = gql(
  "subscription($board: ID!, $order: ArticleOrder!, $first: Int!) { liveRanking(board: $board, order: $order, first: $first) { ...Question } }",
  QUESTION,
);

/** @param {Participant} participant @param {(questions: Question[]) => void} tell Gets each live value. */
export function ranking(participant, tell) {
  const list = h("ol", { id: "question-list", "data-empty": t("questions.empty") });
  const update = h("button", { type: "button", id: "update-order", class: "small primary" });
  const more = h("button", { type: "button", hidden: "" }, t("questions.more"));
  const orders = ORDERS.map((each) => h("button", { type: "button" }, t(`questions.${each}`)));
  const showRows = keyedList(list, (/** @type {Question} */ { id }) =>
    questionRow(participant, (votes) => {
      // A row that is in the live list gets its count from there.
      const row = live?.some((each) => each.id === id) ? undefined : shown.get(id);
      if (row && votes !== undefined) row.votes = votes;
      draw();
    }),
  );
  /** @type {(typeof ORDERS)[number]} */
  let order = "TOP";
  let first = FIRST_ROWS;
  /** @type {Question[] | undefined} */
  let live;
  /** @type {Map<string, Question & {isGone?: boolean}>} In the order on the screen. */
  let shown = new Map();
  /** @type {string | undefined} */
  let onStage;
  let stop = () => {};

  /** The question on stage comes first, and answered ones last. */
  function wanted() {
    const placeOf = (/** @type {Question} */ { id, status }) =>
      id === onStage ? -1 : Number(status === "DONE");
    return [...(live ?? [])].sort((a, b) => placeOf(a) - placeOf(b));
  }

  function draw() {
    if (!live) return;
    const { voted, asked } = participant.record;
    const rows = [...shown.values()].map((question) => ({
      ...question,
      isOnStage: question.id === onStage,
      isVoted: voted.includes(question.id),
      isOwn: asked.some(({ id }) => id === question.id),
    }));
    showRows(rows, true);
    const isInOrder = String([...shown.keys()]) === String(wanted().map(({ id }) => id));
    update.classList.toggle("idle", isInOrder);
  }

  function reorder() {
    shown = new Map(wanted().map((question) => [question.id, question]));
    draw();
  }

  /** @param {Question[]} questions @param {boolean} move */
  function take(questions, move) {
    live = questions;
    const last = questions[first - 1];
    // A question that has left a full list may only have been overtaken. If not, it was taken down.
    const ranksAboveLast = (/** @type {Question} */ { votes, postedAt }) =>
      order === "TOP" ? votes > last.votes : Date.parse(postedAt) > Date.parse(last.postedAt);
    for (const row of shown.values()) row.isGone ||= !last || ranksAboveLast(row);
    for (const question of questions) shown.set(question.id, question);
    more.hidden = !last || first === MOST_ROWS;
    tell(questions);
    // Out of view, nothing is under a thumb.
    if (move || list.offsetParent === null) reorder();
    else draw();
  }

  /** @param {boolean} move Whether its first value may move the rows. */
  function follow(move) {
    for (const [i, button] of orders.entries())
      button.setAttribute("aria-pressed", String(ORDERS[i] === order));
    stop();
    stop = watch(RANKING, { board: participant.board, order, first }, ({ liveRanking }) => {
      take(liveRanking, move);
      move = false;
    });
  }

  update.append(t("questions.update"));
  onPress(update, reorder);
  onPress(more, () => {
    first = MOST_ROWS;
    follow(false);
  });
  for (const [i, button] of orders.entries()) {
    onPress(button, () => {
      [order, first] = [ORDERS[i], FIRST_ROWS];
      follow(true);
    });
  }
  follow(true);

  const bar = h("div", { id: "ordering" }, h("div", { class: "switch" }, ...orders), update);
  return {
    element: h("section", { class: "stack", "aria-label": t("questions.title") }, bar, list, more),
    reorder,
    stop: () => stop(),
    /** @param {string | undefined} id */
    setOnStage(id) {
      if (id === onStage) return;
      onStage = id;
      draw();
    },
  };
}
