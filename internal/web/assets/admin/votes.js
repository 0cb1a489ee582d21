// The votes of a poll or an article: their search, their sources and their voids.
/** @import { ListedVote } from "#graphql" */
/** @import { Option, Target } from "./vote-filter.js" */

import { onPress, perform } from "../lib/action.js";
import { byId, h, setText, showOnly } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { readPlace, savePlace } from "../lib/place.js";
import { isStaff } from "../parts/account.js";
import { formatWeight } from "../parts/outcome.js";
import { filteredList } from "./filter.js";
import { formatIds } from "./id-list.js";
import { pastVoids } from "./past-voids.js";
import { pickableRows } from "./picked-voters.js";
import { badge, facts, instant, line, linkTo, message, recordRows } from "./records.js";
import { topSources } from "./sources.js";
import { read, staff } from "./staff.js";
import { voidDialog } from "./void.js";
import { labelOf, offerOptions, tally, voteFilter } from "./vote-filter.js";
import { whenChanged } from "./when-changed.js";

/** @typedef {{options: Option[], counts: unknown[], final: boolean, secret?: boolean}} TargetState */

// The list is read again when a count changes. This timer catches what changes none, such as an erasure.
const REFRESH_MS = 30_000;
const VOTE = gql(`fragment ListedVote on Vote {
  id voterId guest optionIds ip castAt status voidReason replaces weight castBy
}`);
const VOTES = gql(
  `query($filter: VoteFilter!, $after: String, $counting: Boolean!) {
  votes(filter: $filter, first: 10, after: $after) {
    totalCount @include(if: $counting)
    nodes { ...ListedVote } pageInfo { hasNextPage endCursor }
  }
}`,
  VOTE,
);

/**
 * Returns a function to call with each value of the target. The first call shows the panel.
 * @param {Target} target @param {() => Promise<unknown>} [refreshChart]
 * @returns {(state: TargetState) => void}
 */
export function votesPanel(target, refreshChart) {
  const inPoll = "pollId" in target;
  /** @type {TargetState} */
  let state;
  let optionIds = "";

  function start() {
    const afterChange = () => void Promise.all([votes.refresh(), voids.refresh()]);
    const openVoid = voidDialog(target, afterChange);
    // A moderator may not see addresses.
    const showSources = isStaff(staff) ? topSources(openVoid) : async () => {};
    const voids = pastVoids(byId("voids"), target, () => state.options, afterChange);
    const form = byId("votes-filter", HTMLFormElement);
    /** @type {import("../lib/fields.js").Fields} The last search that the server has accepted. */
    let searched;
    let sourcesShown = Promise.resolve();

    const rows = recordRows(drawVote, {
      label: t("void.one"),
      isOffered: ({ status }) => status === "COUNTED",
      run: ({ voterId }) =>
        openVoid({ ...searched, voterIds: formatIds([voterId]), status: "COUNTED" }),
    });
    const votes = filteredList(form, readVotes, {
      list: byId("votes"),
      createRow: pickableRows(rows, afterChange),
      everyMs: REFRESH_MS,
      onShow: () => showOnly({ picks: byId("votes").querySelector("input") }),
    });

    /** @param {import("../lib/fields.js").Fields} fields @param {string | null} after */
    async function readVotes(fields, after) {
      const filter = voteFilter(target, fields, form);
      const page = (await read(VOTES, { filter, after, counting: !after })).votes;
      if (page.totalCount === undefined) return page;
      setText("votes-found", t("votes.found", { votes: tally(page.totalCount, inPoll) }));
      const isNew = JSON.stringify(fields) !== JSON.stringify(searched);
      searched = fields;
      if (!state.secret) sourcesShown = perform(() => showSources(filter, fields, isNew));
      return page;
    }

    whenChanged(
      () => state,
      async () => {
        await Promise.all([votes.loaded, voids.loaded]);
        await Promise.all([votes.sync(), voids.sync()]);
        // The sources are the slowest to read, so the next refresh waits for them.
        await sourcesShown;
      },
    );

    onPress(byId("void"), () => openVoid(votes.applied()));
    // A poll's ballots say who chose what, and its page may be on a projector, so they start folded.
    const voters = byId("voters", HTMLDetailsElement);
    voters.open = readPlace("voters") ?? !inPoll;
    voters.addEventListener("toggle", () => savePlace("voters", voters.open));
    if (!inPoll) for (const field of document.querySelectorAll(".of-polls")) field.remove();
    if (refreshChart) perform(whenChanged(() => state, refreshChart, false));
  }

  /** @param {ListedVote} vote */
  function drawVote(vote) {
    const { voterId, guest, optionIds, ip, castAt, status, voidReason, replaces, castBy } = vote;
    const showsChoices = inPoll && !state.secret;
    const choices = optionIds.map((id) => labelOf(state.options, id));
    const voter = guest ? voterId : linkTo("person", voterId, voterId);
    const headline = (showsChoices ? choices : [voter]).map((text) =>
      h("strong", { dir: "auto" }, text),
    );
    const reason = voidReason && t("vote.reason", { reason: voidReason });
    return [
      line(...headline, status !== "COUNTED" && badge(status, t(`vote.${status}`))),
      facts(
        showsChoices && voter,
        castBy && message("vote.castBy", { proxy: linkTo("person", castBy, castBy) }),
        Number(vote.weight) !== 1 && t("vote.weight", { weight: formatWeight(vote.weight) }),
        guest && t("vote.guest"),
        instant(castAt),
        ip,
        replaces && t("vote.replaces"),
        reason,
      ),
    ];
  }

  return (latest) => {
    const isFirst = !state;
    state = latest;
    const ids = latest.options.map(({ id }) => id).join();
    if (isFirst || ids !== optionIds) offerOptions(latest.options);
    optionIds = ids;
    byId("votes-view").classList.toggle("final", latest.final);
    byId("votes-view").classList.toggle("secret", Boolean(latest.secret));
    showOnly({ "votes-view": true });
    if (isFirst) start();
  };
}
