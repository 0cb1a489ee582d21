// Reads and recounts a secret poll's published list. It is all done here, so the server never learns
// which receipt is looked for.
/** @import { Poll } from "#graphql" */

// A receipt and its options' ids need no quotes. The labels after them may, and may hold line ends.
const ROW = /^([^,\r\n]*),"?([^"\r\n]*?)"?,(?:"(?:[^"]|"")*"|[^\r\n]*)\r?$/gm;

/** @param {string} csv @returns {{receipt: string, optionIds: string[]}[]} */
export function readBallots(csv) {
  const [, ...rows] = csv.matchAll(ROW);
  return rows.map(([, receipt, ids]) => ({ receipt, optionIds: ids.match(/[\w-]+/g) ?? [] }));
}

/**
 * Whether the list has each receipt once, and gives exactly the counts that the poll shows.
 * @param {ReturnType<typeof readBallots>} ballots
 * @param {Pick<Poll, "ballotCount"> & {options: Pick<Poll["options"][number], "id" | "votes">[]}} poll
 */
export function agreesWith(ballots, { ballotCount, options }) {
  const left = new Map(options.map(({ id, votes }) => [id, votes ?? Number.NaN]));
  for (const { optionIds } of ballots) {
    for (const id of new Set(optionIds)) left.set(id, (left.get(id) ?? 0) - 1);
  }
  const receipts = new Set(ballots.map(({ receipt }) => receipt));
  const countsAgree = [...left.values()].every((votes) => votes === 0);
  return countsAgree && ballots.length === ballotCount && receipts.size === ballotCount;
}

/** Returns undefined on plain http, where a browser offers no SHA-256. @param {ArrayBuffer} bytes */
export async function digestOf(bytes) {
  if (!crypto.subtle) return undefined;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Letter case, spaces and dashes make no difference to a receipt. @param {string} typed */
export function cleanReceipt(typed) {
  return typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** @param {string} receipt */
export function inGroups(receipt) {
  return receipt.replace(/.{4}(?=.)/g, "$&-");
}
