// A form's field that holds a whole list. A save replaces the list, and so would drop whatever another
// admin has done to it since this one began to type.
import { ApiError } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { merge } from "./merge.js";

/**
 * Returns a function to call before a save. If the list has changed on the server, it brings that
 * change into the field and throws, so that the admin sees what the next save will send.
 *
 * Call this before onSubmit, so that the list from which the edit began is kept with what was typed.
 * @template Item
 * @param {HTMLFormElement} form @param {string} name
 * @param {object} list
 * @param {(text: string) => Item[]} list.unpack @param {(items: Item[]) => string} list.pack
 * @param {(item: Item) => string} list.keyOf @param {() => void} list.draw
 */
export function sharedList(form, name, { unpack, pack, keyOf, draw }) {
  const field = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem(name));
  const baseline = form.appendChild(h("textarea", { name: `${name}Before`, hidden: "" }));
  const isChanged = () => field.value !== field.defaultValue;
  const keysOf = (/** @type {Item[]} */ items) => JSON.stringify(items.map(keyOf));

  form.addEventListener("input", () => {
    baseline.value = isChanged() ? baseline.value || JSON.stringify(field.defaultValue) : "";
  });
  return () => {
    if (!isChanged() || !baseline.value) return;
    const [original, theirs] = [unpack(JSON.parse(baseline.value)), unpack(field.defaultValue)];
    if (keysOf(original) === keysOf(theirs)) return;
    field.value = pack(merge({ original, mine: unpack(field.value), theirs }, keyOf));
    baseline.value = "";
    field.dispatchEvent(new Event("input", { bubbles: true }));
    draw();
    throw new ApiError(`MERGED.${name}`, "another admin has changed the list");
  };
}
