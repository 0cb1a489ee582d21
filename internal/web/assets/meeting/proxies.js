// The members whom this voter represents. A choice is cast for all who are ticked, the voter included.
/** @import { Poll, RepresentedMember } from "#graphql" */
/** @import { Voter } from "../ballot/voter.js" */
/** @import { Guidance } from "../ballot/guidance.js" */
/** @import { Attempt } from "../lib/action.js" */
/** @import { Sender } from "./sender.js" */
import { hasCode, newKey } from "../lib/api.js";
import { byId, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { language, phrase, t } from "../lib/language.js";
import { explain } from "../lib/sentences.js";
import { formatWeight, hasWeights } from "../parts/outcome.js";
import { memberList } from "./member-list.js";

export const REPRESENTED = gql(
  "fragment RepresentedMember on Represented { userId name weight hasVoted ballot { id optionIds status } }",
);
// No user has an empty id.
const SELF = "";

export class Proxies {
  /** @type {string[] | undefined} The options of the ballots that are on their way. */
  sending;
  /** How many choices have been sent. The next one starts with no option ticked. */
  round = 0;
  /** @type {RepresentedMember[]} Those for whom the next choice is cast. */
  picked = [];
  /** Whether it is cast for the voter too. */
  includesSelf = true;

  /** @type {RepresentedMember[]} */
  #members = [];
  /** @type {Map<string, boolean>} The ticks that the voter has set or cleared since the last choice. */
  #ticks = new Map();
  /** @type {Map<string, unknown>} Why a member's last ballot was not confirmed. */
  #problems = new Map();
  #draw = memberList((id, ticked) => {
    this.#ticks.set(id, ticked);
    this.#changed();
  });
  #sender;
  #voter;
  #changed;

  /** @param {Sender} sender @param {Voter} voter @param {() => void} changed */
  constructor(sender, voter, changed) {
    this.#sender = sender;
    this.#voter = voter;
    this.#changed = changed;
  }

  /** @param {RepresentedMember[]} members */
  take(members) {
    for (const { userId, ballot } of members) {
      const before = this.#members.find((member) => member.userId === userId)?.ballot?.id;
      // The ballot that got no answer has counted.
      const unanswered = hasCode(this.#problems.get(userId), "UNAVAILABLE");
      if (unanswered && ballot?.id !== before) this.#problems.delete(userId);
    }
    this.#members = members;
  }

  /** @param {string} userId */
  nameOf(userId) {
    return this.#members.find((member) => member.userId === userId)?.name ?? userId;
  }

  /** @param {Poll} poll @param {string | null} ownWeight @param {boolean} isChanging */
  show(poll, ownWeight, isChanging) {
    const voter = this.#voter;
    const isOpen = poll.status === "OPEN";
    const busy = Boolean(this.sending || voter.sending);
    const hasAny = this.#members.length > 0 && !isChanging;
    const weightOf = (/** @type {string | null} */ weight) =>
      weight && hasWeights(poll) ? t("proxy.weight", { weight: formatWeight(weight) }) : "";
    /** @type {Map<string, import("./member-list.js").Line>} */
    const lines = new Map();
    this.includesSelf = !hasAny || (this.#ticks.get(SELF) ?? true);
    if (voter.hasVoted || voter.ballotsLeft > 0) {
      lines.set(SELF, {
        name: t("proxy.self"),
        notes: [weightOf(ownWeight), voter.hasVoted ? t("proxy.voted") : ""],
        ticked: !voter.hasVoted && this.includesSelf && poll.status !== "CLOSED",
        enabled: isOpen && !voter.hasVoted && !busy,
      });
    }
    this.picked = [];
    for (const member of this.#members) {
      const { userId, hasVoted, ballot } = member;
      const mayCast = isOpen && (!hasVoted || (poll.allowChange && ballot?.status === "COUNTED"));
      const ticked = hasAny && mayCast && (this.#ticks.get(userId) ?? !hasVoted);
      if (ticked) this.picked.push(member);
      lines.set(userId, {
        name: this.nameOf(userId),
        notes: [weightOf(member.weight), stateOf(poll, member)],
        problem: this.#explain(userId),
        ticked,
        enabled: mayCast && !busy,
      });
    }
    this.#draw(lines);
    showOnly({ proxies: hasAny });
  }

  /** What to tell a proxy in place of the ballot's usual line, if anything. @param {Poll} poll @returns {Guidance | undefined} */
  guidance(poll) {
    const voter = this.#voter;
    if (byId("proxies").hidden || voter.sending || voter.problem) return undefined;
    if (this.sending) return ["waiting", t("proxy.sending")];
    if (this.#members.some(({ userId }) => this.#problems.has(userId)))
      return ["bad", t("proxy.failed")];
    if (poll.status === "CLOSED") return voter.hasVoted ? undefined : ["plain", t("proxy.closed")];
    if (poll.status !== "OPEN") return ["plain", t("proxy.notOpen")];
    const ownIsDue = voter.mayVoteIn(poll);
    const count = this.picked.length + Number(ownIsDue && this.includesSelf);
    if (count > 0) {
      const limit = poll.maxChoices > 1 ? ` ${t("proxy.upTo", { count: poll.maxChoices })}` : "";
      if (count > 1) return ["plain", t("proxy.chooseForAll", { count }), limit];
      const name = this.picked[0] ? this.nameOf(this.picked[0].userId) : t("proxy.yourself");
      return ["plain", ...phrase("proxy.chooseFor", { name }), limit];
    }
    if (ownIsDue || this.#members.some(({ hasVoted }) => !hasVoted))
      return ["plain", t("proxy.tick")];
    return voter.voidedCount > 0 ? undefined : ["good", t("proxy.done")];
  }

  /**
   * Casts one choice for each member who is ticked. One's refusal does not stop the others.
   * @param {string} id The poll's. @param {string[]} optionIds @param {Attempt} attempt
   * @param {() => Promise<void>} first Casts the voter's own ballot, if that is due.
   * @param {() => Promise<void>} last Reads where everyone then stands.
   * @returns {Promise<boolean>} Whether all of the members' ballots were confirmed.
   */
  async cast(id, optionIds, attempt, first, last) {
    const { picked } = this;
    this.sending = optionIds;
    this.#problems.clear();
    this.#changed();
    try {
      await first();
      for (const member of picked) {
        if (attempt.signal.aborted) break;
        const { userId: memberId, ballot } = member;
        const variables = {
          id,
          optionIds,
          memberId,
          replaces: ballot?.id,
          key: newKey(),
        };
        await this.#sender
          .send(variables, attempt)
          .catch((error) => this.#problems.set(memberId, error));
      }
      await last();
    } finally {
      this.sending = undefined;
      this.#ticks.clear();
      this.round++;
    }
    return this.#problems.size === 0 && !attempt.signal.aborted;
  }

  /** @param {string} userId */
  #explain(userId) {
    const problem = this.#problems.get(userId);
    const code = ["ALREADY_VOTED", "NOT_ELIGIBLE", "BANNED"].find((it) => hasCode(problem, it));
    if (code) return t(`proxy.${code}`);
    return problem ? explain(problem) : "";
  }
}

/** @param {Poll} poll @param {RepresentedMember} member */
function stateOf(poll, { hasVoted, ballot }) {
  if (!hasVoted) return "";
  if (ballot?.status === "VOIDED") return t("proxy.voided");
  const chosen = poll.options.filter(({ id }) => ballot?.optionIds.includes(id));
  if (chosen.length === 0) return t("proxy.voted");
  const labels = new Intl.ListFormat(language).format(chosen.map(({ label }) => label));
  return poll.allowChange && poll.status === "OPEN"
    ? t("proxy.changeable", { labels })
    : t("proxy.chose", { labels });
}
