-- Trims the journal, says where it then begins and ends, and gives the caller the lease if that is free or has lapsed.
--   args.from    the first position that SQL lacks
--   args.sender  the caller
-- Returns {at, position, id, last_position, waited_ms, leased, refusal}. The position and id are those of the entry that the
-- journal follows, and waited_ms is the age of its oldest entry. A refusal says why Redis takes no writes, such as that it is full.
-- From the prelude: usable, state, now, even_if_full.

-- The lease lapses once an entry has waited this long with no commit at all.
local LEASE_MS = 500

if not usable then return false end
local refusal = redis.pcall('HSET', STATE, 'checked_at', digits(now))
even_if_full()
redis.call('XTRIM', JOURNAL, 'MINID', args.from .. '-0')

local oldest = redis.call('XRANGE', JOURNAL, '-', '+', 'COUNT', 1)[1]
oldest = oldest and fields_of(oldest[2])
local waited = oldest and math.abs(now - oldest.at) or 0
local free = not state.archiver or (waited > LEASE_MS and math.abs(now - state.leased_at) > LEASE_MS)
if free then redis.call('HSET', STATE, 'archiver', args.sender, 'leased_at', digits(now)) end
return named({
  at = now, position = state.position - redis.call('XLEN', JOURNAL), id = oldest and oldest.previous or state.id,
  last_position = tonumber(state.position), waited_ms = waited, leased = free or state.archiver == args.sender,
  refusal = type(refusal) == 'table' and refusal.err,
})
