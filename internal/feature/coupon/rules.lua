-- Decides one plain claim. judge.go decides those with a code or an order, which only SQL knows, and refuses in the same order.
--   head.terms                   opens, paused, total, claims_per_user, needs_code, needs_ballot, ttl_seconds
--   head.counts                  claimed
--   command.detail.has_ballot    whether the user has a ballot to show; absent if the server has not looked
--   guest                        the participant of the guest whose ballot the user offers, if any
--   command.detail.user_digest   with a guest: stands for the user, who is the only one that the guest's ballot may serve
-- The effect is {slot, guest_slot, ttl_seconds, sold_out}.
-- Refuses with REPEATED, ALREADY_CLAIMED, EXPIRED, PAUSED, NOT_STARTED, SOLD_OUT, KEY_NEEDED, CODE_NEEDED or NOT_ELIGIBLE;
-- or with BALLOT_NEEDED, after which the server looks for the ballot and asks again.
-- From the prelude: now, rules. From participants.lua: has_key, add_record, times_replaced.

-- A released claim keeps its slot in SQL, so the next one passes over it.
local function take_slot(participant, digest, limit) return add_record(participant, digest, limit) + times_replaced(participant) end

function rules.decide(head, command, user, guest)
  local terms, detail = head.terms, command.detail
  if has_key(user, command.digest) then return 'REPEATED' end
  if user.spent >= terms.claims_per_user then return 'ALREADY_CLAIMED' end
  if head.closed then return 'EXPIRED' end
  if terms.paused then return 'PAUSED' end
  if now < terms.opens then return 'NOT_STARTED' end
  if head.counts.claimed >= terms.total then return 'SOLD_OUT' end
  if not command.digest and terms.claims_per_user > 1 then return 'KEY_NEEDED' end
  if terms.needs_code then return 'CODE_NEEDED' end
  if terms.needs_ballot and detail.has_ballot == nil then return 'BALLOT_NEEDED' end
  if detail.has_ballot == false then return 'NOT_ELIGIBLE' end
  if guest and guest.spent > 0 and not has_key(guest, detail.user_digest) then return 'NOT_ELIGIBLE' end

  head.counts.claimed = head.counts.claimed + 1
  return {
    slot = take_slot(user, command.digest, terms.claims_per_user),
    guest_slot = guest and take_slot(guest, detail.user_digest, terms.claims_per_user),
    ttl_seconds = terms.ttl_seconds,
    sold_out = head.counts.claimed == terms.total or nil,
  }
end
