-- Reads the heads of args.entities, and leaves out those that have none.
-- Returns, for each, {entity, row, terms, counts, closes, settled, complete}.
-- From the prelude: head_of. From participants.lua: participants_of.

local found = {}
for _, entity in ipairs(args.entities) do
  local head = head_of(entity)
  if head then
    head.entity, head.complete = entity, participants_of(entity).complete
    found[#found + 1] = named(head)
  end
end
return found
