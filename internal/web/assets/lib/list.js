// A list whose rows outlive each new value, so that focus, hover and transitions survive it.

const SLIDE = { duration: 500, easing: "cubic-bezier(.2, .8, .2, 1)" };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @template Item
 * @typedef {{element: HTMLElement, update: (item: Item) => void}} Row
 */

/**
 * Returns a function that shows items in container. A row that changes its place slides there.
 * @template {{id: string}} Item
 * @param {HTMLElement} container @param {(item: Item) => Row<Item>} createRow
 * @returns {(items: Item[]) => void}
 */
export function keyedList(container, createRow) {
  /** @type {Map<string, Row<Item>>} */
  let rows = new Map();
  return (items) => {
    const before = [...rows.values()].map((row) => row.element);
    rows = new Map(items.map((item) => [item.id, rows.get(item.id) ?? createRow(item)]));
    for (const item of items) rows.get(item.id)?.update(item);
    const after = [...rows.values()].map((row) => row.element);
    container.classList.add("loaded");
    if (before.length !== after.length || before.some((element, i) => element !== after[i])) {
      rearrange(container, before, after);
    }
  };
}

/** @param {HTMLElement} container @param {HTMLElement[]} before @param {HTMLElement[]} after */
function rearrange(container, before, after) {
  const places = new Map(before.map((element) => [element, element.getBoundingClientRect()]));
  const focused = document.activeElement;
  container.replaceChildren(...after);
  if (focused instanceof HTMLElement && container.contains(focused)) {
    focused.focus({ preventScroll: true });
  }
  if (stillness.matches) return;
  for (const element of after) for (const slide of element.getAnimations()) slide.cancel();
  const moves = after.map((element) => ({ element, to: element.getBoundingClientRect() }));
  for (const { element, to } of moves) {
    const from = places.get(element) ?? to;
    if (from.x === to.x && from.y === to.y) continue;
    element.animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"] }, SLIDE);
  }
}
