// The list of boards.
/** @import { ManagedBoard } from "#graphql" */
/** @import { BoardCreateInput } from "#schema" */
import { byId, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { pagedList } from "../lib/pages.js";
import { BOARD_TABLE, MANAGED_BOARD } from "./board-fields.js";
import { offerCreate } from "./field-forms.js";
import { facts, headline, recordRows } from "./records.js";
import { create, read } from "./staff.js";

const REFRESH_MS = 10_000;
const BOARDS = gql(
  `query($after: String) {
  boards(after: $after) { nodes { ...ManagedBoard } pageInfo { hasNextPage endCursor } }
}`,
  MANAGED_BOARD,
);

export function showBoards() {
  showOnly({ "boards-view": true });
  const setup = { form: byId("new-board-form", HTMLFormElement), table: BOARD_TABLE };
  offerCreate("new-board", setup, (/** @type {BoardCreateInput} */ input, submission) =>
    create("Board", input, submission),
  );
  pagedList({
    list: byId("boards"),
    read: async (after) => (await read(BOARDS, { after })).boards,
    createRow: recordRows(drawBoard),
    everyMs: REFRESH_MS,
  });
}

/** @param {ManagedBoard} board */
function drawBoard({ id, title, whoPosts, whoVotes, reviewFirst }) {
  return [
    headline("board", id, title),
    facts(
      t("boards.posts", { audience: t(`audience.${whoPosts}`) }),
      t("boards.votes", { audience: t(`audience.${whoVotes}`) }),
      reviewFirst && t("setting.reviewFirst"),
    ),
  ];
}
