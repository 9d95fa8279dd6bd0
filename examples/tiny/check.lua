--- Reports names that are not declared or are declared twice, and calls that do not fit.
local ir = require "irhost"

local LARGEST = 1 << 53

local function check(root)
  local functions, scope = {}, {}
  for _, each in ipairs(root.functions) do
    if functions[each.name] then
      each:error(("there are two functions called %s"):format(each.name))
    end
    functions[each.name] = each
  end
  if not functions.main or #functions.main.parameters > 0 then
    root:error "a program needs a function main()"
  end

  local function declare(node)
    if scope[node.name] then
      node:error(("%s is already declared"):format(node.name))
    end
    scope[node.name] = true
  end

  local function use(node)
    if not scope[node.name] then
      node:error(("%s is not declared"):format(node.name))
    end
  end

  local nested = {
    enter = function()
      scope = setmetatable({}, { __index = scope })
    end,
    leave = function()
      scope = getmetatable(scope).__index
    end,
  }

  root:walk {
    Function = nested,
    Block = nested,
    Parameter = declare,
    Let = declare,
    Name = use,
    Assign = use,
    Number = function(node)
      if tonumber(node.digits) >= LARGEST then
        node:error "this number has more than 53 bits"
      end
    end,
    Call = function(node)
      local callee = functions[node.name]
      if not callee then
        node:error(("there is no function %s"):format(node.name))
      elseif #callee.parameters ~= #node.arguments then
        node:error(("%s takes %d arguments"):format(node.name, #callee.parameters))
      end
    end,
  }
end

return ir.pass { name = "check", readonly = true, run = check }
