// One show: what its audience sees, its next step, its running order and its questions.
/** @import { ManagedShow } from "#graphql" */

import { onPress, perform } from "../lib/action.js";
import { hasCode } from "../lib/api.js";
import { byId, enable, h, setContent, setText, setTitle, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { keyedList } from "../lib/list.js";
import { watch } from "../lib/live.js";
import { showInstead } from "../lib/messages.js";
import { bars } from "../parts/bars.js";
import { ruleOf, showOutcome } from "../parts/outcome.js";
import { countdownIn, isSealed, POLL, showStatus } from "../parts/poll.js";
import { askFirst } from "./dialogs.js";
import { offerDownloads } from "./downloads.js";
import { offerFeeds } from "./feeds.js";
import { askToEnd, offerNextStep, present } from "./next-step.js";
import { offerNewPoll } from "./poll-forms.js";
import { offerQuestions } from "./question-switch.js";
import { addressOf, badge, facts, headline, linkTo, recordRows } from "./records.js";
import { reportAddress, showShowReport, wantsReport } from "./report.js";
import { goToCopy, offerCopies } from "./show-copy.js";
import { offerShowEdit } from "./show-forms.js";
import { offerSnippets } from "./snippets.js";
import { leaveRemoved, read, remove, update } from "./staff.js";
import { totalOf, turnoutOf } from "./turnout.js";

const MANAGED_SHOW = gql(
  `fragment ManagedShow on Show {
  id code title ended current { ...Poll } question { id title } board { id reviewFirst } openPolls { id }
  polls { id question status finalizedAt resultsVisibility eligibleCount ballotCount }
}`,
  POLL,
);
const SHOW = gql("query($id: ID!) { showById(id: $id) { ...ManagedShow } }", MANAGED_SHOW);
const LIVE = gql(
  "subscription($code: String!) { liveShow(code: $code) { ...ManagedShow } }",
  MANAGED_SHOW,
);

/** @param {string} id */
export async function showShow(id) {
  if (wantsReport()) return showShowReport(id);
  const show = (await read(SHOW, { id })).showById;
  if (!show) return showInstead(t("show.missing"));
  const readShow = async () => render((await read(SHOW, { id })).showById);
  const parts = [
    offerNextStep(),
    currentPoll(),
    runningOrder(id),
    offerShowEdit(id, readShow),
    offerCopies(id),
    offerQuestions(show, readShow),
  ];

  /** @param {ManagedShow | null} latest */
  function render(latest) {
    if (!latest) return leaveRemoved("Show");
    setTitle(latest.title);
    setText("show-title", latest.title);
    enable(byId("clear-stage"), Boolean(latest.current || latest.question));
    enable(byId("end-show"), !latest.ended);
    for (const part of parts) part(latest);
  }

  /** The code has passed to another show, by this one's reset or after its removal. @param {string} heirId */
  async function followCode(heirId) {
    if ((await read(SHOW, { id })).showById) goToCopy(heirId, true);
    else leaveRemoved("Show");
  }

  onPress(byId("end-show"), () => askToEnd(id));
  onPress(byId("clear-stage"), () => present(id, null));
  onPress(byId("remove-show"), () => askFirst("shows.remove", () => remove("Show", id)));
  offerNewPoll("new-show-poll", { values: () => ({ draft: true }) }, (pollId) =>
    addToOrder(id, pollId),
  );

  const code = encodeURIComponent(show.code);
  setText("show-code", show.code);
  byId("show-ballot", HTMLAnchorElement).href = `/s/${code}`;
  byId("show-scoreboard", HTMLAnchorElement).href = `/s/${code}/scoreboard`;
  byId("show-history", HTMLAnchorElement).href = addressOf("history", id);
  byId("show-report", HTMLAnchorElement).href = reportAddress("show", id);
  render(show);
  watch(LIVE, { code: show.code }, ({ liveShow }) =>
    liveShow && liveShow.id !== id ? perform(() => followCode(liveShow.id)) : render(liveShow),
  );
  showOnly({ "show-view": true });
  offerSnippets({ show: `<ovation-show code="${show.code}"></ovation-show>` });
  offerFeeds(`/s/${code}`, `/shows/${code}`);
  offerDownloads(["results", "votes"], { show: id });
}

/** A compare-and-swap: it is tried again if another admin changes the order between the read and the update. @param {string} id @param {string} pollId */
async function addToOrder(id, pollId) {
  for (;;) {
    const latest = (await read(SHOW, { id })).showById;
    const ifPollIds = (latest?.polls ?? []).map((poll) => poll.id);
    try {
      return await update("Show", id, { pollIds: [...new Set([...ifPollIds, pollId])], ifPollIds });
    } catch (error) {
      if (!hasCode(error, "CONFLICT")) throw error;
    }
  }
}

/** @returns {(show: ManagedShow) => void} */
function currentPoll() {
  const showBars = bars(byId("stage-bars"));
  const showCountdown = countdownIn("stage-countdown");
  return (show) => {
    const { current, question } = show;
    setText("stage-note", noteOn(show));
    setText("stage-asked", question?.title ?? "");
    showOnly({ "stage-poll": current, "stage-asked": question });
    if (!current) return;
    showStatus(byId("stage-status"), current);
    setContent(byId("stage-question"), linkTo("poll", current.id, current.question));
    setText("stage-total", totalOf(current));
    setText("stage-turnout", turnoutOf(current));
    showOutcome(byId("stage-verdict"), current);
    setText("stage-rule", ruleOf(current));
    showCountdown(current);
    showBars(current);
  };
}

/** Says what the audience does not see of what the console shows. @param {ManagedShow} show */
function noteOn({ current, question, board, ended }) {
  if (ended) return t("stage.ended");
  if (question) return t("stage.question");
  if (!current) return board ? t("stage.questions") : t("stage.waiting");
  if (current.status === "DRAFT") return t("stage.draft");
  const { resultsVisibility, status } = current;
  if (isSealed(current)) return t("results.secret");
  const untilClose = resultsVisibility !== "ALWAYS" && status !== "CLOSED";
  return resultsVisibility === "HIDDEN" || untilClose ? t("stage.hidden") : "";
}

/** @param {string} id @returns {(show: ManagedShow) => void} */
function runningOrder(id) {
  /** @param {NonNullable<ManagedShow["polls"]>[number] & {isCurrent: boolean}} poll */
  function draw(poll) {
    const status = h("span");
    showStatus(status, poll);
    return [
      headline("poll", poll.id, poll.question),
      facts(
        poll.isCurrent && badge("active", t("stage.title")),
        status,
        t("count.ballots", { count: poll.ballotCount }),
        poll.eligibleCount !== null && t("voters.count", { count: poll.eligibleCount }),
        poll.resultsVisibility === "HIDDEN" && t("stage.hiddenShort"),
      ),
    ];
  }
  const showRows = keyedList(
    byId("running-order"),
    recordRows(draw, {
      label: t("step.presentThis"),
      isOffered: ({ isCurrent }) => !isCurrent,
      run: (poll) => present(id, poll.id),
    }),
  );
  return ({ polls, current }) =>
    showRows((polls ?? []).map((poll) => ({ ...poll, isCurrent: poll.id === current?.id })));
}
