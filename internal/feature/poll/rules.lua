-- Decides one ballot, which may replace another. Weights are whole ten-thousandths, which stay within Lua's 14 digits.
--   head.terms               opens, draft, removed, allow_guests, max_choices, ballots_per_voter, max_changes, weighted, secret,
--                            voter_list: the id of its roll's version or its list, if it has one,
--                            positions: each option's, by its id, from 0,
--                            and alone: the set of options that share a ballot with no other, if it has any
--   head.counts              ballots, voters, option_votes; if it is weighted, also weight and option_weights
--   command.detail.choices   the ids of the options, each once and separated by spaces
--   command.detail.proxy     who sends it, if that is not the voter
--   command.detail.list      the id of the list that the server has looked the voter up in.
--                            It found their `weight`, or the refusal `barred`.
--   command.detail.receipt   for a secret poll. The server gives none to a ballot whose key could be guessed.
--   command.detail.replaces  the old ballot's {id, slot, digest, choices, weight}, with no id if the sender may replace no such ballot
-- The effect is {slot, choices, positions, proxy, weight, receipt} and either new_voter, which says that the voter had no counted ballot,
-- or replaces and dropped: the old ballot's id and positions.
-- Refuses with REPEATED, ALREADY_VOTED, NOT_FOUND, VOTING_NOT_OPEN, VOTING_CLOSED, LOCKED, NOT_VOTED, SIGN_IN_REQUIRED, NOT_ELIGIBLE,
-- BANNED, KEY_NEEDED, KEY_TOO_SHORT, BAD_CHOICE or NOT_ALONE; or with LIST_NEEDED, after which the server reads the list and asks again.
-- From the prelude: now, rules. From participants.lua: has_key, add_record, is_counted, times_replaced, replace_record.

local function refusal_by_list(terms, detail)
  if not terms.voter_list then return detail.proxy and 'NOT_ELIGIBLE' end
  if detail.list ~= terms.voter_list then return 'LIST_NEEDED' end
  return detail.barred
end

local function refusal_of(head, command, participant)
  local terms, detail, old = head.terms, command.detail, command.detail.replaces
  if has_key(participant, command.digest) then return 'REPEATED' end
  local by_list = refusal_by_list(terms, detail)
  -- Someone who only claims to be a proxy must not learn whether the member has voted.
  if detail.proxy and by_list then return terms.removed and 'NOT_FOUND' or by_list end
  if not old and participant.spent >= terms.ballots_per_voter then return 'ALREADY_VOTED' end
  if terms.removed then return 'NOT_FOUND' end
  if terms.draft then return 'VOTING_NOT_OPEN' end
  if head.closed then return 'VOTING_CLOSED' end
  if now < terms.opens then return 'VOTING_NOT_OPEN' end
  if old and times_replaced(participant) >= terms.max_changes then return 'LOCKED' end
  if old and not (old.id and is_counted(participant, old.digest)) then return 'NOT_VOTED' end
  if detail.guest and not terms.allow_guests then return 'SIGN_IN_REQUIRED' end
  if by_list then return by_list end
  if terms.secret and not detail.receipt then return 'KEY_TOO_SHORT' end
  if not command.digest and (old or terms.ballots_per_voter > 1) then return 'KEY_NEEDED' end
end

-- Returns nil unless the choices make a good ballot.
local function positions_of(terms, choices)
  local positions = {}
  for id in string.gmatch(choices, '%w+') do
    if not terms.positions[id] then return nil end
    positions[#positions + 1] = terms.positions[id]
  end
  if #positions > 0 and #positions <= terms.max_choices then return positions end
end

-- This is apart from positions_of, since a stored ballot may break this rule and must still be replaceable.
local function names_any(options, choices)
  for id in string.gmatch(choices, '%w+') do
    if options[id] then return true end
  end
end

local function add_at(list, positions, more)
  for _, position in ipairs(positions) do list[position + 1] = list[position + 1] + more end
end

local function add_votes(counts, positions, times, weight)
  add_at(counts.option_votes, positions, times)
  if weight then add_at(counts.option_weights, positions, times * weight) end
end

function rules.decide(head, command, participant)
  local terms, counts, choices, old = head.terms, head.counts, command.detail.choices, command.detail.replaces
  local refusal = refusal_of(head, command, participant)
  if refusal then return refusal end
  local positions = positions_of(terms, choices)
  if not positions then return 'BAD_CHOICE' end
  if #positions > 1 and terms.alone and names_any(terms.alone, choices) then return 'NOT_ALONE' end

  local effect = { choices = choices, positions = positions, proxy = command.detail.proxy }
  if terms.weighted then effect.weight = (old or command.detail).weight end
  if terms.secret then effect.receipt = command.detail.receipt end
  add_votes(counts, positions, 1, effect.weight)
  if old then
    effect.slot, effect.replaces, effect.dropped = old.slot, old.id, positions_of(terms, old.choices)
    add_votes(counts, effect.dropped, -1, effect.weight)
    replace_record(participant, old.digest, command.digest)
    return effect
  end
  effect.new_voter = participant.counted == 0
  counts.ballots = counts.ballots + 1
  if effect.new_voter then counts.voters = counts.voters + 1 end
  if effect.weight then counts.weight = (counts.weight or 0) + effect.weight end
  effect.slot = add_record(participant, command.digest, terms.ballots_per_voter)
  return effect
end
