// A tick box for each member for whom a proxy votes.
import { byId, h, setText } from "../lib/dom.js";

/** @typedef {{name: string, notes: string[], problem?: string, ticked: boolean, enabled: boolean}} Line */

/**
 * Returns a function that shows a line for each member's id. A row outlives each new value, so that
 * it keeps the focus while the counts move.
 * @param {(id: string, ticked: boolean) => void} onTick
 */
export function memberList(onTick) {
  /** @type {Map<string, ReturnType<typeof memberRow>>} */
  let rows = new Map();
  return (/** @type {Map<string, Line>} */ lines) => {
    const ids = [...lines.keys()];
    if (JSON.stringify(ids) !== JSON.stringify([...rows.keys()])) {
      rows = new Map(ids.map((id) => [id, memberRow((ticked) => onTick(id, ticked))]));
      byId("represented").replaceChildren(...[...rows.values()].map((row) => row.element));
    }
    for (const [id, line] of lines) rows.get(id)?.update(line);
  };
}

/** @param {(ticked: boolean) => void} onTick */
function memberRow(onTick) {
  const box = h("input", { type: "checkbox" });
  box.addEventListener("change", () => onTick(box.checked));
  const [name, notes, problem] = [h("bdi"), h("small"), h("span", { class: "problem" })];
  const label = h("label", { class: "check" }, box, h("span", {}, name, " ", notes, " ", problem));
  return {
    element: h("li", {}, label),
    /** @param {Line} line */
    update(line) {
      box.checked = line.ticked;
      box.disabled = !line.enabled;
      setText(name, line.name);
      setText(notes, line.notes.filter(Boolean).join(" · "));
      setText(problem, line.problem ?? "");
      problem.hidden = !line.problem;
    },
  };
}
