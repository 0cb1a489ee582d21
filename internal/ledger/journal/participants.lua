-- What the rules know about a participant: how many records it has `spent`, how many of those are `counted`
-- (the rest are voided), and the digests of their `keys`. Only this file knows how a participant is stored.
-- From the prelude: participants_key.

-- Among the keys, these stand before the digest of a record that does not count. A record with no key has the digest ''.
local VOIDED, REPLACED = '!', '<'

-- This stands for a participant whose records a hold has changed, until it is read from SQL again.
local UNKNOWN = '?'

local function packed(participant) return string.format('%d %d %s', participant.spent, participant.counted, participant.keys) end

-- Only write_saved passes this on to Redis. A call costs more than the rules do, so a batch makes two for all of an entity's voters.
local function save(participant)
  local stored, saved = participant.participants.stored, participant.participants.saved
  stored[participant.name] = packed(participant)
  saved[#saved + 1] = participant.name
  saved[#saved + 1] = stored[participant.name]
end

local function write_saved(participants) redis.call('HSET', participants.key, unpack(participants.saved)) end

-- Returns an entity's participants, {key, token, complete}, and reads those with the given names. None can be named "token" or "complete".
local function participants_of(entity, names)
  local found, stored = redis.call('HMGET', participants_key(entity), 'token', 'complete', unpack(names or {})), {}
  for i = 3, #found do stored[names[i - 2]] = found[i] end
  return { key = participants_key(entity), token = found[1], complete = found[2] == '1', stored = stored, saved = {} }
end

-- Returns one of those that were read, or nil if Redis cannot say. Where the participants are complete, one that is absent has no records.
local function participant_of(participants, name)
  local stored = participants.stored[name]
  if stored == nil or stored == UNKNOWN then return nil end
  if not stored then return participants.complete and { participants = participants, name = name, spent = 0, counted = 0, keys = '' } end
  local spent, counted, keys = string.match(stored, '^(%d+) (%d+) (.*)')
  return { participants = participants, name = name, spent = tonumber(spent), counted = tonumber(counted), keys = keys }
end

local function has_key(participant, digest) return digest and string.find(participant.keys, digest, 1, true) end

-- Gives a participant one more counted record, and returns that record's slot for SQL.
local function add_record(participant, digest, limit)
  participant.spent, participant.counted = participant.spent + 1, participant.counted + 1
  if digest then participant.keys = participant.keys .. digest .. ' ' end
  save(participant)
  return limit == 1 and 0 or participant.spent
end

-- The caller must know from SQL that the participant has had a record with this digest.
local function is_counted(participant, digest)
  return participant.counted > 0 and has_key(participant, digest) and
    not has_key(participant, VOIDED .. digest .. ' ') and not has_key(participant, REPLACED .. digest .. ' ')
end

local function times_replaced(participant) return select(2, string.gsub(participant.keys, REPLACED, '')) end

-- Puts a new record in the place of a counted one. The digest '' is found at the start, where its mark then stands alone.
local function replace_record(participant, old_digest, digest)
  local at, mark = has_key(participant, old_digest), old_digest == '' and REPLACED .. ' ' or REPLACED
  participant.keys = string.sub(participant.keys, 1, at - 1) .. mark .. string.sub(participant.keys, at) .. digest .. ' '
  save(participant)
end

-- The participant stays, with no records. Were it deleted, a late copy of it from SQL could take its place.
local function clear_records(participant)
  participant.spent, participant.counted, participant.keys = 0, 0, ''
  save(participant)
end
