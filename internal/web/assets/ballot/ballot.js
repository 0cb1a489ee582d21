// One poll on a phone: its options, and then its live result.
/** @import { Account } from "../lib/types.js" */
/** @import { BallotPoll } from "./live-poll.js" */
/** @import { Choice } from "./outbox.js" */
import { onPress, perform } from "../lib/action.js";
import { pause, Refusal } from "../lib/api.js";
import { byId, setContent, setText, showOnly } from "../lib/dom.js";
import { phrase, t } from "../lib/language.js";
import { watchAs } from "../lib/live.js";
import { complain, toast } from "../lib/messages.js";
import { seesHiddenCounts, takesPart } from "../parts/account.js";
import { bars } from "../parts/bars.js";
import * as polls from "../parts/poll.js";
import { choices } from "./choices.js";
import { cancelCaptcha } from "./guest.js";
import { guidanceFor } from "./guidance.js";
import { livePoll } from "./live-poll.js";
import { ballotList, pickBallot } from "./own-ballots.js";
import { unlockedCoupons } from "./unlocked.js";
import { Voter } from "./voter.js";

// As an attempt's number for `pause`, this spreads a hall's phones over a few seconds.
const SPREAD = 4;
// By then the server has either counted or dropped a ballot that it did not answer.
const OUTCOME_KNOWN_MS = 20_000;

const showCountdown = polls.countdownIn("countdown");

/**
 * @param {BallotPoll} poll @param {Account | undefined} user
 * @param {import("./guest.js").Captcha | null} captcha
 * @param {boolean} atLoad False for a poll that has come to a page which was already open.
 */
export function openBallot(poll, user, captcha, atLoad) {
  const { id } = poll;
  const presence = new AbortController();
  /** @type {"again" | "change" | undefined} What a voter who has voted has asked to do. */
  let wish;
  /** @type {BallotPoll | undefined} A value that is known to be from before this voter's ballot. */
  let beforeBallot;
  /** @type {import("./standing.js").Ballot | undefined} */
  let toChange;
  let recalling = false;
  // When a show presents a fresh poll, the whole hall would otherwise ask where it stands at once.
  const isUntouched = poll.ballotCount === 0 && poll.voidRevision === 0;
  const isFresh = !atLoad && isUntouched && poll.eligibleCount === null;
  const privileged = seesHiddenCounts(user);
  let knowsStanding = isFresh && !privileged;
  const voter = new Voter(poll, user, captcha, render);
  const live = livePoll(id, take);
  const showChoices = choices((optionIds, attempt) =>
    cast({ optionIds, replaces: toChange?.id }, attempt),
  );
  const showBars = bars(byId("bars"));
  const showBallots = ballotList();
  const showCoupons = unlockedCoupons(user, presence.signal);
  const watcherToken = () => (privileged ? user?.token : voter.token);

  function render() {
    if (presence.signal.aborted) return;
    // Only here does the result depend on who is watching, so only here is a new token worth a reconnection.
    const forVoters = poll.resultsVisibility === "AFTER_VOTE";
    const earned = forVoters && voter.hasVoted;
    if (earned || (forVoters && voter.sending && voter.token)) watchAs(watcherToken());

    const mayVote = poll.status === "OPEN" && voter.mayVoteIn(poll);
    const mayChange = poll.status === "OPEN" && voter.mayChangeIn(poll);
    if (!voter.sending && !(wish === "change" ? mayChange : mayVote)) wish = undefined;
    toChange = pickBallot(poll, wish === "change" ? voter.counted : []);
    byId("which", HTMLSelectElement).disabled = Boolean(voter.sending);
    const onlyWatches = (user && !takesPart(user)) || voter.isLeftOutOf(poll);
    const isToVote = knowsStanding && !voter.hasVoted && !onlyWatches && poll.status !== "CLOSED";
    const choosing = isToVote || Boolean(wish);
    const watching = knowsStanding && !choosing;
    const [tone, ...guidance] = knowsStanding ? guidanceFor(poll, voter, wish) : ["plain"];
    polls.showStatus(byId("status"), poll);
    showCountdown(poll);
    setText("question", poll.question);
    byId("question").classList.toggle("long", poll.question.length > 90);
    setContent(byId("guidance"), ...guidance);
    byId("guidance").className = `notice ${tone}`;
    showChoices(poll, {
      shown: choosing,
      enabled: mayVote || wish === "change",
      sending: voter.sending,
      earlier: toChange?.optionIds,
    });
    showResults(poll === beforeBallot || ((earned || privileged) && polls.resultsAreHidden(poll)));
    showBallots(poll, voter.ballots, watching && !voter.isUnsure);
    setText("again", t("ballot.again", { count: voter.ballotsLeft }));
    setText("change", poll.ballotsPerVoter > 1 ? t("ballot.changeOne") : t("ballot.change"));
    const couldVote = poll.status !== "CLOSED" && voter.ballotsLeft > 0;
    showCoupons(poll.unlocks, voter.counted.length > 0, couldVote);
    showOnly({
      results: watching || privileged,
      again: watching && mayVote,
      change: watching && mayChange && !voter.isUnsure,
      keep: wish === "change" && !voter.sending,
      "as-user": takesPart(user) && voter.isGuest && poll.status !== "CLOSED" && !voter.sending,
    });
  }

  /** @param {boolean} awaited Whether the counts at hand are not yet those that this voter should see. */
  function showResults(awaited) {
    setText("total", awaited ? "" : t("count.ballots", { count: poll.ballotCount }));
    polls.showVerdict(byId("verdict"), poll);
    setText("withheld", awaited ? t("ballot.fetching") : polls.whyHidden(poll));
    showBars(poll, voter.isUnsure ? [] : voter.counted.flatMap(({ optionIds }) => optionIds));
    showOnly({ bars: !awaited });
  }

  /** @param {BallotPoll} latest */
  function take(latest) {
    // A void or a restore may have been of this voter's ballot, even of one that the page is yet to hear of.
    const mayHaveBallot = voter.hasVoted || voter.sending || !knowsStanding;
    const inDoubt = mayHaveBallot && latest.voidRevision !== poll.voidRevision;
    if (inDoubt || rulesOf(latest) !== rulesOf(poll)) recall(pause(SPREAD));
    if (latest.status === "OPEN" && poll.status !== "OPEN") voter.problem = undefined;
    poll = latest;
    render();
  }

  /** @param {Promise<void>} [after] */
  async function recall(after) {
    if (after) {
      if (recalling) return;
      recalling = true;
      await after;
      recalling = false;
    }
    if (!presence.signal.aborted) await voter.recall().catch(complain);
  }

  /** @param {Choice} choice @param {import("../lib/action.js").Attempt} attempt */
  async function cast(choice, attempt) {
    if (voter.sending) return;
    const before = poll;
    await voter.cast(choice, attempt);
    if (presence.signal.aborted) {
      // The show has moved on, and the voter would otherwise never hear how this ballot ended.
      const { question } = poll;
      return toast(...phrase(voter.problem ? "ballot.lateLost" : "ballot.lateIn", { question }));
    }
    wish = undefined;
    if (voter.isUnsure) setTimeout(recall, OUTCOME_KNOWN_MS);
    // A reading that came while the ballot was on its way has been dropped.
    if (voter.isUnsure || poll.voidRevision !== before.voidRevision) recall();
    if (voter.problem instanceof Refusal) await live.read(watcherToken());
    if (!voter.problem && poll === before) {
      beforeBallot = before;
      live.catchUp(watcherToken()).catch(complain);
    }
    showNextStep();
  }

  function showNextStep() {
    render();
    if (!presence.signal.aborted) byId("guidance").focus();
  }

  /** @param {typeof wish} next */
  function grant(next) {
    wish = next;
    voter.problem = undefined;
    showNextStep();
  }

  byId("which").addEventListener("change", render);
  onPress(byId("again"), () => grant("again"));
  onPress(byId("change"), () => grant("change"));
  onPress(byId("keep"), () => grant(undefined));
  onPress(byId("as-user"), () => voter.voteAsUser().then(showNextStep));
  const name = user?.viewer.name ?? user?.viewer.id ?? "";
  setContent(byId("as-user"), ...phrase("ballot.asUser", { name }));
  // Another tab may have voted, or another device while this page was out of view.
  const { signal } = presence;
  addEventListener("storage", ({ key }) => key?.includes(id) && recall(), { signal });
  document.addEventListener("visibilitychange", () => document.hidden || recall(), { signal });
  render();
  perform(async (attempt) => {
    if (!knowsStanding) await recall();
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
      presence.abort();
      cancelCaptcha();
    },
  };
}

/** The settings that decide how many ballots a voter has left. @param {BallotPoll} poll */
function rulesOf({ allowGuests, ballotsPerVoter, voterListId }) {
  return [allowGuests, ballotsPerVoter, voterListId].join();
}
