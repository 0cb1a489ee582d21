-- Takes an entity off the hot path, and appends the entry whose id is the hold's token.
--   ARGV[2..4]  the entity, the purpose ('change', 'change members', 'load' or 'cool'), a nonce
-- Returns 'needless', or {position, id, time, whether the members were complete}.

if not usable then return false end
local entity, purpose = ARGV[2], ARGV[3]

if purpose == 'load' or purpose == 'cool' then
  local _, _, alive = hold_of(entity)
  local closes = redis.call('HGET', head_key(entity), 'closes')
  local done_already = closes and (purpose == 'load' or tonumber(closes) > now)
  if alive or done_already then return 'needless' end
end

return guarded(function()
  local complete = redis.call('SISMEMBER', COMPLETE, entity)
  -- Should this hold's owner die after its commit, whoever takes over must not trust the members.
  if purpose == 'change members' then redis.call('SREM', COMPLETE, entity) end
  redis.call('DEL', head_key(entity))
  redis.call('ZREM', CLOSING, entity)
  local position, id = append(ARGV[4], 0, '', '')
  mark_held(entity, id, 0)
  return { position, id, digits(now), digits(complete) }
end)
