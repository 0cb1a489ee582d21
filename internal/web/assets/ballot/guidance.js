// The one line that tells a voter where they stand.
/** @import { Poll } from "#graphql" */
/** @import { Voter } from "./voter.js" */
import { hasCode } from "../lib/api.js";
import { t } from "../lib/language.js";
import { explain } from "../lib/sentences.js";
import { signInHasExpired, userId } from "../lib/session.js";
import { howToSignIn } from "../parts/account.js";

/** @typedef {["plain" | "good" | "bad" | "waiting", ...(string | Node)[]]} Guidance A tone, then words. */

/**
 * @param {Poll} poll @param {Voter} voter @param {"again" | "change"} [intent]
 * @returns {Guidance}
 */
export function guidanceFor(poll, voter, intent) {
  if (voter.waitingFor === "captcha") return ["plain", t("ballot.captcha")];
  if (voter.waitingFor === "server") return ["waiting", t("ballot.stillSending")];
  if (voter.sending) return ["waiting", t("ballot.sending")];
  if (stillHolds(voter, poll)) return ["bad", explain(voter.problem)];
  if (signInHasExpired() && poll.status !== "CLOSED") {
    return ["bad", t("account.expired"), " ", howToSignIn()];
  }
  if (intent === "change") return ["plain", t("ballot.changing")];
  if (voter.hasVoted && !intent) {
    const { voidedCount: count, ballots } = voter;
    if (count > 0 && ballots.length === 1) return ["bad", t("ballot.voided")];
    if (count > 0) return ["bad", t("ballot.someVoided", { count, total: ballots.length })];
    if (voter.hasChanged) return ["good", t("ballot.changed")];
    return ["good", voter.isGuest && userId() ? t("ballot.inAsGuest") : t("ballot.in")];
  }
  return ["plain", ...invitation(poll, voter)];
}

/** A refusal is no longer shown once its cause has changed. @param {Voter} voter @param {Poll} poll */
function stillHolds({ problem, voidedCount }, poll) {
  // These say that an earlier ballot stands.
  if (hasCode(problem, "ALREADY_VOTED", "CONFLICT", "LOCKED")) return voidedCount === 0;
  if (hasCode(problem, "VOTING_CLOSED")) return poll.status === "CLOSED";
  // The invitation says these itself, for as long as they are true.
  return problem && !hasCode(problem, "VOTING_NOT_OPEN", "SIGN_IN_REQUIRED");
}

/** @param {Poll} poll @param {Voter} voter */
function invitation(poll, voter) {
  if (poll.status === "CLOSED") return [t("ballot.closed")];
  if (voter.isLeftOutOf(poll)) {
    return userId() ? [t("refusal.NOT_LISTED")] : [t("ballot.listOnly"), " ", howToSignIn()];
  }
  if (voter.isGuest && !poll.allowGuests)
    return [t("refusal.SIGN_IN_REQUIRED"), " ", howToSignIn()];
  if (voter.ballotsLeft === 0) return [t("ballot.watchOnly")];
  if (poll.status !== "OPEN") return [t("ballot.notOpen")];
  if (poll.kind === "RATING") return [t("ballot.rate", { most: poll.options.length })];
  return [
    poll.maxChoices === 1 ? t("ballot.one") : t("ballot.several", { count: poll.maxChoices }),
  ];
}
