-- Decides a batch of commands with rules.decide, and journals it as one entry, with each one's effect or false.
--   args.sender, args.batch  who sends it, and a number that grows with each of their batches
--   args.loaded              participants from SQL: {entity, token, name, participant}
--   ARGV[3]                  the commands in JSON, which go into the entry as they are
-- Returns {refused = 'repeated' or 'full'}, or {position, id, at, verdicts, heads}. A verdict has
-- a `refusal`, which is empty if it accepts, and how many records the voter has then `spent`. Or it has a `decline`:
-- 'held' with the hold's `token`, 'cold', or 'participants' with those that it `lacks` and their `token`.
--
-- rules.decide(head, command, participant, other) returns the effect as a table, or a refusal's name. The head has the
-- entity's `terms`, its `counts` to change, and `closed`. `other` is the participant of command.other.
-- From the prelude: usable, state, now, append, guarded, head_of, hold_of, needs_settling, rules. From participants.lua: the participants.

-- Past either bound SQL is not keeping up, and what is accepted now could not be acknowledged.
local MAX_BACKLOG_COMMANDS = 20000
local MAX_BACKLOG_MS = 5000

if not usable then return false end

local last = redis.call('HGET', SENDERS, args.sender)
if last and cjson.decode(last).batch >= args.batch then return named({ refused = 'repeated' }) end

local first = redis.call('XRANGE', JOURNAL, '-', '+', 'COUNT', 1)[1]
local oldest = first and fields_of(first[2])
if oldest and (state.commands - oldest.commands_before >= MAX_BACKLOG_COMMANDS or now - oldest.at > MAX_BACKLOG_MS) then
  return named({ refused = 'full' })
end

local function store_loaded(loaded)
  local participants = participants_of(loaded.entity, { loaded.name })
  -- Under another token the participant may have changed, and been dropped, since SQL was read.
  if participants.token ~= loaded.token then return end
  -- A participant that Redis has is newer than SQL's.
  if not participant_of(participants, loaded.name) then redis.call('HSET', participants.key, loaded.name, packed(loaded.participant)) end
end

-- Returns a head for the rules, or else why the entity's commands are declined.
local function open_head(entity, voters)
  local stored = head_of(entity)
  if not stored then
    local hold, live = hold_of(entity)
    return live and { decline = 'held', token = hold.token } or { decline = 'cold' }
  end
  local participants = participants_of(entity, voters)
  if needs_settling(stored) or not participants.token then return { decline = 'cold' } end
  return {
    stored = stored, terms = cjson.decode(stored.terms), counts = cjson.decode(stored.counts),
    closed = stored.settled == '1', participants = participants,
  }
end

-- Returns the verdict, and the effect if there is one.
local function verdict_on(head, command)
  if head.decline then return { decline = head.decline, token = head.token } end
  local participant = participant_of(head.participants, command.voter)
  local other = command.other and participant_of(head.participants, command.other)
  if not participant or (command.other and not other) then
    return { decline = 'participants', lacks = { command.voter, command.other }, token = head.participants.token }
  end

  local outcome = rules.decide(head, command, participant, other)
  if type(outcome) == 'string' then return { refusal = outcome, spent = participant.spent } end
  head.changed = true
  return { refusal = '', spent = participant.spent }, outcome
end

local function save_head(entity, head)
  if head.changed then
    write_saved(head.participants)
    head.stored.counts = cjson.encode(head.counts)
    redis.call('HSET', head_key(entity), 'counts', head.stored.counts)
    rules.changed(entity, head)
  elseif head.closed then
    redis.call('ZADD', HEADS, digits(now + COOL_DOWN_AFTER_MS), entity)
  end
  if head.stored.last_effect and not head.closed then
    if head.changed then redis.call('HSET', head_key(entity), 'last_effect', digits(state.position + 1)) end
    redis.call('ZADD', HEADS, digits(math.min(tonumber(head.stored.closes), now + IDLE_AFTER_MS)), entity)
  end
  return named({ entity = entity, row = head.stored.row, counts = head.stored.counts })
end

local function voters_by_entity(commands)
  local by_entity = {}
  for _, command in ipairs(commands) do
    local voters = by_entity[command.entity] or {}
    by_entity[command.entity] = voters
    voters[#voters + 1] = command.voter
    if command.other then voters[#voters + 1] = command.other end
  end
  return by_entity
end

return guarded(function()
  for _, loaded in ipairs(args.loaded) do store_loaded(loaded) end
  local commands, heads, verdicts, effects, saved = cjson.decode(ARGV[3]), {}, {}, {}, {}
  for entity, voters in pairs(voters_by_entity(commands)) do heads[entity] = open_head(entity, voters) end
  for i, command in ipairs(commands) do
    local verdict, effect = verdict_on(heads[command.entity], command)
    verdicts[i], effects[i] = verdict, effect or false
  end
  for entity, head in pairs(heads) do
    if head.stored then saved[#saved + 1] = save_head(entity, head) end
  end

  local position, id = append(args.sender .. args.batch, #verdicts, ARGV[3], cjson.encode(effects))
  redis.call('HSET', SENDERS, args.sender, cjson.encode({ batch = args.batch, at = now }))
  return { position = position, id = id, at = now, verdicts = cjson.encode(verdicts), heads = saved }
end)
