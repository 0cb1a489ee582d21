// Says which board a list of articles is of, where that is not main.
import { perform } from "../lib/action.js";
import { byId } from "../lib/dom.js";
import { phrase, t } from "../lib/language.js";
import { readBoard } from "./board-fields.js";
import { boardInAddress, linkTo, MAIN } from "./records.js";

/** @param {string} note The id of the element that says it. */
export function nameBoard(note) {
  const id = boardInAddress();
  if (id === MAIN) return;
  perform(async () => {
    const board = await readBoard(id);
    const words = board && phrase("boards.only", { board: linkTo("board", id, board.title) });
    byId(note).replaceChildren(...(words ?? [t("boards.missing")]));
  });
}
