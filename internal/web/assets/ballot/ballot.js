// One poll on a phone: its options, and then its live result.
/** @import { Account } from "../lib/session.js" */
/** @import { StagedPoll } from "#graphql" */
/** @import { Choice } from "./outbox.js" */
import { onPress, perform } from "../lib/action.js";
import { backOff, Refusal } from "../lib/api.js";
import { byId, setContent, setText, showOnly } from "../lib/dom.js";
import { phrase, t } from "../lib/language.js";
import { watchAs } from "../lib/live.js";
import { showError, toast } from "../lib/messages.js";
import { seesHiddenCounts, takesPart } from "../parts/account.js";
import { bars } from "../parts/bars.js";
import * as polls from "../parts/poll.js";
import { choices } from "./choices.js";
import { loadExtra } from "./extras.js";
import { cancelCaptcha } from "./guest.js";
import { guidanceFor } from "./guidance.js";
import { livePoll } from "./live-poll.js";
import { ballotList, pickBallot } from "./own-ballots.js";
import { unlockedCoupons } from "./unlocked.js";
import { Voter } from "./voter.js";

// Given to `backOff` as the attempt's number, this waits 2 to 4 s, so that phones do not all ask at once.
const SPREAD = 4;
// By then the server has either counted or dropped a ballot that it did not answer.
const OUTCOME_KNOWN_MS = 20_000;

const showCountdown = polls.countdownIn("countdown");

/**
 * @param {StagedPoll} poll @param {Account | undefined} user
 * @param {import("#schema").Captcha | null} captcha
 * @param {boolean} atLoad False for a poll that has come to a page which was already open.
 */
export function openBallot(poll, user, captcha, atLoad) {
  const { id } = poll;
  const lifetime = new AbortController();
  /** @type {"again" | "change" | undefined} What a voter who has voted has asked to do. */
  let intent;
  /** @type {StagedPoll | undefined} A value that is known to be from before this voter's ballot. */
  let beforeBallot;
  /** @type {import("#graphql").OwnBallot | undefined} */
  let toChange;
  let reloadIsDue = false;
  // When a show presents a fresh poll, the whole hall would otherwise ask where it stands at once.
  const isUntouched = poll.ballotCount === 0 && poll.voidRevision === 0;
  const isFresh = !atLoad && isUntouched && !needsMeeting(poll);
  const privileged = seesHiddenCounts(user);
  let knowsStanding = isFresh && !privileged;
  /** @type {ReturnType<typeof import("../meeting/main.js").openMeeting> | undefined} */
  let meeting;
  const voter = new Voter(poll, user, captcha, render);
  const live = livePoll(id, take);
  const showChoices = choices(choose);
  const showBars = bars(byId("bars"));
  const showBallots = ballotList();
  const showCoupons = unlockedCoupons(user, lifetime.signal);
  const watcherToken = () => (privileged ? user?.token : voter.token);

  function render() {
    if (lifetime.signal.aborted) return;
    // A new token makes the socket reconnect, so it is set only where the result depends on who watches.
    const forVoters = poll.resultsVisibility === "AFTER_VOTE";
    const earned = forVoters && voter.hasVoted;
    if (earned || (forVoters && voter.sending && voter.token)) watchAs(watcherToken());

    const mayVote = poll.status === "OPEN" && voter.mayVoteIn(poll);
    const mayChange = poll.status === "OPEN" && voter.mayChangeIn(poll);
    if (!voter.sending && !(intent === "change" ? mayChange : mayVote)) intent = undefined;
    toChange = pickBallot(poll, intent === "change" ? voter.counted : []);
    byId("which", HTMLSelectElement).disabled = Boolean(voter.sending);
    const onlyWatches = (user && !takesPart(user)) || voter.isLeftOutOf(poll);
    const isToVote = knowsStanding && !voter.hasVoted && !onlyWatches && poll.status !== "CLOSED";
    meeting?.show(poll, intent === "change");
    const proxies = meeting?.proxies;
    const forOthers = Boolean(proxies?.picked.length);
    const forSelf = (mayVote || intent === "change") && proxies?.includesSelf !== false;
    const choosing = isToVote || Boolean(intent) || (knowsStanding && forOthers);
    const watching = knowsStanding && !choosing;
    const [tone, ...guidance] = knowsStanding
      ? (proxies?.guidance(poll) ?? guidanceFor(poll, voter, intent))
      : ["plain"];
    polls.showStatus(byId("status"), poll);
    showCountdown(poll);
    setText("question", poll.question);
    byId("question").classList.toggle("long", poll.question.length > 90);
    setContent(byId("guidance"), ...guidance);
    byId("guidance").className = `notice ${tone}`;
    showChoices(poll, {
      shown: choosing,
      enabled: forSelf || forOthers,
      sending: voter.sending ?? proxies?.sending,
      round: proxies?.round,
      earlier: toChange?.optionIds,
    });
    setText("privacy", poll.secret ? t("ballot.secret") : t("ballot.notSecret"));
    const isDue = (earned || privileged) && !polls.isSealed(poll);
    showResults(poll === beforeBallot || (isDue && polls.resultsAreHidden(poll)));
    showBallots(poll, voter.ballots, watching && !voter.isUnsure);
    setText("again", t("ballot.again", { count: voter.ballotsLeft }));
    setText("change", poll.ballotsPerVoter > 1 ? t("ballot.changeOne") : t("ballot.change"));
    const couldVote = poll.status !== "CLOSED" && voter.ballotsLeft > 0;
    showCoupons(poll.unlocks, voter.counted.length > 0, couldVote);
    showOnly({
      results: watching || privileged,
      again: watching && mayVote,
      change: watching && mayChange && !voter.isUnsure,
      keep: intent === "change" && !voter.sending,
      "as-user": takesPart(user) && voter.isGuest && poll.status !== "CLOSED" && !voter.sending,
    });
  }

  /** @param {boolean} awaited Whether the counts at hand are not yet those that this voter should see. */
  function showResults(awaited) {
    setText("total", awaited ? "" : t("count.ballots", { count: poll.ballotCount }));
    (meeting ?? polls).showVerdict(byId("verdict"), poll);
    setText("withheld", awaited ? t("ballot.fetching") : polls.whyHidden(poll));
    showBars(poll, voter.isUnsure ? [] : voter.counted.flatMap(({ optionIds }) => optionIds));
    showOnly({ bars: !awaited && !polls.isSealed(poll) });
  }

  /** @param {StagedPoll} latest */
  function take(latest) {
    // A void or a restore may have been of this voter's ballot, even of one that the page is yet to hear of.
    const mayHaveBallot = meeting || voter.hasVoted || voter.sending || !knowsStanding;
    const inDoubt = mayHaveBallot && latest.voidRevision !== poll.voidRevision;
    const lacksMeeting = needsMeeting(latest) && !needsMeeting(poll);
    if (inDoubt || lacksMeeting || rulesOf(latest) !== rulesOf(poll))
      reloadStanding(backOff(SPREAD));
    if (latest.status === "OPEN" && poll.status !== "OPEN") voter.problem = undefined;
    poll = latest;
    render();
  }

  /** @param {Promise<void>} [after] */
  async function reloadStanding(after) {
    if (after) {
      if (reloadIsDue) return;
      reloadIsDue = true;
      await after;
      reloadIsDue = false;
    }
    if (lifetime.signal.aborted) return;
    const [script] = await Promise.all([
      needsMeeting(poll) && loadExtra("meeting"),
      voter.reload().catch(showError),
    ]);
    if (lifetime.signal.aborted) return;
    if (script) meeting ??= script.openMeeting(poll, user, voter, render);
    await meeting?.reload().catch(showError);
    render();
  }

  /** @param {string[]} optionIds @param {import("../lib/action.js").Attempt} attempt */
  async function choose(optionIds, attempt) {
    const proxies = meeting?.proxies;
    const castOwn = () => cast({ optionIds, replaces: toChange?.id }, attempt);
    if (!proxies?.picked.length) return castOwn();
    const first = proxies.includesSelf && voter.mayVoteIn(poll) ? castOwn : async () => {};
    const confirmed = await proxies.cast(id, optionIds, attempt, first, reloadStanding);
    if (lifetime.signal.aborted) tellLate(!confirmed || voter.problem);
    showNextStep();
  }

  /** The show has moved on, and the voter would otherwise never hear how this ballot ended. @param {unknown} failed */
  function tellLate(failed) {
    toast(...phrase(failed ? "ballot.lateLost" : "ballot.lateIn", { question: poll.question }));
  }

  /** @param {Choice} choice @param {import("../lib/action.js").Attempt} attempt */
  async function cast(choice, attempt) {
    if (voter.sending) return;
    const before = poll;
    await voter.cast(choice, attempt);
    if (lifetime.signal.aborted) return tellLate(voter.problem);
    intent = undefined;
    if (voter.isUnsure) setTimeout(reloadStanding, OUTCOME_KNOWN_MS);
    // A reading that came while the ballot was on its way has been dropped.
    if (voter.isUnsure || poll.voidRevision !== before.voidRevision) reloadStanding();
    // The earlier ballot that stands may be one whose receipt never came.
    else if (poll.secret && voter.problem) reloadStanding();
    if (voter.problem instanceof Refusal) await live.read(watcherToken());
    if (!voter.problem && poll === before) {
      beforeBallot = before;
      live.catchUp(watcherToken()).catch(showError);
    }
    showNextStep();
  }

  function showNextStep() {
    render();
    if (!lifetime.signal.aborted) byId("guidance").focus();
  }

  /** @param {typeof intent} next */
  function setIntent(next) {
    intent = next;
    voter.problem = undefined;
    showNextStep();
  }

  byId("which").addEventListener("change", render);
  onPress(byId("again"), () => setIntent("again"));
  onPress(byId("change"), () => setIntent("change"));
  onPress(byId("keep"), () => setIntent(undefined));
  onPress(byId("as-user"), () => voter.voteAsUser().then(showNextStep));
  const name = user?.viewer.name ?? user?.viewer.id ?? "";
  setContent(byId("as-user"), ...phrase("ballot.asUser", { name }));
  // Another tab may have voted, or another device while this page was out of view.
  const { signal } = lifetime;
  addEventListener("storage", ({ key }) => key?.includes(id) && reloadStanding(), { signal });
  document.addEventListener("visibilitychange", () => document.hidden || reloadStanding(), {
    signal,
  });
  render();
  perform(async (attempt) => {
    if (!knowsStanding) await reloadStanding();
    knowsStanding = true;
    render();
    const { unsent } = voter;
    if (unsent && !signal.aborted) await cast(unsent, attempt);
  });

  return {
    id,
    take: live.take,
    /** A ballot that is on its way still goes to this poll. One that waits for the CAPTCHA is dropped. */
    leave() {
      lifetime.abort();
      cancelCaptcha();
    },
  };
}

/** @param {StagedPoll} poll */
function needsMeeting({ kind, seats, minVoters, eligibleCount }) {
  return kind === "MOTION" || seats > 1 || minVoters !== null || eligibleCount !== null;
}

/** The settings that decide how many ballots a voter has left, and what they count for. @param {StagedPoll} poll */
function rulesOf({ allowGuests, ballotsPerVoter, voterListId, weighted, secret }) {
  return [allowGuests, ballotsPerVoter, voterListId, weighted, secret].join();
}
