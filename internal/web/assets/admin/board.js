// One board: its rules, its review queue, its articles, and the HTML that puts it on another site.
/** @import { ManagedBoard } from "#graphql" */
/** @import { BoardUpdateInput } from "#schema" */
import { onPress } from "../lib/action.js";
import { byId, setText, setTitle, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { showInstead } from "../lib/messages.js";
import { keepRefreshing } from "../lib/refresh.js";
import { isStaff } from "../parts/account.js";
import { articleList } from "./articles.js";
import { BOARD_TABLE, readBoard } from "./board-fields.js";
import { askFirst } from "./dialogs.js";
import { offerDownloads } from "./downloads.js";
import { offerEdit } from "./field-forms.js";
import { offerItems } from "./items.js";
import { addressOf, MAIN, onBoard } from "./records.js";
import { reviewQueue, reviewRows } from "./review.js";
import { showSettings } from "./settings.js";
import { offerSnippets } from "./snippets.js";
import { leaveRemoved, remove, staff, update } from "./staff.js";

const REFRESH_MS = 5000;

/** @param {string} id */
export async function showBoard(id) {
  const board = await readBoard(id);
  if (!board) return showInstead(t("boards.missing"));
  let { reviewFirst } = board;
  let waiting = 0;
  // Articles may still be waiting after the rule has been lifted.
  const showQueue = () => showOnly({ "queue-view": reviewFirst || waiting > 0 });

  const setup = { form: byId("edit-board-form", HTMLFormElement), table: BOARD_TABLE };
  const showEdit = offerEdit("edit-board", id, setup, (/** @type {BoardUpdateInput} */ input) =>
    update("Board", id, input).then(refresh),
  );

  /** @param {ManagedBoard | null} latest */
  function render(latest) {
    if (!latest) return leaveRemoved("Board");
    reviewFirst = latest.reviewFirst;
    setTitle(latest.title);
    setText("board-title", latest.title);
    showSettings("board-settings", latest, BOARD_TABLE);
    showEdit(latest);
    showQueue();
  }
  const refresh = async () => render(await readBoard(id));

  /** @type {() => Promise<unknown>} */
  const refreshLists = () => Promise.all([queue.refresh(), articles.refresh()]);
  const queue = reviewQueue(byId("queue"), id, reviewRows(refreshLists), (count) => {
    waiting = count;
    setText("queue-title", t("review.queue", { count }));
    showQueue();
  });
  const articles = articleList(id, refreshLists);
  offerItems(id, refreshLists);

  render(board);
  keepRefreshing(REFRESH_MS, refresh);
  onPress(byId("remove-board"), () => askFirst("boards.remove", () => remove("Board", id)));
  byId("board-link", HTMLAnchorElement).href = `/b/${board.id}`;
  byId("board-removed", HTMLAnchorElement).href = onBoard("/admin?view=removed", id);
  byId("board-history", HTMLAnchorElement).href = addressOf("history", id);
  showOnly({ "board-view": true, "remove-board": id !== MAIN });
  offerSnippets({
    vote: `<ovation-vote board="${board.id}" key="post-12"></ovation-vote>`,
    board: `<ovation-board board="${board.id}" order="top" first="5"></ovation-board>`,
    full: `<ovation-board board="${board.id}" full></ovation-board>`,
  });
  if (isStaff(staff)) offerDownloads(["articles"], { board: id });
}
