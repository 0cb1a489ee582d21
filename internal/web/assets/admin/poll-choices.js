// A button for each of any number of polls, with a search, for a form that has to name some.
/** @import { ListedPoll } from "#graphql" */
import { onPress } from "../lib/action.js";
import { h, setText } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t } from "../lib/language.js";
import { pagedList } from "../lib/pages.js";
import { readPolls } from "./polls.js";

/**
 * Returns a function that loads the list, or reads it anew. Each button's value is its poll's id.
 * @param {object} parts
 * @param {HTMLElement} parts.list @param {HTMLInputElement} parts.search @param {number} parts.pageSize
 * @param {(poll: ListedPoll) => void} parts.pick
 * @param {() => void} [parts.onShow]
 */
export function pollChoices({ list, search, pageSize, pick, onShow }) {
  /** @type {{refresh: () => unknown} | undefined} */
  let pages;

  /** @param {ListedPoll} poll @returns {import("../lib/list.js").Row<ListedPoll>} */
  function createRow(poll) {
    const question = h("bdi");
    const created = t("polls.created", { time: moment(poll.createdAt) });
    const note = h("span", { class: "muted" }, created);
    const button = h("button", { type: "button", value: poll.id }, question, note);
    onPress(button, () => pick(poll));
    return {
      element: h("li", {}, button),
      update(latest) {
        poll = latest;
        setText(question, poll.question);
      },
    };
  }

  // Enter would submit the form.
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  return () => {
    pages?.refresh();
    pages ??= pagedList({
      list,
      read: (after, text) => readPolls({ search: text, first: pageSize, after }),
      createRow,
      search,
      onShow,
    });
  };
}
