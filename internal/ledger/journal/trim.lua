-- Follows a commit: drops the entries that SQL has, renews the caller's lease, and tells every server.
--   args.from             the first position to keep
--   args.sender, .stops   the caller, and whether it gives its lease up
--   args.committed        what to publish on the partition's channel
--   args.channel, .hint   what to publish for the watchers, if the hint is not empty
-- Returns {leased}.
-- From the prelude: root, usable, state, now, even_if_full.

local leased = usable and state.archiver == args.sender
even_if_full()
if usable then redis.call('XTRIM', JOURNAL, 'MINID', args.from .. '-0') end
if leased then redis.call('HSET', STATE, 'leased_at', digits(now)) end
if leased and args.stops then redis.call('HDEL', STATE, 'archiver') end
-- A message that Redis refuses only delays those who wait for it.
redis.pcall('PUBLISH', root .. 'commits', args.committed)
if args.hint ~= '' then redis.pcall('PUBLISH', args.channel, args.hint) end
return named({ leased = leased })
