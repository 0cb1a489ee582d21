// The networks that sent the most counted ballots.
import { byId, h, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { keyedList } from "../lib/list.js";
import { load } from "../lib/session.js";

/** @typedef {{id: string, votes: number, voters: number}} Source */

const SOURCES = `query($id: ID!) {
  voteSources(filter: {pollId: $id, status: COUNTED}, first: 10) { id: network votes voters }
}`;

/**
 * Returns a function that reads and shows them.
 * @param {string} id @param {string} token @param {(network: string) => void} openVoid
 */
export function sources(id, token, openVoid) {
  const show = keyedList(byId("sources"), (/** @type {Source} */ { id: network }) => {
    const votes = h("td", { class: "number" });
    const voters = h("td", { class: "number" });
    const click = () => openVoid(network);
    const attributes = { class: "small changes", "aria-label": `Void ${network}`, click };
    const action = h("td", { class: "number" }, h("button", attributes, "Void…"));
    return {
      element: h("tr", {}, h("td", {}, network), votes, voters, action),
      update(source) {
        setText(votes, count(source.votes));
        setText(voters, count(source.voters));
      },
    };
  });
  return async () => show((await load(SOURCES, { id }, token)).voteSources);
}
