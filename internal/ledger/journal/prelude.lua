-- Every script begins with this. It builds all of a partition's keys; Go names only the journal.
--   KEYS[1]  the key that names the current generation; its hash tag is that of all the others
--   ARGV[1]  the generation that the caller believes in
--   ARGV[2]  the script's arguments, as a JSON object, which it finds in `args`
-- A script returns named fields. One that finds another generation, or a half-done script's traces, returns false.

local generation, args = ARGV[1], cjson.decode(ARGV[2])
local root = string.sub(KEYS[1], 1, -#'current' - 1)

local function key(name) return root .. generation .. ':' .. name end
local function head_key(entity) return key('head:' .. entity) end
local function participants_key(entity) return key('members:' .. entity) end -- another name would be another journal.Format

local STATE = key('state')     -- hash: the last entry's position and id, the commands so far, the lease, and flags
local JOURNAL = key('journal') -- stream: the entries that may not be in SQL yet
local SENDERS = key('senders') -- hash: sender -> JSON {batch, at} of its last batch
local HOLDS = key('holds')     -- hash: entity -> JSON {token, at, purpose, position, first_position}
local HEADS = key('heads')     -- sorted set: the entities that have a head, by when the sweep should look at them

-- A hold that has not been released after this long is taken over.
local HOLD_LEASE_MS = 1000
-- A closed entity keeps its head for this long after its last command. The sweep then cools it down: it drops the head.
local COOL_DOWN_AFTER_MS = 3000
-- So does an open entity that idles, after this long.
local IDLE_AFTER_MS = 30000

-- A feature's Lua fills this in. `changed` hears of every new count, with no head for an entity that does not exist.
local rules = { changed = function() end }

-- Lua's own conversion keeps only 14 digits.
local function digits(number) return string.format('%.0f', number) end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- Redis passes named fields as a flat list of names and values. These two convert from it and to it.
local function fields_of(list)
  local fields = {}
  for i = 1, #list, 2 do fields[list[i]] = list[i + 1] end
  return fields
end

local function named(fields)
  local list = {}
  for name, value in pairs(fields) do
    list[#list + 1] = name
    list[#list + 1] = value
  end
  return list
end

local state = fields_of(redis.call('HGETALL', STATE))
local usable = redis.call('GET', KEYS[1]) == generation and state.id ~= nil and state.busy == nil

-- An error does not undo a script's earlier writes, so one that dies leaves the flag up and forces a reset.
local function guarded(write)
  redis.call('HSET', STATE, 'busy', 1)
  local reply = write()
  redis.call('HDEL', STATE, 'busy')
  return named(reply)
end

-- At its memory limit Redis checks only a script's first write, and lets a deletion pass.
-- The scripts that lead to freeing memory begin with this, or a full Redis would stay full.
local function even_if_full() redis.call('DEL', key('nothing')) end

-- Adds an entry to the journal, and returns its position and id. The id is a hash of the one before
-- it, so two masters that have gone their own ways never give the same one.
local function append(nonce, size, commands, effects)
  local position = digits(state.position + 1)
  local id = string.sub(redis.sha1hex(state.id .. nonce .. digits(now)), 1, 24)
  redis.call('XADD', JOURNAL, position .. '-0', 'previous', state.id, 'id', id, 'at', digits(now),
    'commands_before', state.commands, 'commands', commands, 'effects', effects)
  redis.call('HSET', STATE, 'position', position, 'id', id, 'commands', digits(state.commands + size))
  return state.position + 1, id
end

-- Whether an entry is still in the journal, so that SQL may lack it.
local function is_pending(position) return tonumber(position) > state.position - redis.call('XLEN', JOURNAL) end

-- Returns an entity's hold, if it has one, and whether its holder is taken to be alive. A holder that waits for the archiver is.
local function hold_of(entity)
  local stored = redis.call('HGET', HOLDS, entity)
  local hold = stored and cjson.decode(stored)
  return hold, hold and (math.abs(now - hold.at) < HOLD_LEASE_MS or is_pending(hold.position))
end

-- Returns an entity's head as it is stored, if it has one: {row, terms, counts, closes, settled}.
-- One that idles also has `last_effect`, the position of the last entry that changed it.
local function head_of(entity)
  local head = fields_of(redis.call('HGETALL', head_key(entity)))
  return head.row and head
end

-- Whether the clock has closed a head's entity, and no hold has yet recorded that in SQL.
local function needs_settling(head) return head.settled == '0' and now >= tonumber(head.closes) end

-- Returns, for each entity, {entity, row, counts}, or {entity, pending} if it has no head.
-- `pending` says that a hold has taken the head, and SQL may not yet have all that the head has shown.
local function heads_of(entities)
  local heads = {}
  for i, entity in ipairs(entities) do
    local head = head_of(entity)
    local hold = not head and hold_of(entity)
    heads[i] = named(head and { entity = entity, row = head.row, counts = head.counts } or
      { entity = entity, pending = hold and is_pending(hold.first_position) })
  end
  return heads
end
