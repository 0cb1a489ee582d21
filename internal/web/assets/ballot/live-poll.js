// The poll as the ballot knows it: from the socket, or from a query when the socket is behind.
/** @import { StagedPoll } from "#graphql" */
import { sleep } from "../lib/api.js";
import { load } from "../lib/session.js";
import { READ_POLL } from "../parts/stage.js";

const SOCKET_PATIENCE_MS = 1500;

/** @param {string} id @param {(poll: StagedPoll) => void} show */
export function livePoll(id, show) {
  let updates = 0;

  /** Takes a value from the socket. @param {StagedPoll} poll */
  function take(poll) {
    updates++;
    show(poll);
  }

  /** @param {string | undefined} token */
  async function read(token) {
    const before = updates;
    const { poll } = await load(READ_POLL, { name: id }, token);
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
