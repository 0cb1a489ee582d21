// The rows of the console's lists, and the pieces that they are made of.
/** @import { Row } from "../lib/list.js" */
import { onPress } from "../lib/action.js";
import { h, setContent } from "../lib/dom.js";
import { locale, phrase } from "../lib/language.js";

export const MAIN = "main";

const instants = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "medium" });

/** @typedef {Node | string | null | undefined | false} Part */

/**
 * @template Item
 * @typedef {{label: string, isOffered?: (item: Item) => boolean, run: (item: Item) => unknown}} RowAction
 */

/**
 * Returns a createRow function for a list. Each new value redraws the row's text, but not its buttons,
 * which would lose the keyboard's focus.
 * @template Item
 * @param {(item: Item) => (Node | string)[]} draw @param {RowAction<Item>[]} rowActions
 * @returns {(first: Item) => Row<Item>}
 */
export function recordRows(draw, ...rowActions) {
  return (item) => {
    const body = h("div", { class: "record" });
    const buttons = rowActions.map(({ label, run }) => {
      const button = h("button", { type: "button", class: "small changes" }, label);
      onPress(button, () => run(item));
      return button;
    });
    const element = h("li", {}, body, ...buttons);
    let drawn = "";
    return {
      element,
      update(latest) {
        item = latest;
        for (const [i, button] of buttons.entries())
          button.hidden = rowActions[i].isOffered?.(item) === false;
        // An equal value is left alone, or a refresh would fold up what the reader has unfolded.
        if (drawn !== JSON.stringify(item)) setContent(body, ...draw(item));
        drawn = JSON.stringify(item);
      },
    };
  };
}

/** The address of one thing's page in the console. @param {string} item Its kind, such as poll. @param {string} id */
export function addressOf(item, id) {
  return `/admin?${new URLSearchParams({ [item]: id })}`;
}

/** Turns a page that lists articles to those of a board. @param {string} address One with a query. @param {string} board Its id. */
export function onBoard(address, board) {
  return board === MAIN ? address : `${address}&${new URLSearchParams({ on: board })}`;
}

/** The reverse of onBoard, for this page. */
export function boardInAddress() {
  return new URLSearchParams(location.search).get("on") ?? MAIN;
}

/** @param {string} item @param {string} id @param {string} name */
export function linkTo(item, id, name) {
  return h("a", { href: addressOf(item, id), dir: "auto" }, name);
}

/** A time to the second, in the reader's time zone. @param {string} time */
export function instant(time) {
  return h("time", { datetime: time, title: time }, instants.format(new Date(time)));
}

/** @param {string} status @param {string} name */
export function badge(status, name) {
  return h("span", { class: `badge ${status.toLowerCase()}` }, name);
}

/** A row's first line: a link to what it is about. @param {Parameters<typeof linkTo>} link */
export function headline(...link) {
  return h("p", { class: "headline" }, linkTo(...link));
}

/** A line of parts side by side, without the empty ones. @param {Part[]} parts */
export function line(...parts) {
  return h("p", { class: "row" }, ...parts.map((part) => part || ""));
}

/** Like line, in grey, for a row's details. @param {Part[]} parts */
export function facts(...parts) {
  const shown = parts.flatMap((part) => (part ? [h("bdi", {}, part)] : []));
  return h("p", { class: "row muted" }, ...shown);
}

/** A message with elements in it, as one node. @param {string} key @param {Parameters<typeof phrase>[1]} values */
export function message(key, values) {
  return h("span", {}, ...phrase(key, values));
}

/** An admin's name with their id, since a name need not be unique. @param {{actorId: string, actorName: string | null}} act */
export function actorOf({ actorId, actorName }) {
  const id = h("bdi", {}, actorId);
  if (!actorName) return h("strong", {}, id);
  return h("span", {}, h("strong", {}, h("bdi", {}, actorName)), " (", id, ")");
}
