// The playground's tabs. Each is offered only where it runs as it is.
/** @import { Account } from "../lib/session.js" */
import { isAdmin, takesPart } from "../parts/account.js";

/** @typedef {{id: string, options: {id: string}[]}} OpenPoll */

const OVERVIEW = `# Press the play button, or Ctrl-Enter.
# Open a link from \`ovation token --user alice --role admin --link\`,
# then this page in a new tab, for examples that post and create.
query Overview {
  viewer { id roles }
  articles(order: HOT, first: 5) {
    nodes { id title votes }
  }
  polls(status: OPEN) {
    nodes { id question ballotCount }
  }
}`;

const LIVE_RANKING = `# Sends the present value at once, and then each change.
subscription LiveRanking {
  liveRanking(order: HOT, first: 5) { id title votes }
}`;

const GUEST = `# Put the token in the Headers editor: {"Authorization": "Bearer …"}
mutation Guest {
  guestSignIn { token expiresAt }
}`;

const POST = `mutation Post {
  articlePost(input: {title: "Learn GraphQL", link: "https://graphql.org/learn/"}) {
    article { id votes score }
    userErrors { code message }
  }
}`;

const CREATE_POLL = `mutation CreatePoll {
  pollCreate(input: {
    question: "Tea or coffee?"
    options: [{label: "Tea"}, {label: "Coffee"}]
    allowGuests: true
    listed: true
  }) {
    poll { id options { id label } }
    userErrors { code message }
  }
}`;

/** @param {OpenPoll} poll */
const livePoll = ({ id }) => `subscription LivePoll {
  livePoll(id: "${id}") {
    ballotCount
    options { label votes percent }
  }
}`;

/** @param {OpenPoll} poll */
const vote = ({ id, options }) => `# Run it twice: the key makes the repeat return the first ballot.
mutation Vote {
  pollVote(
    id: "${id}"
    optionIds: ["${options[0].id}"]
    idempotencyKey: "playground"
  ) {
    ballot { id castAt }
    userErrors { code message }
  }
}`;

/**
 * @param {Account | undefined} account @param {OpenPoll | undefined} openPoll
 * @param {boolean} guestsNeedCaptcha
 */
export function examplesFor(account, openPoll, guestsNeedCaptcha) {
  return [
    OVERVIEW,
    LIVE_RANKING,
    openPoll && livePoll(openPoll),
    takesPart(account) && openPoll && vote(openPoll),
    takesPart(account) && POST,
    isAdmin(account) && CREATE_POLL,
    !guestsNeedCaptcha && GUEST,
  ].filter(Boolean);
}
