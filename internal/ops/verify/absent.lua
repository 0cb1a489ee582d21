-- Returns {names}: those of the participants args.names that args.entity lacks.
-- From the prelude: usable, participants_key.

if not usable then return false end
local absent = {}
for i, stored in ipairs(redis.call('HMGET', participants_key(args.entity), unpack(args.names))) do
  if not stored then absent[#absent + 1] = args.names[i] end
end
return named({ names = absent })
