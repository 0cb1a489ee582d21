-- What the rules know about a member: how many records it has `spent`, how many of those are `counted`
-- (the rest are voided), and the digests of their `keys`. Only this file knows how a member is stored.
-- From the prelude: members_key.

-- Among the keys, these stand before the digest of a record that does not count. A record with no key has the digest ''.
local VOIDED, REPLACED = '!', '<'

-- This stands for a member whose records a hold has changed, until it is read from SQL again.
local UNKNOWN = '?'

local function packed(member) return string.format('%d %d %s', member.spent, member.counted, member.keys) end

local function save(member) redis.call('HSET', member.members.key, member.name, packed(member)) end

-- Returns an entity's members: {key, token, complete}. No member can be named "token" or "complete".
local function members_of(entity)
  local token, complete = unpack(redis.call('HMGET', members_key(entity), 'token', 'complete'))
  return { key = members_key(entity), token = token, complete = complete == '1' }
end

-- Returns nil if Redis cannot say. Where the members are complete, one that is absent has no records.
local function member_of(members, name)
  local stored = redis.call('HGET', members.key, name)
  if stored == UNKNOWN then return nil end
  if not stored then return members.complete and { members = members, name = name, spent = 0, counted = 0, keys = '' } end
  local spent, counted, keys = string.match(stored, '^(%d+) (%d+) (.*)')
  return { members = members, name = name, spent = tonumber(spent), counted = tonumber(counted), keys = keys }
end

local function has_key(member, digest) return digest and string.find(member.keys, digest, 1, true) end

-- Gives a member one more counted record, and returns that record's slot for SQL.
local function add_record(member, digest, limit)
  member.spent, member.counted = member.spent + 1, member.counted + 1
  if digest then member.keys = member.keys .. digest .. ' ' end
  save(member)
  return limit == 1 and 0 or member.spent
end

-- The caller must know from SQL that the member has had a record with this digest.
local function is_counted(member, digest)
  return member.counted > 0 and has_key(member, digest) and
    not has_key(member, VOIDED .. digest .. ' ') and not has_key(member, REPLACED .. digest .. ' ')
end

local function times_replaced(member) return select(2, string.gsub(member.keys, REPLACED, '')) end

-- Puts a new record in the place of a counted one. The digest '' is found at the start, where its mark then stands alone.
local function replace_record(member, old_digest, digest)
  local at, mark = has_key(member, old_digest), old_digest == '' and REPLACED .. ' ' or REPLACED
  member.keys = string.sub(member.keys, 1, at - 1) .. mark .. string.sub(member.keys, at) .. digest .. ' '
  save(member)
end

-- The member stays, with no records. Were it deleted, a late copy of it from SQL could take its place.
local function clear_records(member)
  member.spent, member.counted, member.keys = 0, 0, ''
  save(member)
end
