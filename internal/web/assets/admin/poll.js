// One poll: its live result, its settings and its ballots.
/** @import { Poll } from "../lib/types.js" */
import { perform } from "../lib/action.js";
import { byId, enable, h, setText, showOnly } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { showInstead } from "../lib/messages.js";
import { bars } from "../parts/bars.js";
import * as polls from "../parts/poll.js";
import { showChart } from "./chart.js";
import { offerDownloads } from "./downloads.js";
import { offerFeeds } from "./feeds.js";
import { offerPollEdit } from "./poll-edit.js";
import { addressOf } from "./records.js";
import { BY_HAND, showSettings } from "./settings.js";
import { follow, read, setTitle } from "./staff.js";
import { offerSteering } from "./steering.js";
import { totalOf, turnoutOf } from "./turnout.js";
import { votesPanel } from "./votes.js";

/** @typedef {Poll & {createdAt: string, voterCount: number, voidedCount: number, voidRevision: number,
 *   voterListId: string | null, unlocks: object[]}} ManagedPoll */
/** @typedef {{voterListId: string | null, voterIds: string[] | null}} VoterList */

const FIELDS = `${polls.POLL_FIELDS} createdAt voterCount voidedCount voidRevision voterListId unlocks { id name }`;
// A list can have 10,000 ids, which the subscription would send again with every count.
const VOTER_IDS = "query($id: ID!) { poll(id: $id) { voterListId voterIds } }";
const SETTINGS = /** @type {const} */ ([
  "createdAt",
  "opensAt",
  "closesAt",
  "finalizedAt",
  "maxChoices",
  "ballotsPerVoter",
  "allowChange",
  "allowGuests",
  "voterIds",
  "listed",
  "resultsVisibility",
  "options",
  "unlocks",
]);

/** @param {string} id */
export async function showPoll(id) {
  /** @type {ManagedPoll} */
  let poll;
  /** @type {VoterList} */
  let list = { voterListId: null, voterIds: null };
  let latestRead = 0;
  const showBars = bars(byId("bars"));
  /** @type {(poll: Poll) => void} Started by the first value, since the page of a missing poll has no place for it. */
  let showCountdown;
  const showSteering = offerSteering(id);
  const showEdit = offerPollEdit(id, readVoters);
  const showVotes = votesPanel({ pollId: id }, () => showChart(poll));

  function render() {
    const { question, options, voidedCount } = poll;
    setTitle(question);
    setText("question", question);
    const voided = voidedCount ? ` · ${t("results.voided", { count: voidedCount })}` : "";
    setText("total", totalOf(poll) + voided);
    setText("turnout", turnoutOf(poll));
    polls.showStatus(byId("status"), poll);
    polls.showVerdict(byId("verdict"), poll);
    const wording = options.map(({ label, imageUrl, canWin }) => ({ label, imageUrl, canWin }));
    const isDraft = poll.status === "DRAFT";
    showOnly({ "draft-waits": isDraft });
    const opensAt = isDraft ? BY_HAND : poll.opensAt;
    const settings = { ...poll, opensAt, options: wording, voterIds: list.voterIds ?? undefined };
    showSettings("poll-settings", settings, SETTINGS);
    showCountdown ??= polls.countdownIn("countdown");
    for (const show of [showBars, showCountdown, showSteering]) show(poll);
    showEdit(poll, list);
    // Without its list, the form would say that any user may vote.
    enable(byId("edit-poll"), poll.voterListId === null || list.voterIds !== null);
    const counts = [poll.voidRevision, ...options.map(({ votes }) => votes)];
    showVotes({ options, counts, final: !!poll.finalizedAt });
  }

  async function readVoters() {
    const mine = ++latestRead;
    const found = (await read(VOTER_IDS, { id })).poll;
    if (mine === latestRead && found) list = found;
    render();
  }

  const found = await follow("Poll", id, FIELDS, (latest) => {
    const listHasChanged = latest.voterListId !== (poll?.voterListId ?? null);
    poll = latest;
    render();
    if (listHasChanged) perform(readVoters);
  });
  if (!found) return showInstead(t("poll.missing"), h("p", {}, t("polls.missingAdvice")));

  byId("ballot-link", HTMLAnchorElement).href = `/polls/${id}`;
  byId("scoreboard-link", HTMLAnchorElement).href = `/polls/${id}/scoreboard`;
  byId("poll-history", HTMLAnchorElement).href = addressOf("history", id);
  showOnly({ "poll-view": true });
  offerFeeds(`/polls/${id}`, `/polls/${id}`);
  offerDownloads(["results", "votes"], { poll: id });
}
