// Ids that differ from a typed one only in letter case or a prefix. A ban or an erasure would miss
// them, though they may be the same person's, or the ones that were meant.

import { request } from "../lib/api.js";
import { byId, setContent } from "../lib/dom.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { linkTo } from "./records.js";
import { staff } from "./staff.js";

// Each id costs the server a scan. A longer list is not checked: it was pasted, so it has no typing errors.
const MOST_CHECKED = 10;
const CACHE_MS = 60_000;
const PSEUDONYM = /^poster-[a-z2-7]{20}$/;
const USERS_LIKE = gql("query($userId: ID!) { usersLike(userId: $userId) }");

/** @type {Map<string, Promise<string[] | null>>} */
const searches = new Map();

/** Returns null if the search fails, which must not stand in the way of a ban. @param {string} userId */
function usersLike(userId) {
  let search = searches.get(userId);
  if (!search) {
    search = request(USERS_LIKE, { userId }, { token: staff.token }).then(
      (data) => data.usersLike,
      () => null,
    );
    searches.set(userId, search);
    setTimeout(() => searches.delete(userId), CACHE_MS);
  }
  return search;
}

/**
 * Names the lookalikes of some ids, and those of the ids that no record has. Returns whether the
 * note now says something new.
 * @param {string} id The note's element. @param {string[]} userIds
 */
export async function showLookalikes(id, userIds) {
  const note = byId(id);
  const before = note.textContent;
  /** @type {string[]} */
  const unknown = [];
  /** @type {Set<string>} */
  const others = new Set();
  let failed = false;
  for (const userId of userIds.length > MOST_CHECKED ? [] : userIds) {
    const found = await usersLike(userId);
    failed = found === null;
    if (!found) break;
    if (found.length === 0) unknown.push(userId);
    // For a pseudonym, the first result is the user behind it, who is no lookalike.
    for (const other of found.slice(PSEUDONYM.test(userId) ? 1 : 0)) others.add(other);
  }
  for (const userId of userIds) others.delete(userId);
  setContent(
    note,
    ...naming("alike.unknown", unknown),
    ...naming("alike.found", [...others]),
    ...(failed ? [t("alike.failed")] : []),
  );
  return note.textContent !== "" && note.textContent !== before;
}

/** @param {string} key @param {string[]} userIds */
function naming(key, userIds) {
  if (userIds.length === 0) return [];
  const links = userIds.flatMap((userId) => [linkTo("person", userId, userId), " "]);
  return [t(key, { count: userIds.length }), " ", ...links];
}
