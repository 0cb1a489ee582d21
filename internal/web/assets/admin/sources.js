// The networks that sent the most votes.
/** @import { VoteFilter } from "#schema" */
/** @import { ResultOf } from "../lib/operation.js" */
/** @import { Fields } from "../lib/fields.js" */

import { onPress } from "../lib/action.js";
import { byId, h, setText, showOnly } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { keyedList } from "../lib/list.js";
import { read } from "./staff.js";

/** @typedef {ResultOf<typeof SOURCES>["voteSources"][number] & {search: Fields}} SourceRow Its search finds just the row's votes. */

const ROWS_AT_FIRST = 10;
const SOURCES = gql(`query($filter: VoteFilter!) {
  voteSources(filter: $filter, first: 100) { id: network votes voters }
}`);

/**
 * A search for one address counts only that address's votes, though the server names their whole network.
 * @param {string} network @param {string} [searched] An address or a range that overlaps it.
 */
function narrower(network, searched) {
  const bits = (/** @type {string} */ range) => Number(range.split("/")[1] ?? Infinity);
  return searched && bits(searched) > bits(network) ? searched : network;
}

/**
 * Returns a function that shows the sources of a search's votes: the counted ones, if it names no status.
 * @param {(fields: Fields) => void} openVoid
 * @returns {(filter: VoteFilter, fields: Fields, now: boolean) => Promise<void>}
 */
export function topSources(openVoid) {
  /** @type {SourceRow[]} */
  let sources = [];
  let shown = ROWS_AT_FIRST;
  let latest = 0;
  const showRows = keyedList(byId("sources"), (/** @type {SourceRow} */ source) => {
    const votes = h("td", { class: "number" });
    const voters = h("td", { class: "number" });
    const attributes = {
      type: "button",
      class: "small changes",
      "aria-label": t("void.network", { network: source.id }),
    };
    const button = h("button", attributes, t("void.one"));
    const action = h("td", { class: "number" }, button);
    onPress(button, () => openVoid(source.search));
    return {
      element: h("tr", {}, h("td", {}, source.id), votes, voters, action),
      update(next) {
        source = next;
        setText(votes, count(source.votes));
        setText(voters, count(source.voters));
        button.hidden = source.search.status !== "COUNTED";
      },
    };
  });

  /** @param {boolean} now */
  function show(now) {
    showRows(sources.slice(0, shown), now);
    showOnly({ "more-sources": sources.length > shown });
  }

  onPress(byId("more-sources"), () => {
    shown = Infinity;
    show(true);
  });
  return async (filter, fields, now) => {
    const mine = ++latest;
    const status = filter.status ?? "COUNTED";
    const { voteSources } = await read(SOURCES, { filter: { ...filter, status } });
    if (mine !== latest) return;
    sources = voteSources.map((source) => {
      const network = narrower(source.id, fields.network);
      return { ...source, id: network, search: { ...fields, network, status } };
    });
    show(now);
  };
}
