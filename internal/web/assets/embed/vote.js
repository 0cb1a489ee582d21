// <ovation-vote>. A page's buttons share one query and one subscription for each hundred of them.
/** @import { Place } from "./element.js" */
import { gql } from "../lib/gql.js";
import { watch } from "../lib/live.js";
import { ARTICLE, COUNT, changes, now, takeLive, takeReply } from "./articles.js";
import { voteButton } from "./button.js";
import { complain } from "./element.js";
import { read } from "./voter.js";

// The most keys or ids that the server takes at once.
const BATCH = 100;
const MAX_KEY_LENGTH = 255;
const FIND = gql(
  `query($board: ID!, $keys: [String!], $first: Int!) {
  articles(board: $board, keys: $keys, first: $first) { nodes { key ...Embedded } }
}`,
  ARTICLE,
);
const LIVE = gql(
  "subscription($ids: [ID!]!) { liveArticles(ids: $ids) { ...EmbeddedCount } }",
  COUNT,
);

/** @typedef {Place & {id?: string}} Button */

/** @type {Set<Button>} */
const buttons = new Set();
/** @type {Set<Button>} */
const unread = new Set();
/** @type {Map<string, () => void>} What ends each subscription, by its ids. */
const subscriptions = new Map();
let timer = 0;

/** @param {Place} place */
export function showVote(place) {
  const { length } = [...(place.given.key ?? "")];
  // The server would refuse the other buttons' keys with it.
  if (length === 0 || length > MAX_KEY_LENGTH) {
    return complain(`<ovation-vote> needs a key of 1 to ${MAX_KEY_LENGTH} characters`);
  }
  place.box.hidden = false;
  buttons.add(place);
  place.signal.addEventListener("abort", () => {
    buttons.delete(place);
    unread.delete(place);
    refreshSoon([]);
  });
  refreshSoon([place]);
}

changes.addEventListener("visitor", () => refreshSoon(buttons));

/** @param {Iterable<Button>} more */
function refreshSoon(more) {
  for (const button of more) unread.add(button);
  clearTimeout(timer);
  timer = window.setTimeout(refresh);
}

async function refresh() {
  const due = [...unread];
  unread.clear();
  const boards = [...new Set(due.map(({ given }) => given.board))];
  const batches = boards.flatMap((board) =>
    inBatches(due.filter((it) => it.given.board === board)),
  );
  await Promise.all(batches.map((batch) => find(batch).catch(complain)));
  follow();
}

/** @param {Button[]} batch All of one board. */
async function find(batch) {
  const { board } = batch[0].given;
  const keys = [...new Set(batch.map(({ given }) => given.key))];
  const askedAt = now();
  const { nodes } = (await read(FIND, { board, keys, first: keys.length })).articles;
  for (const article of nodes) takeReply(article, askedAt);
  for (const place of batch) {
    const { box, given, signal } = place;
    if (place.id || signal.aborted) continue;
    place.id = nodes.find(({ key }) => key === given.key)?.id;
    if (place.id) box.append(...Object.values(voteButton(place.id, box, signal)));
    else complain(`the board "${board}" is missing, or has no item with the key "${given.key}"`);
  }
}

function follow() {
  // Sorted, so that all readers of a page share one execution on the server.
  const all = [...new Set([...buttons].flatMap(({ id }) => id ?? []))].sort();
  const wanted = new Map(inBatches(all).map((ids) => [ids.join(), ids]));
  // The new ones come first, since the socket closes with its last subscription.
  for (const [name, ids] of wanted) {
    if (subscriptions.has(name)) continue;
    const stop = watch(LIVE, { ids }, ({ liveArticles }) => {
      for (const [i, article] of liveArticles.entries()) {
        if (article) takeLive(article);
        for (const { id, box } of buttons) if (id === ids[i]) box.hidden = !article;
      }
    });
    subscriptions.set(name, stop);
  }
  for (const [name, stop] of subscriptions) {
    if (wanted.has(name)) continue;
    stop();
    subscriptions.delete(name);
  }
}

/** @template Item @param {Item[]} items */
function inBatches(items) {
  const length = Math.ceil(items.length / BATCH);
  return Array.from({ length }, (_, i) => items.slice(i * BATCH, (i + 1) * BATCH));
}
