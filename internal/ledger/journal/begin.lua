-- Starts the caller's generation, empty, and makes it the current one.
--   args.position, args.id  what its first entry will follow
-- The sweep then searches for older generations' keys, from old_keys_cursor on.
-- From the prelude: root, generation, even_if_full.

even_if_full()
redis.call('HSET', STATE, 'position', args.position, 'id', args.id, 'commands', 0, 'old_keys_cursor', 0)
redis.call('SET', KEYS[1], generation)
-- An empty announcement has every server check at once.
redis.pcall('PUBLISH', root .. 'commits', '')
return {}
