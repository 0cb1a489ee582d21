// The list of rolls.
import { onPress } from "../lib/action.js";
import { byId, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { pagedList } from "../lib/pages.js";
import { facts, headline, recordRows } from "./records.js";
import { ROLL, sizeOf } from "./roll.js";
import { importDialog } from "./roll-import.js";
import { read } from "./staff.js";

const REFRESH_MS = 10_000;
const ROLLS = gql(
  `query($after: String) {
  rolls(after: $after) { nodes { ...ManagedRoll } pageInfo { hasNextPage endCursor } }
}`,
  ROLL,
);

export function showRolls() {
  showOnly({ "rolls-view": true });
  onPress(byId("new-roll"), importDialog());
  pagedList({
    list: byId("rolls"),
    read: async (after) => (await read(ROLLS, { after })).rolls,
    createRow: recordRows((roll) => [headline("roll", roll.id, roll.name), facts(sizeOf(roll))]),
    everyMs: REFRESH_MS,
  });
}
