// The members of a poll's roll or list who have no ballot in it.
/** @import { ManagedPoll, NonVoter } from "#graphql" */
import { byId, h, setText, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { pagedList } from "../lib/pages.js";
import { formatWeight } from "../parts/outcome.js";
import { onlyPage } from "./filter.js";
import { facts, linkTo, message, recordRows } from "./records.js";
import { read } from "./staff.js";
import { whenChanged } from "./when-changed.js";

const NON_VOTERS = gql(
  `query($id: ID!, $search: String, $after: String) {
    poll(id: $id) {
      nonVoters(search: $search, after: $after) { nodes { ...NonVoter } pageInfo { hasNextPage endCursor } }
    }
  }`,
  gql("fragment NonVoter on Member { id: userId name weight proxyId }"),
);

/** Returns a function to call with each value of the poll. @returns {(poll: ManagedPoll) => void} */
export function nonVotersPanel() {
  const panel = byId("non-voters-view", HTMLDetailsElement);
  /** @type {ManagedPoll} */
  let poll;

  /** @param {NonVoter} member */
  function draw({ id, name, weight, proxyId }) {
    const weighs = poll.weighted && !poll.secret && Number(weight) !== 1;
    return [
      h("p", {}, linkTo("person", id, name ?? id)),
      facts(
        name && id,
        weighs && t("vote.weight", { weight: formatWeight(weight) }),
        proxyId && message("nonVoters.proxy", { proxy: proxyId }),
      ),
    ];
  }

  // The list is costly to read, and the page may be on a projector, so it starts folded.
  function start() {
    const list = pagedList({
      list: byId("non-voters"),
      search: byId("non-voters-search", HTMLInputElement),
      createRow: recordRows(draw),
      read: async (after, search) =>
        (await read(NON_VOTERS, { id: poll.id, search, after })).poll?.nonVoters ?? onlyPage([]),
    });
    const check = whenChanged(
      () => [panel.open, poll.voterCount, poll.voterListId, poll.voidRevision],
      async () => panel.open && (await list.loaded) && list.sync(),
    );
    panel.addEventListener("toggle", () => check().catch(console.error));
  }

  panel.addEventListener("toggle", start, { once: true });
  return (latest) => {
    poll = latest;
    showOnly({ "non-voters-view": poll.voterListId });
    setText("non-voters-title", poll.status === "CLOSED" ? t("nonVoters.did") : t("nonVoters.yet"));
  };
}
