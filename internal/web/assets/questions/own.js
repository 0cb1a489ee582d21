// The questions that this browser has asked, and what has become of each.
/** @import { Question } from "#graphql" */
/** @import { Participant } from "./participant.js" */
import { requestWithRetries } from "../lib/api.js";
import { h, setContent } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { keepRefreshing } from "../lib/refresh.js";

const MAX_LISTED = 5;
const REFRESH_MS = 10_000;
const STATUS = gql("query($id: ID!) { article(id: $id) { status } }");
const TONES = { PENDING: "waiting", OPEN: "good", DONE: "", REMOVED: "bad" };

/** @param {Participant} participant */
export function ownQuestions(participant) {
  const element = h("ul", { id: "own-questions", "aria-label": t("questions.own") });
  /** @type {Map<string, keyof typeof TONES>} */
  const statuses = new Map();
  /** @type {Question[]} Those that the live ranking has told of last. */
  let live = [];
  const listed = () => participant.record.asked.slice(0, MAX_LISTED);

  function render() {
    const rows = listed().map(({ id, title }) => {
      const status = statuses.get(id);
      const badge = status
        ? h("span", { class: `badge ${TONES[status]}` }, t(`questions.${status}`))
        : "";
      return h("li", {}, h("span", { dir: "auto" }, title), badge);
    });
    setContent(element, ...rows);
    element.hidden = rows.length === 0;
  }

  /** A waiting or removed question is in no ranking, so only a query can tell of it. */
  async function refresh() {
    for (const { id } of listed()) {
      const before = statuses.get(id);
      if (before === "REMOVED" || live.some((each) => each.id === id)) continue;
      const options = { token: participant.token, attempts: 1 };
      const { article } = await requestWithRetries(STATUS, { id }, options);
      if (statuses.get(id) === before) statuses.set(id, article?.status ?? "REMOVED");
    }
    render();
  }

  render();
  refresh().catch(console.error);
  return {
    element,
    stop: keepRefreshing(REFRESH_MS, refresh),
    /** @param {Question[]} questions */
    take(questions) {
      live = questions.filter(({ status }) => status !== "PENDING");
      for (const { id, status } of questions) statuses.set(id, status);
      render();
    },
  };
}
