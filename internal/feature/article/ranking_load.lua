-- One step of loading the rankings from SQL. Step 0 takes the lease; a step with no articles ends it.
--   args.token, args.step  the loader's token, and the step's number
--   args.articles          {id, HOT, TOP, NEW}, all as text
-- Returns {go_on}, which is false if the rankings are loaded or another loader has the lease.
-- From the prelude: usable, now, guarded. From ranking_keys.lua: all of it.

-- A loader that has made no step for this long loses its lease.
local LEASE_MS = 2000

if not usable then return false end
local load = fields_of(redis.call('HGETALL', RANKING_LOAD))

if load.loaded then return {} end
if args.step == 0 then
  if load.at and math.abs(now - load.at) < LEASE_MS then return {} end
elseif load.token ~= args.token or load.step + 1 ~= args.step then
  return {}
end

return guarded(function()
  if args.step > 0 and #args.articles == 0 then
    redis.call('DEL', RANKING_LOAD, RANKING_REMOVED)
    redis.call('HSET', RANKING_LOAD, 'loaded', 1)
    return {}
  end
  for _, article in ipairs(args.articles) do
    local member = padded(article.id)
    if redis.call('SISMEMBER', RANKING_REMOVED, member) == 0 then
      -- A score that is there already came from a vote or a hold, and is newer than SQL's.
      for _, order in ipairs(ORDERS) do redis.call('ZADD', ranking_key(order), 'NX', article[order], member) end
    end
  end
  redis.call('HSET', RANKING_LOAD, 'token', args.token, 'step', digits(args.step), 'at', digits(now))
  return { go_on = true }
end)
