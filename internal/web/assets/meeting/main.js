// What a ballot gains at a members' meeting: the rule, the voter's weight, proxies and receipts.
// ballot/extras.js loads this script.
/** @import { StagedPoll } from "#graphql" */
/** @import { Voter } from "../ballot/voter.js" */
/** @import { Account } from "../lib/session.js" */

import { setText, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { load } from "../lib/session.js";
import { formatWeight, hasWeights, ruleOf, showOutcome, turnoutOf } from "../parts/outcome.js";
import { extendBallot } from "./layout.js";
import { Proxies, REPRESENTED } from "./proxies.js";
import { receiptCard } from "./receipt-card.js";
import { Sender } from "./sender.js";

const MEMBER = gql(
  `query($id: ID!) { poll(id: $id) { viewerWeight viewerRepresents { ...RepresentedMember } } }`,
  REPRESENTED,
);

/**
 * @param {StagedPoll} poll @param {Account | undefined} user
 * @param {Voter} voter @param {() => void} changed
 */
export function openMeeting(poll, user, voter, changed) {
  extendBallot();
  const sender = new Sender(() => poll, user);
  const proxies = new Proxies(sender, voter, changed);
  const showReceipts = receiptCard(user?.token);
  /** @type {string | null} */
  let weight = null;
  let readings = 0;
  voter.send = (variables, options) => sender.send(variables, options);

  async function reload() {
    if (!user || poll.eligibleCount === null) return;
    const mine = ++readings;
    const member = (await load(MEMBER, { id: poll.id }, user.token)).poll;
    if (mine !== readings || !member) return;
    weight = member.viewerWeight;
    proxies.take(member.viewerRepresents);
    changed();
    const voted = member.viewerRepresents.filter(({ hasVoted }) => hasVoted);
    await sender.recoverReceipts(
      voted.map(({ userId }) => userId),
      voter.hasVoted,
    );
    changed();
  }

  return {
    proxies,
    reload,
    showVerdict: showOutcome,

    /** @param {StagedPoll} latest @param {boolean} isChanging Whether the voter is changing their own ballot. */
    show(latest, isChanging) {
      poll = latest;
      // A ballot that was on its way when the page closed has left its choices in storage.
      if (poll.secret && voter.hasVoted && !voter.sending) voter.outbox.clear();
      const tellsWeight = weight !== null && (hasWeights(poll) || Number(weight) !== 1);
      setText(
        "weight",
        tellsWeight ? t("meeting.weight", { weight: formatWeight(`${weight}`) }) : "",
      );
      setText("rule", ruleOf(poll));
      setText("turnout", turnoutOf(poll));
      showOnly({ secrecy: poll.secret });
      proxies.show(poll, weight, isChanging);
      const receipts = sender.receipts().map(({ memberId, receipt }) => ({
        receipt,
        name: memberId ? proxies.nameOf(memberId) : "",
      }));
      showReceipts(poll, receipts, voter.hasVoted && !voter.sending);
    },
  };
}
