-- Tidies what needs no hold, and lists what does.
--   args.limit  how many entities to look at, at most
-- Returns {at, to_load, opened, more}: the entities that need a load because their hold is abandoned or
-- they need settling, those that have opened, and whether there is more to do at once.
-- From the prelude: root, key, usable, state, now, even_if_full, head_of, hold_of, is_pending, needs_settling.

local SENDER_MEMORY_MS, KEYS_SCANNED = 3600000, 1000

-- In any other generation this would delete the current one's keys.
if not usable then return false end
even_if_full()

local to_load = {}
for _, entity in ipairs(redis.call('HKEYS', HOLDS)) do
  if #to_load < args.limit and not select(2, hold_of(entity)) then to_load[#to_load + 1] = entity end
end

local due, opened = redis.call('ZRANGEBYSCORE', HEADS, '-inf', digits(now), 'LIMIT', 0, args.limit), {}
for _, entity in ipairs(due) do
  local head = head_of(entity)
  local idle = head and head.last_effect and not needs_settling(head)
  if not head or head.settled == '1' or idle and not is_pending(head.last_effect) then
    -- It has no effect that SQL lacks, so it can be cooled down with no hold.
    redis.call('UNLINK', head_key(entity), participants_key(entity))
    redis.call('ZREM', HEADS, entity)
  elseif needs_settling(head) then
    to_load[#to_load + 1] = entity
  elseif idle then
    redis.call('ZADD', HEADS, digits(now + COOL_DOWN_AFTER_MS), entity)
  else
    opened[#opened + 1] = entity
    redis.call('ZADD', HEADS, head.closes, entity)
  end
end

for sender, last in pairs(fields_of(redis.call('HGETALL', SENDERS))) do
  if now - cjson.decode(last).at > SENDER_MEMORY_MS then redis.call('HDEL', SENDERS, sender) end
end

-- Older generations' keys are searched for until a whole scan finds none, because the embedded Redis passes over keys when
-- others are deleted during a scan.
if state.old_keys_cursor then
  local cursor, names = unpack(redis.call('SCAN', state.old_keys_cursor, 'MATCH', root .. '*:*', 'COUNT', KEYS_SCANNED))
  redis.call('HSET', STATE, 'old_keys_cursor', cursor)
  for _, name in ipairs(names) do
    if string.sub(name, 1, #key('')) ~= key('') and redis.call('UNLINK', name) == 1 then redis.call('HSET', STATE, 'old_keys_found', 1) end
  end
  if cursor == '0' and redis.call('HDEL', STATE, 'old_keys_found') == 0 then redis.call('HDEL', STATE, 'old_keys_cursor') end
end

return named({ at = now, to_load = to_load, opened = opened, more = state.old_keys_cursor ~= nil or #due == args.limit })
