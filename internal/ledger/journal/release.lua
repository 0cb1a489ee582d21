-- Ends a hold whose commit is known: installs each entity's head, and tells the watchers.
--   args.token            the hold's token; an entity that another hold has taken since is left alone
--   args.entities         {entity, head, has_no_records, altered}, with no head for one that does not exist
--   args.channel, .hint   what to publish
-- A head is {row, terms, counts, opens, closes, settled, idles}, and `altered` has the names of participants.
-- From the prelude: usable, now, guarded, even_if_full, hold_of, rules. From participants.lua: participants_of, UNKNOWN.

if not usable then return false end

local function install(entity, head)
  redis.call('HSET', head_key(entity), 'row', head.row, 'terms', head.terms, 'counts', head.counts,
    'closes', digits(head.closes), 'settled', head.settled and '1' or '0')
  local sweep_at = head.settled and now + COOL_DOWN_AFTER_MS or head.opens > now and head.opens or head.closes
  if head.idles then
    redis.call('HSET', head_key(entity), 'last_effect', '0')
    sweep_at = math.min(sweep_at, now + IDLE_AFTER_MS)
  end
  redis.call('ZADD', HEADS, digits(sweep_at), entity)
  rules.changed(entity, { terms = cjson.decode(head.terms), counts = cjson.decode(head.counts) })
end

local function release(held)
  local entity, participants = held.entity, participants_of(held.entity)
  redis.call('HDEL', HOLDS, entity)
  if not held.head then
    redis.call('UNLINK', participants.key)
    return rules.changed(entity, nil)
  end
  if not participants.token then
    redis.call('HSET', participants.key, 'token', args.token, 'complete', held.has_no_records and '1' or '0')
  end
  -- The new token keeps out a copy of an altered participant that was read from SQL before this hold.
  for _, name in ipairs(held.altered) do redis.call('HSET', participants.key, name, UNKNOWN, 'token', args.token) end
  install(entity, held.head)
end

even_if_full()
return guarded(function()
  for _, held in ipairs(args.entities) do
    local hold = hold_of(held.entity)
    if hold and hold.token == args.token then release(held) end
  end
  redis.call('PUBLISH', args.channel, args.hint)
  return {}
end)
