// The audience's questions on the big screen: the one on stage, or else the leading ones.
/** @import { StagedShow } from "#graphql" */
import { byId, h, setText, showOnly } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";

const LEADERS = gql(
  "subscription($board: ID!) { liveRanking(board: $board, order: TOP, status: OPEN, first: 6) { id title votes } }",
);

/** @typedef {{id: string, title: string, votes: number}} Leader */

/**
 * Returns a function to call with each value of the show, which says whether it has put questions on the screen.
 * @param {() => void} changed
 */
export function questions(changed) {
  const showRows = keyedList(byId("leaders"), leaderRow);
  /** @type {string | undefined} */
  let board;
  /** @type {Leader[]} */
  let leaders = [];
  let stop = () => {};

  /** @param {StagedShow | null | undefined} show @param {boolean} listsLeaders */
  return (show, listsLeaders) => {
    const wanted = listsLeaders ? show?.board?.id : undefined;
    if (wanted !== board) {
      stop();
      [board, leaders] = [wanted, []];
      if (board) {
        stop = watch(LEADERS, { board }, ({ liveRanking }) => {
          leaders = liveRanking;
          changed();
        });
      }
    }
    const isFree = show && !show.current && !show.ended;
    const onStage = isFree ? show.question : null;
    const listed = isFree && !onStage ? leaders : [];
    setText("floor-show", show?.title ?? "");
    setText("on-stage", onStage?.title ?? "");
    showRows(listed);
    const isShown = Boolean(onStage) || listed.length > 0;
    showOnly({ floor: isShown, "on-stage": onStage, leaders: listed.length > 0 });
    return isShown;
  };
}

/** @returns {import("../lib/list.js").Row<Leader>} */
function leaderRow() {
  const [votes, title] = [h("strong"), h("p", { dir: "auto" })];
  return {
    element: h("li", { class: "leader" }, votes, title),
    update(leader) {
      setText(votes, count(leader.votes));
      setText(title, leader.title);
    },
  };
}
