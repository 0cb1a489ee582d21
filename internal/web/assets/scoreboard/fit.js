// Fits a scoreboard to a screen that nobody can scroll. No text is ever cut: it shrinks down to a
// size that a hall can still read, and the options that are then left over take turns.
/** @import { Poll } from "#graphql" */
import { byId, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { bars } from "../parts/bars.js";
import { winnersOf } from "../parts/poll.js";

/** @typedef {{size: number, columns: number, stacked: boolean, rows: number}} Layout */

// Sizes are in pixels of a screen 1920 px wide.
const QUESTION_SIZES = [80, 66, 54, 44, 36, 30, 24];
const VERDICT_SIZES = [44, 38, 32, 28, 24];
const BAR_SIZES = [54, 46, 40, 34, 30, 27, 24, 22, 20, 18];
const ON_STAGE_SIZES = [104, 88, 76, 66, 58, 50, 44, 36, 30, 24];
const LEADER_SIZES = [54, 46, 40, 34];
const LEAST_WINNER_SIZE = 24;
const MAX_COLUMNS = 4;
const MIN_ROWS_IN_COLUMN = 5;

// style.css has the same query. Any other screen gets a page that scrolls.
const stage = matchMedia("(min-width: 720px) and (orientation: landscape)");
const pixels = (/** @type {number} */ size) => `${(size * innerWidth) / 1920}px`;

let fitted = { facts: "", capacity: Infinity };

/** Lays the page out anew if need be, and returns how many bars fit at once. @param {Poll} poll */
export function fit(poll) {
  const labels = poll.options.map(({ label }) => label);
  const header = /** @type {HTMLElement} */ (byId("question").parentElement).textContent;
  const digits = count(Number(poll.castWeight)).length;
  byId("board").style.setProperty("--digits", String(digits));
  const facts = JSON.stringify([innerWidth, innerHeight, header, labels, digits]);
  if (facts !== fitted.facts) fitted = { facts, capacity: layOut(poll) };
  return fitted.capacity;
}

/** Shrinks a line that may not break, such as 23:29:59, to the width of its card. @param {HTMLElement} figure */
export function fitFigure(figure) {
  figure.style.removeProperty("--scale");
  const { clientWidth, scrollWidth } = figure;
  if (scrollWidth > clientWidth)
    figure.style.setProperty("--scale", String(clientWidth / scrollWidth));
}

/** Fits the audience's questions. The leaders that find no room are left out, from the last. */
export function fitQuestions() {
  const [onStage, leaders] = [byId("on-stage"), byId("leaders")];
  const rows = /** @type {HTMLElement[]} */ ([...leaders.children]);
  for (const row of rows) row.hidden = false;
  onStage.style.fontSize = leaders.style.fontSize = "";
  if (!stage.matches) return;
  const room = byId("floor-room").clientHeight;
  shrink(onStage, ON_STAGE_SIZES, room);
  shrink(leaders, LEADER_SIZES, room);
  for (const row of rows.slice(1).reverse()) row.hidden = leaders.offsetHeight > room;
}

/** @param {Poll} poll */
function layOut(poll) {
  if (!stage.matches) {
    for (const id of ["question", "verdict", "bars"]) byId(id).style.fontSize = "";
    return Infinity;
  }
  const crowded = poll.options.length > 8;
  shrink(byId("question"), QUESTION_SIZES, innerHeight * (crowded ? 0.09 : 0.18));
  shrink(byId("verdict"), VERDICT_SIZES, innerHeight * (crowded ? 0.09 : 0.14));
  const layout = bestLayout(poll);
  apply(byId("bars"), layout);
  return layout.rows * layout.columns;
}

/** @param {HTMLElement} element @param {number[]} sizes @param {number} room */
function shrink(element, sizes, room) {
  for (const size of sizes) {
    element.style.fontSize = pixels(size);
    if (element.offsetHeight <= room) return;
  }
}

/** The largest text at which all options fit, or else the layout that holds the most. @param {Poll} poll */
function bestLayout(poll) {
  const total = poll.options.length;
  const room = byId("board").clientHeight;
  // Measured with the widest numbers, so that the layout holds however the votes move.
  const probe = h("ol", { class: "bars probe" });
  const options = poll.options.map((each) => ({ ...each, weight: poll.castWeight, percent: 100 }));
  bars(probe)({ ...poll, options });
  byId("board").append(probe);
  // The verdict does not name the winners of a wide tie, so their bars have to.
  const named = byId("verdict").querySelectorAll("bdi").length >= winnersOf(poll).length;
  const mostColumns = Math.min(MAX_COLUMNS, Math.ceil(total / MIN_ROWS_IN_COLUMN));
  /** @type {Layout[]} */
  let layouts = [];
  for (const size of BAR_SIZES.filter((each) => named || each >= LEAST_WINNER_SIZE)) {
    layouts = [];
    for (let columns = 1; columns <= mostColumns; columns++) {
      for (const stacked of [false, true]) {
        apply(probe, { size, columns, stacked, rows: total });
        const rows = Math.min(rowsThatFit(probe, room), Math.ceil(total / columns));
        layouts.push({ size, columns, stacked, rows });
      }
    }
    if (layouts.some(({ rows, columns }) => rows * columns >= total)) break;
  }
  probe.remove();
  const held = (/** @type {Layout} */ { rows, columns }) => Math.min(total, rows * columns);
  const best = layouts.reduce((most, layout) => (held(layout) > held(most) ? layout : most));
  return { ...best, rows: Math.max(1, best.rows) };
}

/** Counts with the tallest bars, since any of them may share a column. @param {HTMLElement} list @param {number} room */
function rowsThatFit(list, room) {
  const heights = [...list.children].map((bar) => bar.getBoundingClientRect().height);
  let used = 0;
  return heights
    .sort((a, b) => b - a)
    .filter((height) => {
      used += height;
      return used <= room;
    }).length;
}

/** @param {HTMLElement} list @param {Layout} layout */
function apply(list, { size, columns, stacked, rows }) {
  list.style.fontSize = pixels(size);
  list.style.setProperty("--columns", String(columns));
  list.style.setProperty("--rows", String(rows));
  list.classList.toggle("stacked", stacked);
  list.classList.toggle("dense", columns > 1);
}
