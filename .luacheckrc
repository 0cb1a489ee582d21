-- Redis runs Lua 5.1. A script is several files joined together, so the top-level locals of
-- the earlier files are in scope in the later ones.

std = 'lua51'
max_line_length = 140
read_globals = { 'redis', 'cjson', 'KEYS', 'ARGV' }

-- Lets the files that match each pattern use what `path` declares.
local function shares(path, ...)
  local names = {}
  for line in io.lines(path) do
    local declared = line:match('^local function ([%w_]+)') or line:match('^local ([%w_, ]+)')
    for name in (declared or ''):gmatch('[%w_]+') do names[#names + 1] = name end
  end
  for _, pattern in ipairs({ ... }) do
    local known = files[pattern].read_globals or {}
    for _, name in ipairs(names) do known[#known + 1] = name end
    files[pattern].read_globals = known
  end
  files[path].ignore = {}
  for _, name in ipairs(names) do
    table.insert(files[path].ignore, '[24][1-4]1/^' .. name .. '$') -- unused here, or seen as declared twice
  end
end

shares('internal/ledger/journal/prelude.lua', 'internal')
shares('internal/ledger/journal/participants.lua', 'internal/feature/*/rules.lua', 'internal/ledger/journal/batch.lua',
  'internal/ledger/journal/release.lua', 'internal/ops/verify')
shares('internal/feature/article/ranking_keys.lua', 'internal/feature/article')

files['internal/feature/*/rules.lua'].globals = { 'rules' }
