// The switch that gives a show a board for its audience's questions, and the way to their moderator's page.
/** @import { ManagedShow } from "#graphql" */
/** @import { Attempt } from "../lib/action.js" */
import { onPress } from "../lib/action.js";
import { newKey } from "../lib/api.js";
import { byId, setText, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { browserMemory } from "../lib/storage.js";
import { readBoard } from "./board-fields.js";
import { askFirst } from "./dialogs.js";
import { offerNewPass } from "./pass-forms.js";
import { originForPhones } from "./pass-handout.js";
import { qrCode } from "./qr-code.js";
import { addressOf } from "./records.js";
import { create, update } from "./staff.js";

const RULES = { whoPosts: "ANYONE", whoVotes: "ANYONE", anonymous: true, reviewFirst: true };

/**
 * Returns a function to call with each value of the show.
 * @param {ManagedShow} show @param {() => Promise<unknown>} readShow Brings the show up to date.
 * @returns {(show: ManagedShow) => void}
 */
export function offerQuestions(show, readShow) {
  const { id, code } = show;
  // A show forgets a board that it has lost, so the browser remembers it for when the switch is turned on again.
  const memoryName = `board:${id}`;

  /** @param {string | null} boardId */
  async function setBoard(boardId) {
    browserMemory.set(memoryName, boardId ?? show.board?.id);
    await update("Show", id, { boardId });
    await readShow();
  }

  /** @param {Attempt} attempt */
  async function turnOn(attempt) {
    const formerId = browserMemory.get(memoryName);
    if (formerId && (await readBoard(formerId))) return setBoard(formerId);
    await create("Board", { ...RULES, title: show.title }, { attempt, key: newKey() }, setBoard);
  }

  onPress(byId("questions-on"), (attempt) =>
    show.board ? askFirst("questions.off", () => setBoard(null)) : turnOn(attempt),
  );
  onPress(byId("questions-reviewed"), async () => {
    if (show.board) await update("Board", show.board.id, { reviewFirst: !show.board.reviewFirst });
    await readShow();
  });

  // The page goes by the show's code, so that a moderator's link still works after a reset.
  const path = addressOf("questions", code);
  const link = originForPhones() + path;
  byId("moderate", HTMLAnchorElement).href = path;
  byId("moderator-qr").replaceChildren(qrCode(link, t("questions.qr")));
  setText("moderator-link", link);
  offerNewPass("new-moderator", { role: "MODERATOR" }, path);

  return (latest) => {
    show = latest;
    const { board } = show;
    byId("questions-on").setAttribute("aria-checked", String(board !== null));
    byId("questions-reviewed").setAttribute("aria-checked", String(Boolean(board?.reviewFirst)));
    showOnly({ "questions-details": board });
    if (board) byId("show-board", HTMLAnchorElement).href = addressOf("board", board.id);
  };
}
