// The ticks beside a target's votes, which gather a ring of voters to void everywhere or to ban.
/** @import { Row } from "../lib/list.js" */
import { onPress } from "../lib/action.js";
import { byId, enable, h, setText } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { banDialog } from "./ban.js";
import { formatIds } from "./id-list.js";
import { voidDialog } from "./void.js";
import { EVERYWHERE } from "./vote-filter.js";

/**
 * Adds a tick to each row. The voters stay picked through a new search, and after a void, so that a ban can follow it.
 * @template {{voterId: string, guest: boolean}} Vote
 * @param {(vote: Vote) => Row<Vote>} createRow @param {() => void} afterChange
 * @returns {(vote: Vote) => Row<Vote>}
 */
export function pickableRows(createRow, afterChange) {
  /** @type {Set<string>} */
  const picked = new Set();
  const [voiding, banning] = [byId("void-picked"), byId("ban-picked")];
  const [openVoid, openBan] = [voidDialog(EVERYWHERE, afterChange), banDialog()];

  function show() {
    const count = picked.size;
    setText("picked", count > 0 ? t("picked.count", { count }) : t("picked.none"));
    for (const button of [voiding, banning]) enable(button, count > 0);
    // A voter with several ballots has several ticks.
    for (const tick of byId("votes").querySelectorAll("input"))
      tick.checked = picked.has(tick.value);
  }

  onPress(voiding, () => openVoid({ voterIds: formatIds([...picked]) }));
  onPress(banning, () => openBan([...picked]));
  show();
  return (vote) => {
    const row = createRow(vote);
    const { voterId, guest } = vote;
    if (guest) return row;
    const name = t("picked.tick", { voter: voterId });
    const tick = h("input", { type: "checkbox", value: voterId, "aria-label": name });
    tick.checked = picked.has(voterId);
    tick.addEventListener("change", () => {
      if (tick.checked) picked.add(voterId);
      else picked.delete(voterId);
      show();
    });
    row.element.prepend(h("span", { class: "check picks" }, tick));
    return row;
  };
}
