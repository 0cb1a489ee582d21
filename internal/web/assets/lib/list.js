// A list that updates its rows in place, so that focus, hover and transitions survive each new value.

const SLIDE = { duration: 500, easing: "cubic-bezier(.2, .8, .2, 1)" };
// A press this soon after a row arrived was meant for the row that was there before.
const IGNORE_PRESSES_MS = 900;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @template Item
 * @typedef {{element: HTMLElement, update: (item: Item) => void, leave?: () => void}} Row
 */

/** @type {PointerEvent | undefined} */
let mouse;
/** @type {Map<HTMLElement, () => void>} The lists whose order is frozen under the mouse, each with the function that brings it up to date. */
const frozen = new Map();
/** @type {WeakMap<Element, number>} */
const movedTimers = new WeakMap();

/** @param {PointerEvent | undefined} event */
function trackMouse(event) {
  mouse = event?.pointerType === "touch" ? undefined : event;
  for (const [container, unfreeze] of [...frozen]) if (!isUnderMouse(container)) unfreeze();
}
addEventListener("pointermove", trackMouse);
addEventListener("scroll", () => trackMouse(mouse));
document.documentElement.addEventListener("pointerleave", () => trackMouse(undefined));
// The mouse was aimed at the dialog and not at the list behind it, which must now show what was saved.
addEventListener("close", () => trackMouse(undefined), true);

/** @param {HTMLElement} element */
export function isUnderMouse(element) {
  if (!mouse || document.querySelector("dialog[open]")) return false;
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const { clientX: x, clientY: y } = mouse;
  return x >= left && x <= right && y >= top && y <= bottom;
}

/**
 * Returns a function that shows items in container. A row that changes its place slides there.
 *
 * Rows that can be pressed keep their places while the mouse is over them: new ones go last, and one
 * that has left stays, faded. Pass `now` for a change that the user has asked for.
 * @template {{id: string}} Item
 * @param {HTMLElement} container @param {(item: Item) => Row<Item>} createRow
 * @returns {(items: Item[], now?: boolean) => void}
 */
export function keyedList(container, createRow) {
  /** @type {Map<string, Row<Item>>} */
  let rows = new Map();
  return function show(items, now = false) {
    const before = [...rows.values()].map((row) => row.element);
    const wanted = new Map(items.map((item) => [item.id, rows.get(item.id) ?? createRow(item)]));
    for (const item of items) wanted.get(item.id)?.update(item);
    const freeze = !now && container.querySelector("a, button") && isUnderMouse(container);
    if (freeze) frozen.set(container, () => show(items));
    else frozen.delete(container);
    rows = freeze ? new Map([...rows, ...wanted]) : wanted;
    for (const [id, row] of rows) {
      // Newer browsers only: in the others, the CSS of the class "gone" keeps the mouse off the row.
      row.element.inert = !wanted.has(id);
      if (row.element.classList.toggle("gone", !wanted.has(id))) row.leave?.();
    }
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
  const others = [...document.querySelectorAll(".loaded")].filter((list) => list !== container);
  const tops = others.map((list) => list.getBoundingClientRect().top);
  const focused = document.activeElement;
  container.replaceChildren(...after);
  // A list that grows or shrinks also moves the lists below it.
  for (const [i, list] of others.entries()) {
    if (list.getBoundingClientRect().top !== tops[i]) ignorePresses(list);
  }
  if (focused instanceof HTMLElement && container.contains(focused)) {
    focused.focus({ preventScroll: true });
  }
  for (const [i, element] of after.entries()) {
    if (before[i] && before[i] !== element) ignorePresses(element);
  }
  if (reducedMotion.matches) return;
  for (const element of after) for (const slide of element.getAnimations()) slide.cancel();
  const moves = after.map((element) => ({ element, to: element.getBoundingClientRect() }));
  for (const { element, to } of moves) {
    const from = places.get(element) ?? to;
    if (from.x === to.x && from.y === to.y) continue;
    const start = `translate(${from.x - to.x}px, ${from.y - to.y}px)`;
    element.animate({ transform: [start, "none"] }, SLIDE);
  }
}

/**
 * Has an element ignore presses for a moment, since it has just taken the place of what the user aimed at.
 * @param {Element} row
 */
export function ignorePresses(row) {
  row.classList.add("moved");
  clearTimeout(movedTimers.get(row));
  movedTimers.set(
    row,
    window.setTimeout(() => row.classList.remove("moved"), IGNORE_PRESSES_MS),
  );
}
