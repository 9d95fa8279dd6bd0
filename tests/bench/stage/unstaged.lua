--- The interpreters of examples/staging/regex.lua and query.lua, with Lua's own `if` and `while`.

local M = {}

local byte_at, sub = string.byte, string.sub
local COMMA, NEWLINE, RETURN, MINUS, ZERO = (",\n\r-0"):byte(1, 5)

local function accepts(item, text, at)
  local byte, ranges = byte_at(text, at), item.ranges
  for index = 1, byte and #ranges or 0 do
    if byte >= ranges[index][1] and byte <= ranges[index][2] then
      return true
    end
  end
  return false
end

local function match_here(items, index, text, at)
  local item = items[index]
  if not item then
    return true
  elseif item.is_end then
    return at > #text
  elseif item.count == "?" then
    return match_here(items, index + 1, text, at)
      or accepts(item, text, at) and match_here(items, index + 1, text, at + 1)
  elseif item.count ~= "*" then
    if not accepts(item, text, at) then
      return false
    elseif item.count == "" then
      return match_here(items, index + 1, text, at + 1)
    end
    at = at + 1
  end
  while not match_here(items, index + 1, text, at) do
    if not accepts(item, text, at) then
      return false
    end
    at = at + 1
  end
  return true
end

function M.matches(items, text)
  for at = 1, items.is_anchored and 1 or #text + 1 do
    if match_here(items, 1, text, at) then
      return true
    end
  end
  return false
end

local function next_line(text, at)
  while at <= #text and byte_at(text, at) ~= NEWLINE do
    at = at + 1
  end
  return at + 1
end

local function integer(field)
  local value, is_negative = 0, byte_at(field, 1) == MINUS
  for i = is_negative and 2 or 1, #field do
    local digit = byte_at(field, i) - ZERO
    assert(digit >= 0 and digit <= 9, "a field is not an integer")
    value = value * 10 + digit
  end
  return is_negative and -value or value
end

function M.scan(columns)
  return function(text, consume)
    local at = next_line(text, 1)
    while at <= #text do
      local record = {}
      for _, column in ipairs(columns) do
        local start, byte = at, byte_at(text, at)
        while byte and byte ~= COMMA and byte ~= NEWLINE and byte ~= RETURN do
          at = at + 1
          byte = byte_at(text, at)
        end
        record[column] = sub(text, start, at - 1)
        at = byte == COMMA and at + 1 or at
      end
      at = next_line(text, at)
      consume(record)
    end
  end
end

function M.where(source, column, comparison, wanted)
  return function(text, consume)
    source(text, function(record)
      local field = type(wanted) == "number" and integer(record[column]) or record[column]
      if comparison == "eq" and field == wanted or comparison == "gt" and field > wanted then
        consume(record)
      end
    end)
  end
end

function M.total(source, column)
  return function(text, consume)
    local count, sum = 0, 0
    source(text, function(record)
      count, sum = count + 1, sum + integer(record[column])
    end)
    consume { count = count, sum = sum }
  end
end

return M
