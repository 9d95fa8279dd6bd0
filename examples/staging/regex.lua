--- A backtracking matcher for regular expressions with `^`, `$`, `.`, `[a-z]`, `*`, `+` and `?`.
--- It is an interpreter of patterns; but the pattern is known while staging, so only the tests on the
--- text are left in the program.

local stage = require "irhost.stage"

local M = {}

--- The items of a pattern. Each has `ranges` of bytes and a `count`, or else is `$`.
function M.parse(pattern)
  local items, at = { is_anchored = pattern:find "^%^" ~= nil }, pattern:find "^%^" and 2 or 1
  while at <= #pattern do
    local atom = pattern:match("^%[[^%]]+%]", at) or pattern:match("^\\?.", at)
    local item = { ranges = {}, count = pattern:match("^[*+?]?", at + #atom) }
    local members = atom:match "^%[(.+)%]$" or atom == "." and "\0-\255" or atom:sub(-1)
    while members ~= "" do
      local range = members:match "^.%-." or members:sub(1, 1)
      table.insert(item.ranges, { range:byte(), range:byte(-1) })
      members = members:sub(#range + 1)
    end
    item.is_end = atom == "$" and at == #pattern
    items[#items + 1], at = item, at + #atom + #item.count
  end
  return items
end

--- Whether the byte at `at` is one that the item takes.
local function accepts(item, text, at)
  return stage.And(text:has(at), function()
    local byte, found = text:byte(at), stage.lift(false)
    for _, range in ipairs(item.ranges) do
      found = found
        | (range[1] == range[2] and byte:eq(range[1]) or byte:ge(range[1]) & byte:le(range[2]))
    end
    return found
  end)
end

--- Whether `try` holds at `from`, or at a later position that steps which `may_pass` allows lead to.
local function scan(from, may_pass, try)
  local at, found = stage.var(from), stage.var(false)
  stage.While(function()
    found:set(try(at:get()))
    return stage.And(~found:get(), function()
      return may_pass(at:get())
    end)
  end, function()
    at:set(at:get() + 1)
  end)
  return found:get()
end

local function match_here(items, index, text, at)
  local item = items[index]
  if not item then
    return stage.lift(true)
  elseif item.is_end then
    return ~text:has(at)
  end
  local function rest(position)
    return match_here(items, index + 1, text, position)
  end
  local function step(position)
    return accepts(item, text, position)
  end
  if item.count == "*" then
    return scan(at, step, rest)
  elseif item.count == "?" then
    return scan(at, function(position)
      return position:eq(at) & step(position)
    end, rest)
  end
  return stage.And(step(at), function()
    return item.count == "+" and scan(at + 1, step, rest) or rest(at + 1)
  end)
end

--- Whether the staged `text` holds a match.
function M.matches(pattern, text)
  local items = M.parse(pattern)
  local function here(at)
    return match_here(items, 1, text, at)
  end
  return items.is_anchored and here(stage.lift(1))
    or scan(1, function(at)
      return text:has(at)
    end, here)
end

--- A Lua function of a string.
function M.compile(pattern, target)
  local matcher = stage.func("matches", { "string" }, function(text)
    return M.matches(pattern, text)
  end)
  return stage.compile(matcher, target)
end

return M
