// /polls/{id}: a phone's ballot, and then the live result.
/** @import { Poll } from "../lib/types.js" */
import { byId, onPress, setText, showOnly } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { watchAs } from "../lib/live.js";
import { run } from "../lib/messages.js";
import { load, signIn } from "../lib/session.js";
import { showAccount } from "../parts/account.js";
import { bars } from "../parts/bars.js";
import * as polls from "../parts/poll.js";
import { choices } from "./choices.js";
import { guidanceFor } from "./guidance.js";
import { unlockedCoupons } from "./unlocked.js";
import { Voter } from "./voter.js";

const START = `query($id: ID!) {
  poll(id: $id) { ${polls.POLL_FIELDS} unlocks { id } }
  captcha { provider siteKey }
}`;

run(async () => {
  const id = polls.pollIdInPath();
  const [user, start] = await Promise.all([signIn(), load(START, { id })]);
  showAccount(user);
  if (!start.poll) return polls.showMissingPoll();

  /** @type {Poll} */
  let poll = start.poll;
  let votingAgain = false;
  const voter = new Voter(poll, user, start.captcha, render);
  const showChoices = choices(cast);
  const showBars = bars(byId("bars"));
  const showCountdown = polls.countdownIn("countdown");
  const showCoupons = unlockedCoupons(start.poll.unlocks, user);

  function render() {
    // Only here does the result depend on who is watching. Otherwise a new guest need not reconnect.
    if (poll.resultsVisibility === "AFTER_VOTE" && voter.hasVoted) watchAs(voter.token);

    const choosing = poll.status !== "CLOSED" && (!voter.hasVoted || votingAgain);
    const mayVote = poll.status === "OPEN" && voter.mayVoteIn(poll);
    const guidance = guidanceFor(poll, voter, choosing);
    const awaited = poll.resultsVisibility === "AFTER_VOTE" && polls.resultsAreHidden(poll);
    document.title = `${poll.question} · Ovation`;
    polls.showStatus(byId("status"), poll);
    showCountdown(poll);
    setText("question", poll.question);
    byId("question").classList.toggle("long", poll.question.length > 90);
    setText("guidance", guidance.text);
    byId("guidance").className = `notice ${guidance.tone}`;
    showChoices(poll, { shown: choosing, enabled: mayVote, sending: voter.sending });
    setText("total", plural(poll.ballotCount, "ballot"));
    setText("verdict", polls.verdictOf(poll));
    setText("withheld", awaited ? "Fetching the results…" : polls.whyHidden(poll));
    showBars(poll, voter.chosenIds);
    setText("again", `Vote again (${voter.ballotsLeft} left)`);
    showCoupons(voter.hasVoted, poll.status !== "CLOSED");
    showOnly({ main: true, results: !choosing, again: !choosing && mayVote });
  }

  /** @param {string[]} optionIds */
  async function cast(optionIds) {
    await voter.cast(optionIds);
    votingAgain = false;
    render();
    byId("guidance").focus();
  }

  onPress(byId("again"), () => {
    votingAgain = true;
    render();
    byId("guidance").focus();
  });

  await voter.recall();
  render();
  polls.watchPoll(id, (latest) => {
    poll = latest;
    render();
  });
  await voter.resume();
});
