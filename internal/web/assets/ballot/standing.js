// Where a voter stands in a poll, as the server tells it.
/** @import { LatestStanding, OwnBallot } from "#graphql" */
import { hasCode } from "../lib/api.js";
import { gql } from "../lib/gql.js";
import { guestToken, load, rememberGuest } from "../lib/session.js";
import { BALLOT, STANDING } from "./standing-fields.js";

/**
 * viewerBallot is the latest ballot. viewerBallots has all of them, where there may be several.
 * @typedef {LatestStanding & {viewerBallots?: OwnBallot[]}} Standing
 */

const LATEST = gql("query($id: ID!) { poll(id: $id) { ...LatestStanding } }", STANDING);
const ALL = gql(
  "query($id: ID!) { poll(id: $id) { ...LatestStanding viewerBallots { ...OwnBallot } } }",
  STANDING,
  BALLOT,
);

/** @param {Standing} standing */
export function ballotsSpent({ ballotsPerVoter, viewerBallotsLeft }) {
  return ballotsPerVoter - viewerBallotsLeft;
}

/**
 * @param {string} id The poll's. @param {string} token
 * @returns {Promise<Standing | null>} Null once the poll is removed.
 */
export async function readStanding(id, token) {
  const standing = (await load(LATEST, { id }, token)).poll;
  // The whole list counts as costly work, so only a voter with several ballots asks for it.
  const hasSeveral = standing?.viewerBallot && ballotsSpent(standing) > 1;
  return hasSeveral ? (await load(ALL, { id }, token)).poll : standing;
}

/** Returns undefined if this browser has no guest's token that is still good. @param {string} id */
export async function readGuestStanding(id) {
  const token = guestToken();
  try {
    return token ? await readStanding(id, token) : undefined;
  } catch (error) {
    if (!hasCode(error, "UNAUTHENTICATED")) throw error;
    rememberGuest(undefined);
    return undefined;
  }
}
