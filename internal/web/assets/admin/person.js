// One user: their ban, their articles and their votes, and what can be done about each.
/** @import { Ban, UsersVote } from "#graphql" */

import { onPress, perform } from "../lib/action.js";
import { byId, setText, setTitle, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { pagedList } from "../lib/pages.js";
import { banDialog, banList } from "./ban.js";
import { askFirst } from "./dialogs.js";
import { offerErasure } from "./erase.js";
import { formatIds } from "./id-list.js";
import { showLookalikes } from "./lookalikes.js";
import { showPosts } from "./posts.js";
import { addressOf, badge, facts, instant, line, linkTo, recordRows } from "./records.js";
import { mayUndo, read, send, staff } from "./staff.js";
import { voidDialog } from "./void.js";
import { EVERYWHERE, tally } from "./vote-filter.js";

const REFRESH_MS = 10_000;
export const REVOKE = gql(
  "mutation($userId: ID!) { tokensRevoke(userId: $userId) { userErrors { code message field } } }",
);
const VOTE = gql(`fragment UsersVote on Vote {
  id targetId targetType targetName castAt status ip voidReason
}`);
const VOTES = gql(
  `query($userId: ID!, $after: String) {
  votes(filter: {voterIds: [$userId]}, first: 10, after: $after) {
    totalCount nodes { ...UsersVote } pageInfo { hasNextPage endCursor }
  }
}`,
  VOTE,
);

/** @param {string} userId Or a poster's pseudonym. */
export function showPerson(userId) {
  setTitle(userId);
  setText("person-title", userId);
  byId("person-wallet", HTMLAnchorElement).href = addressOf("user", userId);
  byId("person-history", HTMLAnchorElement).href = addressOf("history", userId);
  showOnly({ "person-view": true });

  perform(() => showLookalikes("person-alike", [userId]));

  /** @type {Ban | undefined} */
  let ban;
  const bans = banList(byId("person-ban"), userId, (found) => {
    [ban] = found;
    setText("ban-person", ban ? t("ban.change") : t("ban.open"));
    showOnly({ "ban-person": !ban || mayUndo(ban) });
  });
  const openBan = banDialog(bans.refresh);
  onPress(byId("ban-person"), () => openBan([userId], ban));
  onPress(byId("revoke"), () =>
    askFirst(userId === staff.viewer.id ? "revokeOwn" : "revoke", async () => {
      await send(REVOKE, { userId });
      toast(t("revoke.done"));
    }),
  );
  showPosts(userId);
  showVotes(userId);
  offerErasure(userId);
}

/** @param {string} userId */
function showVotes(userId) {
  const list = pagedList({
    list: byId("person-votes"),
    async read(after) {
      const { votes } = await read(VOTES, { userId, after });
      setText("person-votes-found", tally(votes.totalCount, false));
      return votes;
    },
    createRow: recordRows(drawVote),
    everyMs: REFRESH_MS,
  });
  const openVoid = voidDialog(EVERYWHERE, list.refresh);
  onPress(byId("void-person"), () => openVoid({ voterIds: formatIds([userId]) }));
}

/** @param {UsersVote} vote */
function drawVote({ targetId, targetType, targetName, castAt, status, ip, voidReason }) {
  return [
    line(
      linkTo(targetType.toLowerCase(), targetId, targetName ?? targetId),
      status !== "COUNTED" && badge(status, t(`vote.${status}`)),
    ),
    facts(instant(castAt), ip, voidReason && t("vote.reason", { reason: voidReason })),
  ];
}
