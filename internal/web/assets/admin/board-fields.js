// A board's fields. To add one, select it in the fragment, give it a row in the table, and give the
// languages a message named setting.NAME.
/** @import { ManagedBoard } from "#graphql" */
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { timeLimit } from "../parts/coupon.js";
import { checkbox, line, oneOf } from "./controls.js";
import { duration } from "./duration.js";
import { read } from "./staff.js";

export const MANAGED_BOARD = gql(`fragment ManagedBoard on Board {
  id title whoPosts whoVotes reviewFirst anonymous requireLink votingWindowSeconds
}`);

const READ = gql("query($id: ID!) { board(id: $id) { ...ManagedBoard } }", MANAGED_BOARD);

/** @param {string} id */
export async function readBoard(id) {
  return (await read(READ, { id })).board;
}

const audience = oneOf("audience", ["USERS", "ANYONE", "MODERATORS"]);

/** @satisfies {import("./field-table.js").Table<ManagedBoard>} */
export const BOARD_TABLE = {
  title: { control: line, required: true, setting: false },
  whoPosts: audience,
  whoVotes: audience,
  reviewFirst: { control: checkbox, label: t("boardForm.reviewFirst") },
  anonymous: { control: checkbox, label: t("boardForm.anonymous") },
  requireLink: { control: checkbox },
  votingWindowSeconds: {
    control: duration(["day", "hour", "minute", "second"], t("boardForm.window")),
    words: timeLimit,
  },
};
