-- Decides one vote or unvote, and keeps the rankings.
--   head.terms               removed, status, posted, ranked: whether the rankings have it, and poster, unless it is an item
--   head.counts              votes
--   command.detail.withdraw  true for an unvote
-- The effect is {votes}, which is 1 or -1.
-- Refuses with OWN_ARTICLE, ALREADY_VOTED, NOT_FOUND, VOTING_NOT_OPEN, VOTING_CLOSED or NOT_VOTED.
-- From the prelude: digits, rules. From participants.lua: add_record, clear_records. From ranking_keys.lua: all of it.

local POINTS_PER_VOTE = 432

function rules.decide(head, command, participant)
  local withdraw = command.detail.withdraw
  if command.voter == head.terms.poster then return 'OWN_ARTICLE' end
  if not withdraw and participant.spent > 0 then return 'ALREADY_VOTED' end
  if head.terms.removed then return 'NOT_FOUND' end
  if head.terms.status == 'PENDING' then return 'VOTING_NOT_OPEN' end
  if head.closed or head.terms.status == 'DONE' then return 'VOTING_CLOSED' end
  if withdraw and participant.counted == 0 then return 'NOT_VOTED' end

  if withdraw then clear_records(participant) else add_record(participant, nil, 1) end
  local effect = { votes = withdraw and -1 or 1 }
  head.counts.votes = head.counts.votes + effect.votes
  return effect
end

-- Scores are set and never incremented, even before the rankings are loaded, so the loader only adds the missing articles.
function rules.changed(article, head)
  -- Only the board main is ranked here, and the ids on every other have 19 digits.
  if #article == 19 then return end
  local member = padded(article)
  if head and head.terms.ranked then
    local votes, posted = head.counts.votes, head.terms.posted
    redis.call('ZADD', ranking_key('HOT'), digits(math.floor(posted / 1000) + votes * POINTS_PER_VOTE), member)
    redis.call('ZADD', ranking_key('TOP'), digits(votes), member)
    redis.call('ZADD', ranking_key('NEW'), digits(posted), member)
    return
  end
  for _, order in ipairs(ORDERS) do redis.call('ZREM', ranking_key(order), member) end
  if head and redis.call('HEXISTS', RANKING_LOAD, 'token') == 1 then redis.call('SADD', RANKING_REMOVED, member) end
end
