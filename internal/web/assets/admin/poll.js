// One poll: its live result, its settings and its ballots.
/** @import { ManagedPoll, Poll } from "#graphql" */
import { onPress, perform } from "../lib/action.js";
import { byId, enable, h, setText, setTitle, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { showInstead } from "../lib/messages.js";
import { bars } from "../parts/bars.js";
import { ruleOf, showOutcome } from "../parts/outcome.js";
import * as polls from "../parts/poll.js";
import { showChart } from "./chart.js";
import { offerDownloads, saveBallots } from "./downloads.js";
import { offerFeeds } from "./feeds.js";
import { nonVotersPanel } from "./non-voters.js";
import { MANAGED_POLL, POLL_TABLE, withInputFields } from "./poll-fields.js";
import { offerPollCopy, offerPollEdit } from "./poll-forms.js";
import { addressOf } from "./records.js";
import { reportAddress, showPollReport, wantsReport } from "./report.js";
import { showSettings } from "./settings.js";
import { offerSnippets } from "./snippets.js";
import { followLive, read } from "./staff.js";
import { offerSteering } from "./steering.js";
import { totalOf, turnoutOf } from "./turnout.js";
import { votesPanel } from "./votes.js";

const READ = gql("query($id: ID!) { found: poll(id: $id) { ...ManagedPoll } }", MANAGED_POLL);
const LIVE = gql(
  "subscription($id: ID!) { found: livePoll(id: $id) { ...ManagedPoll } }",
  MANAGED_POLL,
);
// A list can have 10,000 ids, which the subscription would send again with every count.
const VOTER_IDS = gql("query($id: ID!) { poll(id: $id) { voterListId voterIds } }");

/** @param {string} id */
export async function showPoll(id) {
  if (wantsReport()) return showPollReport(id);
  /** @type {ManagedPoll} */
  let poll;
  /** @type {NonNullable<import("../lib/operation.js").ResultOf<typeof VOTER_IDS>["poll"]>} */
  let list = { voterListId: null, voterIds: null };
  let [readsBegun, readShown] = [0, 0];
  const showBars = bars(byId("bars"));
  /** @type {(poll: Poll) => void} Started by the first value, since the page of a missing poll has no place for it. */
  let showCountdown;
  const showSteering = offerSteering(id);
  const showEdit = offerPollEdit(id, readVoters);
  const showVotes = votesPanel({ pollId: id }, async () => poll.secret || showChart(poll));
  const showNonVoters = nonVotersPanel();

  function render() {
    const { question, options, voidedCount } = poll;
    setTitle(question);
    setText("question", question);
    const voided = voidedCount ? ` · ${t("results.voided", { count: voidedCount })}` : "";
    setText("total", totalOf(poll) + voided);
    setText("turnout", turnoutOf(poll));
    polls.showStatus(byId("status"), poll);
    showOutcome(byId("verdict"), poll);
    setText("rule", ruleOf(poll));
    // Until the list has been read, the form would misstate who may vote.
    const hasList = poll.voterListId === null || poll.roll !== null || list.voterListId !== null;
    const edited = withInputFields(poll, poll.roll ? null : hasList ? list.voterIds : []);
    showOnly({
      "draft-waits": edited.draft,
      "chart-view": !poll.secret,
      "secret-note": polls.isSealed(poll),
      "save-ballots": poll.ballotsDigest,
    });
    showSettings("poll-settings", edited, POLL_TABLE);
    showCountdown ??= polls.countdownIn("countdown");
    for (const show of [showBars, showCountdown, showSteering, showNonVoters]) show(poll);
    showEdit(edited, list.voterListId);
    for (const button of ["edit-poll", "copy-poll"]) enable(byId(button), hasList);
    const counts = [poll.voidRevision, poll.ballotCount, ...options.map(({ votes }) => votes)];
    showVotes({ options, counts, final: !!poll.finalizedAt, secret: poll.secret });
  }

  async function readVoters() {
    const mine = ++readsBegun;
    const found = (await read(VOTER_IDS, { id })).poll;
    // A later read that is still on its way must not void this one, whose caller goes on with the list.
    if (mine > readShown && found) [list, readShown] = [found, mine];
    render();
  }

  const found = await followLive("Poll", id, READ, LIVE, (latest) => {
    const listHasChanged = latest.voterListId !== (poll?.voterListId ?? null);
    poll = latest;
    render();
    if (listHasChanged) perform(readVoters);
  });
  if (!found) return showInstead(t("poll.missing"), h("p", {}, t("polls.missingAdvice")));

  byId("ballot-link", HTMLAnchorElement).href = `/polls/${id}`;
  byId("scoreboard-link", HTMLAnchorElement).href = `/polls/${id}/scoreboard`;
  byId("poll-history", HTMLAnchorElement).href = addressOf("history", id);
  byId("poll-report", HTMLAnchorElement).href = reportAddress("poll", id);
  offerPollCopy(id, () => withInputFields(poll, poll.roll ? null : list.voterIds));
  onPress(byId("save-ballots"), () => saveBallots(id));
  showOnly({ "poll-view": true });
  offerSnippets({ poll: `<ovation-poll poll="${id}"></ovation-poll>` });
  offerFeeds(`/polls/${id}`, `/polls/${id}`);
  offerDownloads(["results", "votes"], { poll: id });
}
