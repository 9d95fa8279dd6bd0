--- Removes `debugger` statements and calls of `console.log` and its like. `console.warn` and
--- `console.error` stay, and so does a `console` that is not the global one. An argument that calls
--- or assigns is still evaluated.

local ir = require "irhost"
local set_of = require "irhost.set_of"

local js = ir.language "javascript"

local METHODS =
  set_of "log debug info trace dir table count time timeLog timeEnd group groupCollapsed groupEnd"
local ACTS =
  set_of [[CallExpression NewExpression AssignmentExpression UpdateExpression AwaitExpression
  YieldExpression TaggedTemplateExpression ImportExpression]]

---@param argument ir.Node
---@return boolean
local function acts(argument)
  local found = false
  argument:walk {
    Node = {
      enter = function(node)
        found = found or ACTS[node.type] or node.operator == "delete"
        return found and ir.stop or node:is "Function" and ir.skip
      end,
    },
  }
  return found
end

---@param call ir.Node
---@return boolean
local function is_debugging(call)
  local callee = call.callee
  local object = callee:is "MemberExpression" and not callee.computed and callee.object
  local is_link = call:field() == "object" or call:field() == "callee"
  return object
    and object.name == "console"
    and METHODS[callee.property.name]
    and not is_link
    and not object:binding()
end

---@param call ir.Node
local function strip(call)
  local kept = {}
  for _, argument in ipairs(call.arguments) do
    kept[#kept + 1] = acts(argument)
        and (argument:is "SpreadElement" and js.expr("[$A]", { A = argument }) or argument)
      or nil
  end
  local whole = call.parent:is "ChainExpression" and call.parent or call
  local value = kept[2] and js.SequenceExpression { expressions = kept } or kept[1]
  if not whole.parent:is "ExpressionStatement" then
    whole:replace(js.expr("void $A", { A = value or js.Literal { value = 0 } }))
  elseif value then
    whole:replace(value)
  else
    whole.parent:remove()
  end
end

return ir.pass {
  description = "removes debugger statements and console.log calls",
  language = "javascript",
  rules = { { "debugger;", "" } },
  run = function(root)
    local calls = {}
    root:walk {
      CallExpression = function(node)
        calls[#calls + 1] = is_debugging(node) and node or nil
      end,
    }
    for _, call in ipairs(calls) do
      strip(call)
    end
  end,
  tests = {
    {
      "debugger;\nif (a) console.log(a.b);\nconsole.error(e);\n",
      "if (a) {}\nconsole.error(e);\n",
    },
    { "console.log(i++, j);\nx = y && console?.debug(1);\n", "i++;\nx = y && void 0;\n" },
    { "function f(console) { console.log(1); }\n", "function f(console) { console.log(1); }\n" },
  },
}
