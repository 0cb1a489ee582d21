-- Reads the participants args.names of args.entity, and leaves out those of which Redis can say nothing.
-- Returns, for each, {name, spent, counted, keys}; and nothing while the entity has no head.
-- From the prelude: head_of. From participants.lua: participants_of, participant_of.

local found, participants = {}, participants_of(args.entity, args.names)
if not head_of(args.entity) then return found end
for _, name in ipairs(args.names) do
  local participant = participant_of(participants, name)
  if participant then
    found[#found + 1] = named({ name = name, spent = participant.spent, counted = participant.counted, keys = participant.keys })
  end
end
return found
