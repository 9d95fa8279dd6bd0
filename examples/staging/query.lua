--- A query compiler for CSV with a header line and no quoted fields. Each operator hands records to the
--- next, as an interpreter would; but records are Lua tables of staged strings, so the program is one
--- loop, with no records or operators in it.

local stage = require "irhost.stage"

local M = {}

local COMMA, NEWLINE, RETURN, MINUS, ZERO = (",\n\r-0"):byte(1, 5)

--- Moves `at` to the next byte that `is_part` does not take.
local function skip(text, at, is_part)
  stage.While(function()
    return stage.And(text:has(at:get()), function()
      return is_part(text:byte(at:get()))
    end)
  end, function()
    at:set(at:get() + 1)
  end)
end

--- Moves `at` past one such byte, and says whether there was one.
local function take(text, at, byte)
  local is_there = stage.And(text:has(at:get()), function()
    return text:byte(at:get()):eq(byte)
  end)
  stage.If(is_there, function()
    at:set(at:get() + 1)
  end)
  return is_there
end

local function next_line(text, at)
  skip(text, at, function(byte)
    return byte:ne(NEWLINE)
  end)
  at:set(at:get() + 1)
end

local function integer(field)
  local at, value = stage.var(1), stage.var(0)
  local is_negative = take(field, at, MINUS)
  stage.For(at:get(), #field, function(i)
    local digit = field:byte(i) - ZERO
    stage.assert(digit:ge(0) & digit:le(9), "a field is not an integer")
    value:set(value:get() * 10 + digit)
  end)
  return stage.If(is_negative, function()
    return -value:get()
  end, function()
    return value:get()
  end)
end

--- An operator is a function of the text, and of what to do with each record.
function M.scan(columns)
  return function(text, consume)
    local at = stage.var(1)
    next_line(text, at)
    stage.While(function()
      return text:has(at:get())
    end, function()
      local record = {}
      for _, column in ipairs(columns) do
        local start = at:get()
        skip(text, at, function(byte)
          return byte:ne(COMMA) & byte:ne(NEWLINE) & byte:ne(RETURN)
        end)
        record[column] = text:sub(start, at:get() - 1)
        take(text, at, COMMA)
      end
      next_line(text, at)
      consume(record)
    end)
  end
end

--- `comparison` is "eq", "lt" and so on. A column that is compared with a number is read as one.
function M.where(source, column, comparison, wanted)
  return function(text, consume)
    source(text, function(record)
      local field = type(wanted) == "number" and integer(record[column]) or record[column]
      stage.If(field[comparison](field, wanted), function()
        consume(record)
      end)
    end)
  end
end

--- Gives one record, of `count` and `sum`.
function M.total(source, column)
  return function(text, consume)
    local count, sum = stage.var(0), stage.var(0)
    source(text, function(record)
      count:set(count:get() + 1)
      sum:set(sum:get() + integer(record[column]))
    end)
    consume { count = count:get(), sum = sum:get() }
  end
end

--- A Lua function of the file's text, which prints some columns of each record.
function M.compile(source, columns, target)
  local query = stage.func("query", { "string" }, function(text)
    source(text, function(record)
      local fields = {}
      for index, column in ipairs(columns) do
        fields[index] = record[column]
      end
      stage.print(table.unpack(fields))
    end)
  end)
  return stage.compile(query, target)
end

return M
