// Where a voter stands in a poll, as the server tells it.
import { hasCode } from "../lib/api.js";
import { guestToken, load, rememberGuest } from "../lib/session.js";

/** @typedef {{id: string, optionIds: string[], status: "COUNTED" | "VOIDED"}} Ballot */

/**
 * @typedef {object} Standing
 * @property {Ballot | null} viewerBallot The latest one.
 * @property {Ballot[]} [viewerBallots] All of them, if there may be several.
 * @property {number} viewerBallotsLeft
 * @property {number} ballotsPerVoter
 */

const BALLOT = "{ id optionIds status }";
export const STANDING = `viewerBallot ${BALLOT} viewerBallotsLeft ballotsPerVoter`;

/** @param {Standing} standing */
export function ballotsSpent({ ballotsPerVoter, viewerBallotsLeft }) {
  return ballotsPerVoter - viewerBallotsLeft;
}

/**
 * @param {string} id The poll's. @param {string} token
 * @returns {Promise<Standing | null>} Null once the poll is removed.
 */
export async function readStanding(id, token) {
  /** @param {string} fields */
  const read = async (fields) =>
    (await load(`query($id: ID!) { poll(id: $id) { ${fields} } }`, { id }, token)).poll;
  const standing = await read(STANDING);
  // The whole list counts as costly work, so only a voter with several ballots asks for it.
  const hasSeveral = standing?.viewerBallot && ballotsSpent(standing) > 1;
  return hasSeveral ? read(`${STANDING} viewerBallots ${BALLOT}`) : standing;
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
