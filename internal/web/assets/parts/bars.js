// A poll's results, as a bar for each option.
/** @import { Poll } from "#graphql" */
import { h, setText } from "../lib/dom.js";
import { count, share } from "../lib/format.js";
import { t } from "../lib/language.js";
import { keyedList } from "../lib/list.js";
import { winnersOf } from "./poll.js";

export const COLOURS = 8;
// With many options every share is small, so the full width stands for this many even shares, or
// for the leader's if that is more.
const EVEN_SHARES_IN_FULL_WIDTH = 4;

/** @typedef {Poll["options"][number]} PollOption */
/** @typedef {PollOption & {position: number, sign: string, length: number, won: boolean, chosen: boolean}} Bar */

/** @param {number} position The class that gives an option its colour on every page. */
export function colourOf(position) {
  return `colour-${position % COLOURS}`;
}

/** @param {number} position @returns {string} A to Z, then AA. A number would read as a rank. */
function letterOf(position) {
  const last = String.fromCharCode("A".charCodeAt(0) + (position % 26));
  return position < 26 ? last : letterOf(Math.floor(position / 26) - 1) + last;
}

/** Whether it is a rating whose labels are just 1, 2, 3 and so on, with no pictures. @param {Poll} poll */
export function isPlainScale({ kind, options }) {
  return kind === "RATING" && options.every((it, i) => it.label === String(i + 1) && !it.imageUrl);
}

/** What stands for an option that has no picture. @param {Poll} poll @param {number} position */
export function signOf(poll, position) {
  return poll.kind === "RATING" ? String(position + 1) : letterOf(position);
}

/**
 * An option's picture, over its letter, which shows if there is none or it does not load.
 * @param {Pick<PollOption, "imageUrl">} option @param {number} position
 */
export function pictureOf(option, position) {
  const frame = h("span", { class: "picture", "aria-hidden": "true" }, letterOf(position));
  showPicture(frame, option);
  return frame;
}

/** An edit can change a poll's kind and keep its options. @param {HTMLElement} frame From pictureOf. @param {string} sign */
export function showSign(frame, sign) {
  /** @type {Text} */ (frame.firstChild).data = sign;
}

/**
 * An admin can correct a picture at any time, and its option keeps its id.
 * @param {HTMLElement} frame From pictureOf. @param {Pick<PollOption, "imageUrl">} option
 */
export function showPicture(frame, { imageUrl }) {
  if ((frame.dataset.url ?? "") === (imageUrl ?? "")) return;
  frame.dataset.url = imageUrl ?? "";
  frame.querySelector("img")?.remove();
  if (!imageUrl) return;
  const image = h("img", { alt: "", loading: "lazy", src: imageUrl });
  image.addEventListener("error", () => image.remove());
  frame.append(image);
}

/**
 * Returns a function that shows a poll in list, leader first. Options that cannot win come last.
 * A motion's and a rating's options keep their order, which has a meaning.
 * @param {HTMLElement} list
 * @returns {(poll: Poll, chosenIds?: string[], places?: {from: number, to: number}) => void}
 */
export function bars(list) {
  const show = keyedList(list, barRow);
  return (poll, chosenIds = [], places = undefined) => {
    const winners = winnersOf(poll);
    const lead = Math.max(...poll.options.map((option) => option.percent ?? 0));
    const even = 100 / poll.options.length;
    const scale = Math.min(100, Math.max(lead, even * EVEN_SHARES_IN_FULL_WIDTH));
    const all = poll.options.map((option, position) => ({
      ...option,
      position,
      sign: signOf(poll, position),
      length: (option.percent ?? 0) / scale,
      won: winners.includes(option),
      chosen: chosenIds.includes(option.id),
    }));
    list.classList.toggle("decided", winners.length > 0);
    // The kind changes the options' colours, on the page's buttons and charts as well.
    list.closest("main")?.setAttribute("data-kind", poll.kind);
    list.classList.toggle("scale", isPlainScale(poll));
    if (poll.kind === "CHOICE") {
      all.sort(
        (a, b) => Number(b.canWin) - Number(a.canWin) || Number(b.weight) - Number(a.weight),
      );
    }
    show(all.slice(places?.from, places?.to));
  };
}

/** @param {Bar} first @returns {import("../lib/list.js").Row<Bar>} */
function barRow(first) {
  const picture = pictureOf(first, first.position);
  const mark = h("span", { class: "mark" });
  const votes = h("span", { class: "votes", "aria-hidden": "true" });
  const spoken = h("span", { class: "spoken" });
  const percent = h("strong", { class: "percent" });
  const fill = h("span", { class: "fill" });
  const element = h(
    "li",
    { class: colourOf(first.position) },
    picture,
    h("span", { class: "label" }, h("bdi", {}, first.label), mark),
    votes,
    spoken,
    percent,
    h("span", { class: "track" }, fill),
  );
  return {
    element,
    update(bar) {
      showPicture(picture, bar);
      showSign(picture, bar.sign);
      element.classList.toggle("won", bar.won);
      setText(mark, bar.chosen ? t("poll.yourChoice") : "");
      // A weight is a number of votes: a member with a weight of 3 casts three with one ballot.
      const weight = bar.weight === null ? null : Number(bar.weight);
      setText(votes, weight === null ? "" : count(weight));
      setText(spoken, weight === null ? "" : t("count.votes", { count: weight }));
      setText(percent, bar.percent === null ? "" : share(bar.percent));
      fill.style.width = `${bar.length * 100}%`;
    },
  };
}
