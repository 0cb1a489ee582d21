// A show's earlier polls that are still open, such as the rating of the last talk.
/** @import { StagedPoll } from "#graphql" */
/** @import { Stage } from "../parts/stage.js" */
import { onPress } from "../lib/action.js";
import { byId, h, setText, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { showCode, WATCH_POLL } from "../parts/stage.js";

// Apart from the stage's subscription: with up to 100 polls it is costly work, which waits while voters are busy.
const OPEN_POLLS = gql(
  "subscription($code: String!) { liveShow(code: $code) { openPolls { id question } } }",
);

/** @param {() => void} changed */
export function openPolls(changed) {
  /** @type {{id: string, question: string}[]} */
  let open = [];
  /** @type {StagedPoll | null} The one that the voter has gone back to. */
  let picked = null;
  /** @type {Stage | undefined} */
  let before;
  let stop = () => {};

  const showRows = keyedList(byId("open-list"), (/** @type {(typeof open)[0]} */ { id }) => {
    const button = h("button", { type: "button", class: "option", dir: "auto" });
    onPress(button, () => {
      stop();
      stop = watch(WATCH_POLL, { name: id }, ({ livePoll }) => {
        picked = livePoll;
        changed();
      });
    });
    return { element: h("li", {}, button), update: ({ question }) => setText(button, question) };
  });

  function leave() {
    stop();
    picked = null;
  }
  onPress(byId("back"), () => {
    leave();
    changed();
  });

  return {
    watch() {
      watch(OPEN_POLLS, { code: showCode }, ({ liveShow }) => {
        open = liveShow?.openPolls ?? [];
        changed();
      });
    },
    /** Lists them, and returns the poll to put before the voter. @param {Stage} stage */
    choose(stage) {
      const { poll, show } = stage;
      const hasMovedOn = (poll && poll.id !== before?.poll?.id) || show?.id !== before?.show?.id;
      if (hasMovedOn || show?.ended) leave();
      before = stage;
      const others = open.filter(({ id }) => id !== poll?.id && id !== picked?.id);
      showRows(others, true);
      showOnly({ "open-polls": others.length > 0, back: picked });
      return picked ?? poll;
    },
  };
}
