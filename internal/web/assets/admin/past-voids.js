// The voids that a poll or an article has had, or those by voter, each of which can be undone alone.
/** @import { PastVoid } from "#graphql" */
/** @import { Option, Target } from "./vote-filter.js" */

import { byId, h, setText } from "../lib/dom.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { phrase, t } from "../lib/language.js";
import { pagedList } from "../lib/pages.js";
import { actorOf, facts, instant, recordRows } from "./records.js";
import { mayUndo, read } from "./staff.js";
import { changeVotes } from "./void.js";
import { describeChange, tally } from "./vote-filter.js";

const REFRESH_MS = 30_000;
const VOID = gql(`fragment PastVoid on Void {
  id at actorId actorName reason count voidedCount byAdmin filter { network optionId voterIds from until }
}`);
// A page is short because one void can list 10,000 voters.
const VOIDS = gql(
  `query($id: ID, $after: String) {
  voids(targetId: $id, first: 5, after: $after) { nodes { ...PastVoid } pageInfo { hasNextPage endCursor } }
}`,
  VOID,
);

/**
 * @param {HTMLElement} list @param {Target} target
 * @param {() => Option[]} options @param {() => void} afterChange
 */
export function pastVoids(list, target, options, afterChange) {
  const inPoll = "pollId" in target;
  const id = target.pollId ?? target.articleId;
  /** @type {PastVoid} */
  let undone;

  const dialog = onSubmit(byId("undo-form", HTMLFormElement), async ({ reason }) => {
    // A filter with no target must name its voters.
    const scope = id ? target : { voterIds: undone.filter.voterIds };
    const filter = { ...scope, voidId: undone.id };
    await changeVotes({ verb: "restore", filter, atMost: undone.voidedCount }, reason);
    afterChange();
  });

  /** @param {PastVoid} past */
  function draw(past) {
    const restored = past.count - past.voidedCount;
    const values = { actor: actorOf(past), votes: tally(past.count, inPoll) };
    const since = past.voidedCount ? t("voids.restored", { count: restored }) : t("voids.undone");
    return [
      h("p", {}, ...phrase("voids.sentence", values)),
      describeChange(past, options()),
      facts(instant(past.at), restored > 0 && since),
    ];
  }

  /** @param {PastVoid} past */
  function offerUndo(past) {
    undone = past;
    byId("undo-subject").replaceChildren(...draw(past));
    setText("undo-submit", t("restore.submit", { votes: tally(past.voidedCount, inPoll) }));
    dialog.open({}, past.id);
  }

  return pagedList({
    list,
    read: async (after) => (await read(VOIDS, { id, after })).voids,
    everyMs: REFRESH_MS,
    createRow: recordRows(draw, {
      label: t("undo.open"),
      isOffered: (past) => past.voidedCount > 0 && mayUndo(past),
      run: offerUndo,
    }),
  });
}
