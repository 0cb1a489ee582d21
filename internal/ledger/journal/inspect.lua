-- Runs an inspection, and reads the journal at the same instant.
--   args.from  the first position wanted
-- Returns {found, entries, last_id}, where last_id is that of the journal's very last entry.
-- From the prelude: usable, state. From Go: inspect.

if not usable then return false end
local entries = {}
for i, entry in ipairs(redis.call('XRANGE', JOURNAL, args.from .. '-0', '+')) do entries[i] = entry[2] end
return named({ found = inspect(), entries = entries, last_id = state.id }) -- luacheck: read globals inspect
