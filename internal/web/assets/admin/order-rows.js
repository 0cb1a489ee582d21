// The part of a show's form that chooses its polls and puts them in order. The hidden field "pollIds"
// holds them as JSON, so that the form compares, keeps and restores them as it does any other field.
import { onPress } from "../lib/action.js";
import { h, setText } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { keyedList } from "../lib/list.js";
import { pollChoices } from "./poll-choices.js";

/** @typedef {{id: string, question: string}} OrderedPoll */

/** @param {OrderedPoll[]} polls */
export function packOrder(polls) {
  return JSON.stringify(polls.map(({ id, question }) => ({ id, question })));
}

/** @param {string} [packed] @returns {OrderedPoll[]} */
export function unpackOrder(packed) {
  return JSON.parse(packed || "[]");
}

/** Returns a function that draws the rows from the hidden field. @param {HTMLFormElement} form */
export function orderRows(form) {
  const packed = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("pollIds"));
  const choices = /** @type {HTMLElement} */ (form.querySelector(".poll-choices"));
  const search = /** @type {HTMLInputElement} */ (form.querySelector("[type=search]"));
  const list = /** @type {HTMLElement} */ (form.querySelector(".order-rows"));
  const showRows = keyedList(list, createRow);
  const positionOf = (/** @type {string} */ id) =>
    unpackOrder(packed.value).findIndex((poll) => poll.id === id);

  function draw() {
    showRows(unpackOrder(packed.value), true);
    for (const button of choices.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", String(positionOf(button.value) >= 0));
    }
  }

  /** Takes a poll out, and puts it back at a position if one is given. @param {OrderedPoll} poll @param {number} [position] */
  function move(poll, position) {
    const others = unpackOrder(packed.value).filter(({ id }) => id !== poll.id);
    if (position !== undefined) others.splice(Math.max(0, position), 0, poll);
    packed.value = packOrder(others);
    packed.dispatchEvent(new Event("input", { bubbles: true }));
    draw();
  }

  /** @param {OrderedPoll} poll @returns {import("../lib/list.js").Row<OrderedPoll>} */
  function createRow(poll) {
    const question = h("bdi");
    const [up, down, drop] = ["↑", "↓", "✕"].map((sign) =>
      h("button", { type: "button", class: "small" }, sign),
    );
    const element = h("li", {}, question, up, down, drop);
    onPress(up, () => move(poll, positionOf(poll.id) - 1));
    onPress(down, () => move(poll, positionOf(poll.id) + 1));
    onPress(drop, () => {
      const neighbour = element.nextElementSibling ?? element.previousElementSibling;
      (neighbour?.querySelector("button") ?? search).focus();
      move(poll);
    });
    return {
      element,
      update(latest) {
        poll = latest;
        setText(question, poll.question);
        up.setAttribute("aria-label", t("order.up", poll));
        down.setAttribute("aria-label", t("order.down", poll));
        drop.setAttribute("aria-label", t("order.drop", poll));
      },
    };
  }

  const showChoices = pollChoices({
    list: choices,
    search,
    pageSize: 15,
    pick: (poll) => move(poll, positionOf(poll.id) < 0 ? Infinity : undefined),
    onShow: draw,
  });
  return () => {
    draw();
    showChoices();
  };
}
