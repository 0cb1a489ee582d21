// One roll: its size, its members, and their passes.
/** @import { ManagedRoll } from "#graphql" */
import { onPress } from "../lib/action.js";
import { ApiError, hasCode } from "../lib/api.js";
import { byId, setText, setTitle, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { showInstead } from "../lib/messages.js";
import { keepRefreshing } from "../lib/refresh.js";
import { askFirst, editDialog } from "./dialogs.js";
import { offerDownloads } from "./downloads.js";
import { addressOf } from "./records.js";
import { importDialog } from "./roll-import.js";
import { showMembers, UPDATE_ROLL, weightText } from "./roll-members.js";
import { offerPasses } from "./roll-passes.js";
import { leaveRemoved, read, send } from "./staff.js";

export const ROLL = gql("fragment ManagedRoll on Roll { id name memberCount totalWeight }");

const REFRESH_MS = 5000;
const READ = gql("query($id: ID!) { roll(id: $id) { ...ManagedRoll } }", ROLL);
const REMOVE = gql(
  "mutation($id: ID!) { rollRemove(id: $id) { userErrors { code message field } } }",
);

/** @param {ManagedRoll} roll */
export function sizeOf({ memberCount, totalWeight }) {
  return t("rolls.size", { count: memberCount, weight: weightText(totalWeight) });
}

/** @param {string} id */
export async function showRoll(id) {
  const { roll } = await read(READ, { id });
  if (!roll) return showInstead(t("rolls.missing"));
  const showName = editDialog("rename-roll", id, async ({ name }) => {
    await send(UPDATE_ROLL, { id, input: { name } });
    await refresh();
  });

  /** @param {ManagedRoll | null} latest */
  function render(latest) {
    if (!latest) return leaveRemoved("Roll");
    setTitle(latest.name);
    setText("roll-title", latest.name);
    setText("roll-size", sizeOf(latest));
    showName({ name: latest.name });
  }
  const refresh = async () => render((await read(READ, { id })).roll);

  render(roll);
  keepRefreshing(REFRESH_MS, refresh);
  const refreshWithMembers = showMembers(id, refresh);
  offerPasses(id);
  onPress(byId("import-members"), importDialog(id, refreshWithMembers));
  onPress(byId("remove-roll"), () => askFirst("rolls.remove", () => removeRoll(id)));
  byId("roll-history", HTMLAnchorElement).href = addressOf("history", id);
  showOnly({ "roll-view": true });
  offerDownloads(["members"], { roll: id });
}

/** @param {string} id */
async function removeRoll(id) {
  try {
    await send(REMOVE, { id });
  } catch (error) {
    throw hasCode(error, "LOCKED") ? new ApiError("ROLL_NEEDED", "a poll has this roll") : error;
  }
  leaveRemoved("Roll");
}
