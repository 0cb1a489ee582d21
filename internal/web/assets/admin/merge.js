// Joins two admins' edits of one list.

/**
 * A three-way merge: returns my list, plus what the other admin added to the original, less what they removed.
 * @template Item
 * @param {Record<"original" | "mine" | "theirs", Item[]>} lists @param {(item: Item) => string} keyOf
 */
export function merge({ original, mine, theirs }, keyOf) {
  const [wasThere, isMine, isTheirs] = [original, mine, theirs].map((list) => {
    const keys = new Set(list.map(keyOf));
    return (/** @type {Item} */ item) => keys.has(keyOf(item));
  });
  const merged = mine.filter((item) => isTheirs(item) || !wasThere(item));
  // If I have not reordered the items that all three lists have, those take the other admin's order.
  const shared = (/** @type {Item[]} */ list) =>
    list.filter((item) => wasThere(item) && isMine(item) && isTheirs(item));
  const [before, myOrder, theirOrder] = [original, mine, theirs].map(shared);
  if (myOrder.every((item, position) => keyOf(item) === keyOf(before[position] ?? item))) {
    for (const [position, item] of merged.entries()) {
      if (wasThere(item)) merged[position] = theirOrder.shift() ?? item;
    }
  }
  for (const [position, item] of theirs.entries()) {
    if (!wasThere(item) && !isMine(item)) merged.splice(position, 0, item);
  }
  return merged;
}
