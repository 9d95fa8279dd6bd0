--- A grammar and a text in its language, as one input that survives mutation:
---
---     Word = [a-z]+          a token
---     Space ~ \s+            one that is ignored
---     Sum : value:@Word      a rule
---     left > Binary + -      a level of the last rule's operators
---     %%
---     a + b
---
--- An input with no `%%` is a text in the language of examples/tiny.

local ir = require "irhost"

local M = {}

local FIXITIES = { "left", "right", "none", "prefix", "postfix" }

function M.write(spec, text)
  local lines = {}
  for _, token in ipairs(spec.tokens or {}) do
    lines[#lines + 1] = ("%s %s %s"):format(token[1], token.ignore and "~" or "=", token[2])
  end
  for _, rule in ipairs(spec.rules or {}) do
    lines[#lines + 1] = ("%s : %s"):format(rule[1], tostring(rule[2]):gsub("\n", " "))
    for _, level in ipairs(rule.operators or {}) do
      for _, fixity in ipairs(FIXITIES) do
        lines[#lines + 1] = level[fixity]
          and ("%s > %s %s"):format(fixity, level[fixity], table.concat(level, " "))
      end
    end
  end
  return table.concat(lines, "\n") .. "\n%%\n" .. text
end

local function spec_of(definition)
  local spec = { name = "fuzzed", tokens = {}, rules = {} }
  for name, sign, text in definition:gmatch "(%S+) ([=~:>]) ([^\n]*)" do
    local last = spec.rules[#spec.rules]
    if sign == ":" then
      table.insert(spec.rules, { name, text })
    elseif sign ~= ">" then
      table.insert(spec.tokens, { name, text, ignore = sign == "~" })
    elseif last then
      local level = {}
      for word in text:gmatch "%S+" do
        level[level[name] and #level + 1 or name] = word
      end
      last.operators = last.operators or {}
      table.insert(last.operators, level)
    end
  end
  return spec
end

local tiny

--- A language's handle, a text, and whether the printer may refuse it: a grammar can rest on
--- spacing or on tokens that its trees do not hold. Nothing, for a grammar that is refused.
function M.read(input, root)
  local definition, text = input:match "^(.-)\n%%%%\n(.*)$"
  if not definition then
    tiny = tiny or dofile(root .. "/examples/tiny/grammar.lua")
    return tiny.handle, input, false
  end
  local loaded, result = pcall(ir.grammar, spec_of(definition))
  if loaded then
    return result.handle, text, true
  end
  -- A refusal names the script's line. An error that names one of the library is a fault.
  assert(result:find "^[^:]*grammars%.lua:%d+: ", result)
end

return M
