--- `ir.fixpoint { pass, ... }`: passes that are repeated until none of them changes anything.

local native = require "irhost.native"
local passes = require "irhost.pass"

local M = {}

local MOST_ROUNDS = 100

--- Its items are passes, or names of bundled ones. It may also have a pass's keys, but not those
--- that do work.
---@param spec table
---@return ir.Pass
function M.new(spec)
  local members, own = {}, {}
  for key, value in pairs(spec) do
    if math.type(key) then
      value = type(value) == "string" and require("irhost.bundled").load("pass", value) or value
      value = passes.is_pass(value) and value
        or passes.new { [type(value) == "function" and "run" or "visit"] = value }
      if value.whole_program or value.report then
        native.fail "a pass in a fixpoint cannot have `whole_program` or `report`"
      end
      value.name = value.name or ("pass " .. key)
      members[#members + 1] = value
    elseif key == "rules" or key == "visit" or key == "run" or key == "whole_program" then
      native.fail(("a fixpoint has no '%s'; put that in a pass inside it"):format(key))
    else
      own[key] = value
    end
  end

  function own.run(_, file)
    local changing = {}
    local edits = select(2, native.begin_pass(own.readonly))
    local settled = 0 -- passes in a row that changed nothing
    for _ = 1, MOST_ROUNDS do
      changing = {}
      for _, member in ipairs(members) do
        local root = file.root
        local right, now = passes.run(member, file)
        local changed = now ~= edits or file.root ~= root
        edits, settled = now, changed and 0 or settled + 1
        changing[#changing + 1] = changed and member.name or nil
        if not right or settled == #members then
          return
        end
      end
    end
    if #members > 0 then
      native.fail(
        ("after %d rounds, this still changes the file: %s"):format(
          MOST_ROUNDS,
          table.concat(changing, ", ")
        )
      )
    end
  end

  local pass = passes.new(own)
  pass.members = members
  return pass
end

return M
