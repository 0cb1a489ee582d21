// A show's questions, as their moderator sees them on a phone: what is on stage, and a list for each status.
/** @import { ListedArticle, ModeratedShow } from "#graphql" */
/** @import { ArticleStatus } from "#schema" */
/** @import { Row } from "../lib/list.js" */
import { onPress } from "../lib/action.js";
import { ApiError, hasCode } from "../lib/api.js";
import { byId, enable, h, setText, setTitle, showOnly } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { ignorePresses, keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { showInstead } from "../lib/messages.js";
import { pagedList } from "../lib/pages.js";
import { drawBody, LISTED_ARTICLE } from "./article-row.js";
import { banDialog } from "./ban.js";
import { present } from "./next-step.js";
import { facts, recordRows } from "./records.js";
import { removeAction, reviewQueue, setStatus, statusAction } from "./review.js";
import { read } from "./staff.js";

const REFRESH_MS = 3000;
/** @type {ArticleStatus[]} */
const STATUSES = ["PENDING", "OPEN", "DONE"];
const MODERATED_SHOW = gql(`fragment ModeratedShow on Show {
  id title ended board { id reviewFirst } question { id title } current { status }
}`);
const SHOW = gql(
  "query($code: String!) { show(code: $code) { ...ModeratedShow } }",
  MODERATED_SHOW,
);
const LIVE = gql(
  "subscription($code: String!) { liveShow(code: $code) { ...ModeratedShow } }",
  MODERATED_SHOW,
);
const RANKED = gql(
  `query($board: ID!, $status: ArticleStatus!, $after: String) {
  articles(board: $board, status: $status, order: TOP, after: $after) {
    totalCount nodes { ...ListedArticle } pageInfo { hasNextPage endCursor }
  }
}`,
  LISTED_ARTICLE,
);

/** @param {string} code The show's. */
export async function showQuestions(code) {
  const { show } = await read(SHOW, { code });
  const render = show?.board ? moderate(show, show.board) : undefined;
  if (!render) showInstead(show ? t("questions.areOff") : t("show.missing"));
  watch(LIVE, { code }, ({ liveShow }) => {
    // A reset has given the code to another show, or questions have been turned on or off.
    if (liveShow?.id !== show?.id || liveShow?.board?.id !== show?.board?.id) location.reload();
    else if (liveShow) render?.(liveShow);
  });
}

/**
 * Returns a function to call with each value of the show.
 * @param {ModeratedShow} show @param {{id: string, reviewFirst: boolean}} board
 */
function moderate(show, board) {
  /** @type {() => Promise<unknown>} */
  const refresh = () => Promise.all(lists.map((list) => list.refresh()));
  const openBan = banDialog();

  /** @param {{id: string}} question */
  async function putOnStage({ id }) {
    await present(show.id, null, id).catch((error) => {
      throw hasCode(error, "FORBIDDEN") ? new ApiError("POLL_ON_STAGE", error.message) : error;
    });
  }

  /** @param {{id: string}} question */
  async function markAnswered({ id }) {
    await setStatus(id, "DONE").finally(refresh);
    if (show.question?.id === id) await present(show.id, null);
  }

  /** @param {ListedArticle} question */
  const isOpen = ({ status }) => status === "OPEN";
  const createRow = recordRows(
    drawQuestion,
    statusAction(t("review.approve"), "PENDING", "OPEN", refresh),
    { label: t("questions.present"), isOffered: isOpen, run: putOnStage },
    { label: t("questions.answer"), isOffered: isOpen, run: markAnswered },
    statusAction(t("review.reopen"), "DONE", "OPEN", refresh),
    removeAction(refresh),
    { label: t("ban.open"), run: ({ posterId }) => openBan(posterId ? [posterId] : []) },
  );
  const lists = STATUSES.map((status) =>
    status === "PENDING"
      ? reviewQueue(byId("PENDING-list"), board.id, createRow, (count) => showCount(status, count))
      : rankedList(board.id, status, createRow),
  );
  for (const status of STATUSES) onPress(byId(`${status}-tab`), () => choose(status));
  choose(board.reviewFirst ? "PENDING" : "OPEN");
  onPress(byId("answer-staged"), () => show.question && markAnswered(show.question));
  onPress(byId("clear-staged"), () => present(show.id, null));

  /** @param {ModeratedShow} latest */
  function render(latest) {
    const { title, question, current, ended } = latest;
    // The stage changes its height, which moves every button under it.
    if (question?.id !== show.question?.id) ignorePresses(byId("questions-view"));
    show = latest;
    setTitle(t("questions.of", { title }));
    setText("questions-show", title);
    setText("staged-question", question?.title ?? "");
    const note = current?.status === "OPEN" ? "refusal.POLL_ON_STAGE" : "questions.noneOnStage";
    setText("staged-note", question ? "" : t(ended ? "step.over" : note));
    showOnly({ staged: question });
  }
  render(show);
  showOnly({ "questions-view": true, "console-head": false });
  return render;
}

/** @param {ArticleStatus} chosen */
function choose(chosen) {
  for (const status of STATUSES) {
    byId(`${status}-tab`).setAttribute("aria-pressed", String(status === chosen));
    showOnly({ [`${status}-questions`]: status === chosen });
  }
}

/** @param {ArticleStatus} status @param {number} count */
function showCount(status, count) {
  setText(`${status}-tab`, t(`questions.${status}`, { count }));
}

/** @param {ListedArticle} question */
function drawQuestion({ title, body, link, votes, postedAt }) {
  return [
    h("p", { class: "asked", dir: "auto" }, title),
    body ? drawBody(body) : "",
    facts(t("count.votes", { count: votes }), moment(postedAt), link),
  ];
}

/**
 * Lists questions by their votes. A refresh moves no row from under a thumb, but offers the new order.
 * @param {string} board @param {ArticleStatus} status @param {(question: ListedArticle) => Row<ListedArticle>} createRow
 */
function rankedList(board, status, createRow) {
  const [list, sort] = [byId(`${status}-list`), byId(`${status}-sort`)];
  const showRows = keyedList(list, createRow);
  /** @type {string[]} */
  let order = [];
  const paged = pagedList({
    list,
    async read(after) {
      const { articles } = await read(RANKED, { board, status, after });
      showCount(status, articles.totalCount);
      return articles;
    },
    /** @param {ListedArticle[]} ranked */
    show(ranked, now) {
      const places = now || !list.offsetParent ? [] : order;
      const placeOf = (/** @type {ListedArticle} */ { id }) =>
        places.includes(id) ? places.indexOf(id) : places.length;
      const shown = [...ranked].sort((a, b) => placeOf(a) - placeOf(b));
      order = shown.map(({ id }) => id);
      enable(
        sort,
        shown.some((question, i) => question !== ranked[i]),
      );
      showRows(shown, now);
    },
    everyMs: REFRESH_MS,
  });
  onPress(sort, paged.refresh);
  return paged;
}
