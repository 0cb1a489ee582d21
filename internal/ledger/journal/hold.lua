-- Takes entities' heads away, so that their commands are declined, and appends the entry whose id is the hold's token.
--   args.entities  the entities
--   args.purpose   'load', 'settle', 'change' or 'retry'
--   args.nonce     makes the token unique
-- Returns {entities, position, id, at}. A load leaves out the entities that need none, and may then append nothing.
-- Any other hold takes over from one that is under way, whose release then changes nothing; but a change returns {wait} for a retry.
-- From the prelude: usable, now, append, guarded, even_if_full, head_of, hold_of, needs_settling.

if not usable then return false end

local function needs_loading(entity)
  local head = head_of(entity)
  if head then return needs_settling(head) or redis.call('EXISTS', participants_key(entity)) == 0 end
  return not select(2, hold_of(entity))
end

local entities = {}
for _, entity in ipairs(args.entities) do
  local hold, live = hold_of(entity)
  if live and hold.purpose == 'retry' and args.purpose == 'change' then return named({ wait = true }) end
  if args.purpose ~= 'load' or needs_loading(entity) then entities[#entities + 1] = entity end
end
if #entities == 0 and args.purpose == 'load' then return named({ entities = entities }) end

-- Most entities are cooled down only once they are settled, so a full Redis must be able to settle one.
if args.purpose ~= 'change' then even_if_full() end

return guarded(function()
  local position, id = append(args.nonce, 0, '[]', '[]')
  for _, entity in ipairs(entities) do
    -- An unfinished change may have altered participants in SQL and never told Redis.
    local unfinished = hold_of(entity)
    if unfinished and (unfinished.purpose == 'change' or unfinished.purpose == 'retry') then
      redis.call('UNLINK', participants_key(entity))
    end
    redis.call('DEL', head_key(entity))
    redis.call('ZREM', HEADS, entity)
    redis.call('HSET', HOLDS, entity, cjson.encode({
      token = id, at = now, purpose = args.purpose, position = digits(position),
      first_position = unfinished and unfinished.first_position or digits(position),
    }))
  end
  return { entities = entities, position = position, id = id, at = now }
end)
