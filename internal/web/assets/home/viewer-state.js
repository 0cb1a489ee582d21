// Whether this visitor has voted for each article, and whether they posted it. That is read by queries,
// since a subscription with such fields could not be shared between users.
/** @import { Article, ViewerState } from "#graphql" */
/** @import { Operation } from "../lib/operation.js" */
import { gql } from "../lib/gql.js";
import { showError } from "../lib/messages.js";
import { keepRefreshing } from "../lib/refresh.js";
import { load } from "../lib/session.js";

export const VIEWER_STATE = gql("fragment ViewerState on Article { viewerVoteStatus posterId }");

const WHO = gql("{ viewer { id } }");

// More would make the query count as costly work.
const MAX_IDS_IN_QUERY = 15;
const REFRESH_MS = 10_000;

/** @param {import("./visitor.js").Visitor} visitor @param {() => void} changed */
export function viewerStates(visitor, changed) {
  let viewerId = visitor.user?.viewer.id;
  /** @type {Map<string, ViewerState | null>} */
  const states = new Map();
  /** @type {Map<string, Article>} Each article as it was last seen. */
  const seen = new Map();
  /** @type {Set<string>} Articles whose count has moved, perhaps by this user's vote or its void. */
  const stale = new Set();
  const otherTabs = new BroadcastChannel("ovation:votes");

  /** @param {string[]} all */
  async function read(all) {
    if (!visitor.token || all.length === 0) return;
    // A guest's id says which posts are theirs to edit.
    viewerId ??= (await visitor.read((token) => load(WHO, {}, token))).viewer?.id;
    for (let start = 0; start < all.length; start += MAX_IDS_IN_QUERY) {
      const ids = all.slice(start, start + MAX_IDS_IN_QUERY);
      const before = ids.map((id) => states.get(id));
      const declared = ids.map((_, i) => `$a${i}: ID!`).join();
      const fields = ids.map((_, i) => `a${i}: article(id: $a${i}) { ...ViewerState }`).join(" ");
      const variables = Object.fromEntries(ids.map((id, i) => [`a${i}`, id]));
      const query = /** @type {Operation<Record<string, ViewerState | null>, typeof variables>} */ (
        `query(${declared}) { ${fields} } ${VIEWER_STATE}`
      );
      const data = await visitor.read((token) => load(query, variables, token));
      for (const [i, id] of ids.entries()) {
        // A vote's own reply, if one came meanwhile, is newer than this.
        if (states.get(id) === before[i]) states.set(id, data[`a${i}`]);
      }
      changed();
    }
  }

  otherTabs.onmessage = ({ data: id }) => seen.has(id) && read([id]).catch(showError);
  keepRefreshing(REFRESH_MS, () => {
    const ids = [...stale];
    stale.clear();
    return read(ids);
  });

  return {
    /** @param {string} id */
    of: (id) => states.get(id),
    /** @param {string} id */
    isOwn: (id) => viewerId !== undefined && states.get(id)?.posterId === viewerId,
    /** @param {Article[]} shown */
    follow(shown) {
      // An erasure changes an article's poster.
      const unknown = shown.filter(
        ({ id, poster }) => !seen.has(id) || seen.get(id)?.poster !== poster,
      );
      for (const article of shown) {
        const { id, votes } = article;
        if ((seen.get(id)?.votes ?? votes) !== votes) stale.add(id);
        seen.set(id, article);
      }
      read(unknown.map(({ id }) => id)).catch(showError);
    },
    /** Takes the state from a vote's reply, or reads it if the reply had none. @param {string} id @param {ViewerState | null} state */
    async afterVote(id, state) {
      otherTabs.postMessage(id);
      if (!state) return read([id]);
      states.set(id, state);
      changed();
    },
  };
}
