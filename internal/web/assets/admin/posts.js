// One poster's articles on a board, a button that removes all of a spammer's at once, and its undo.

import { onPress } from "../lib/action.js";
import { hasCode } from "../lib/api.js";
import { byId, setText, showOnly } from "../lib/dom.js";
import { onSubmit } from "../lib/forms.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { pagedList } from "../lib/pages.js";
import { readPlace, savePlace } from "../lib/place.js";
import { REMOVE } from "../parts/article.js";
import { drawArticle, LISTED_ARTICLE } from "./article-row.js";
import { readAll } from "./batches.js";
import { nameBoard } from "./board-name.js";
import { boardInAddress, recordRows } from "./records.js";
import { RESTORE } from "./removed.js";
import { read, sendStep } from "./staff.js";

const REFRESH_MS = 10_000;
const POSTS = gql(
  `query($board: ID!, $poster: ID!, $after: String) {
  articles(board: $board, order: NEW, poster: $poster, first: 10, after: $after) {
    totalCount nodes { ...ListedArticle } pageInfo { hasNextPage endCursor }
  }
}`,
  LISTED_ARTICLE,
);
const IDS = gql(`query($board: ID!, $poster: ID!, $after: String) {
  articles(board: $board, order: NEW, poster: $poster, first: 100, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } }
}`);

/** @param {string} poster */
export function showPosts(poster) {
  const list = pagedList({
    list: byId("posts"),
    async read(after) {
      const { articles } = await read(POSTS, { board: boardInAddress(), poster, after });
      setText("posts-found", t("posts.count", { count: articles.totalCount }));
      return articles;
    },
    createRow: recordRows(drawArticle),
    everyMs: REFRESH_MS,
    onShow: (shown) => showOnly({ "remove-posts": shown.length > 0 }),
  });
  nameBoard("posts-board");
  offerRemoval(poster, list.refresh);
}

/** @param {string} poster @param {() => unknown} afterChange */
function offerRemoval(poster, afterChange) {
  /** @type {string[]} Read before the dialog opens, so that it removes just what it has counted. */
  let ids = [];
  const form = byId("remove-posts-form", HTMLFormElement);
  const undo = offerUndo(afterChange);
  const dialog = onSubmit(form, async ({ reason, showReason }, { attempt }) => {
    let kept = 0;
    try {
      for (const id of ids) {
        let repeated = false;
        const onRepeat = () => {
          repeated = true;
          attempt.onRepeat();
        };
        try {
          await sendStep(
            REMOVE,
            { id, reason, showReason: !!showReason },
            { ...attempt, onRepeat },
          );
          undo.add(id);
        } catch (error) {
          // One that an admin has restored must not keep a moderator from removing the rest.
          if (hasCode(error, "FORBIDDEN")) kept++;
          else if (!hasCode(error, "NOT_FOUND")) throw error;
          // NOT_FOUND on a repeat means that the first attempt removed it. On a first attempt, someone else did.
          else if (repeated) undo.add(id);
        }
      }
    } finally {
      undo.show();
      afterChange();
    }
    const done = t("posts.removed", { count: ids.length - kept });
    toast(done, kept > 0 ? ` ${t("posts.kept", { count: kept })}` : "");
  });
  onPress(byId("remove-posts"), async () => {
    ids = await idsOfPosts(poster);
    setText("remove-posts-submit", t("posts.submit", { count: ids.length }));
    dialog.open({}, poster);
  });
}

/** Restores just what Remove all has removed on this page, even after a reload. @param {() => unknown} afterChange */
function offerUndo(afterChange) {
  /** @type {Set<string>} */
  const removed = new Set(readPlace("removedPosts"));

  function show() {
    savePlace("removedPosts", [...removed]);
    setText("posts-removed", t("posts.removed", { count: removed.size }));
    showOnly({ "posts-undo": removed.size > 0 });
  }

  onPress(byId("restore-posts"), async (attempt) => {
    let [restored, left] = [0, 0];
    try {
      for (const id of removed) {
        try {
          await sendStep(RESTORE, { id }, attempt);
          restored++;
        } catch (error) {
          if (!hasCode(error, "DUPLICATE_LINK", "FORBIDDEN", "CONFLICT")) throw error;
          left++;
        }
        removed.delete(id);
      }
    } finally {
      show();
      afterChange();
    }
    const done = t("posts.restored", { count: restored });
    toast(done, left > 0 ? ` ${t("posts.stillRemoved", { count: left })}` : "");
  });
  show();
  return { add: (/** @type {string} */ id) => removed.add(id), show };
}

/** @param {string} poster */
async function idsOfPosts(poster) {
  const board = boardInAddress();
  const articles = await readAll(
    async (after) => (await read(IDS, { board, poster, after })).articles,
  );
  return articles.map(({ id }) => id);
}
