// The poll as the ballot knows it: from the socket, or from a query when the socket is behind.
/** @import { Coupon, Poll } from "../lib/types.js" */
import { sleep } from "../lib/api.js";
import { load } from "../lib/session.js";
import { POLL_FIELDS } from "../parts/poll.js";

/** @typedef {Poll & {voterListId: string | null, voidRevision: number, unlocks: Pick<Coupon, "id" | "status">[]}} BallotPoll */

export const BALLOT_POLL_FIELDS = `${POLL_FIELDS} voterListId voidRevision unlocks { id status }`;

const POLL = `query($id: ID!) { poll(id: $id) { ${BALLOT_POLL_FIELDS} } }`;
const SOCKET_PATIENCE_MS = 1500;

/** @param {string} id @param {(poll: BallotPoll) => void} show */
export function livePoll(id, show) {
  let updates = 0;

  /** Takes a value from the socket. @param {BallotPoll} poll */
  function take(poll) {
    updates++;
    show(poll);
  }

  /** @param {string | undefined} token */
  async function read(token) {
    const before = updates;
    const { poll } = await load(POLL, { id }, token);
    if (poll && updates === before) show(poll);
  }

  /** Reads the poll unless the socket soon brings it. @param {string | undefined} token */
  async function catchUp(token) {
    const before = updates;
    await sleep(SOCKET_PATIENCE_MS);
    if (updates === before) await read(token);
  }

  return { take, read, catchUp };
}
