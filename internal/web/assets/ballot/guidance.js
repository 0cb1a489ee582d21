// The one line that tells a voter where they stand.

/**
 * @param {import("../lib/types.js").Poll} poll @param {import("./voter.js").Voter} voter
 * @param {boolean} choosing Whether the options are shown.
 * @returns {{text: string, tone: "plain" | "good" | "bad" | "waiting"}}
 */
export function guidanceFor(poll, voter, choosing) {
  if (voter.waitingFor === "captcha") {
    return { tone: "plain", text: "Pass this check, and your ballot will be sent." };
  }
  if (voter.waitingFor === "server") {
    return {
      tone: "waiting",
      text: "Still sending. Keep this page open; it will count only once.",
    };
  }
  if (voter.sending) return { tone: "waiting", text: "Sending your ballot…" };
  if (voter.problem) return { tone: "bad", text: voter.problem };
  if (voter.hasVoted && !choosing) return { tone: "good", text: "Your ballot is in. Thank you!" };
  return { tone: "plain", text: invitation(poll, voter) };
}

/** @param {import("../lib/types.js").Poll} poll @param {import("./voter.js").Voter} voter */
function invitation(poll, voter) {
  if (poll.status === "CLOSED") return "Voting has closed.";
  if (voter.isGuest && !poll.allowGuests) {
    return "This poll is for signed-in voters. Open the sign-in link from its organizer.";
  }
  if (voter.ballotsLeft === 0) return "This sign-in can watch, but not vote.";
  if (poll.status === "SCHEDULED") return "Voting has not opened yet. Keep this page open.";
  return poll.maxChoices === 1 ? "Tap one to vote." : `Choose up to ${poll.maxChoices}.`;
}
