--- Gives each local variable the shortest name that it can have; the most used get the first.
--- Top-level names stay, and so do those that `eval` or `with` could see. A renamed function or class
--- has its new name in `.name` too, as with any minifier.

local ir = require "irhost"
local names = require "javascript.lib.names"

local LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$"

local short_names = setmetatable({}, {
  __index = function(known, number)
    local index = (number - 1) % #LETTERS + 1
    known[number] = LETTERS:sub(index, index)
      .. (number > #LETTERS and known[(number - 1) // #LETTERS] or "")
    return known[number]
  end,
})

---@param scope ir.Scope
local function rename_all(scope)
  local bindings, uses, place = scope.bindings, {}, {}
  for index, binding in ipairs(bindings) do
    uses[binding], place[binding] = #binding.references, index
  end
  table.sort(bindings, function(a, b)
    return uses[a] > uses[b] or (uses[a] == uses[b] and place[a] < place[b])
  end)
  local first = 1
  for _, binding in ipairs(bindings) do
    local must_stay = binding.pinned
      or (binding.kind == "type-parameter" and not binding:can_rename(scope:fresh "Unused"))
    local number, length = first, must_stay and 0 or #binding.name
    while #short_names[number] < length and not binding:can_rename(short_names[number]) do
      number = number + 1
    end
    if #short_names[number] < length then
      binding:rename(short_names[number])
      first = number + 1
    end
  end
end

return ir.pass {
  description = "gives local variables short names",
  language = "javascript",
  phase = "optimise",
  after = { "javascript.optimize" },
  run = function(root)
    for _, scope in ipairs(names.scopes(root)) do
      if scope.parent then
        rename_all(scope)
      end
    end
  end,
  tests = {
    {
      "function top(one, two) { return { one, x: two + two + a }; }\n",
      "function top(c, b) { return { one: c, x: b + b + a }; }\n",
    },
    {
      "function top() { { let one; { function a() {} } } return a(); }\n",
      "function top() { { let b; { function a() {} } } return a(); }\n",
    },
    {
      "/** @jsx dom */\nfunction top(dom, one) { return <p id={one} />; }\n",
      "/** @jsx dom */\nfunction top(dom, a) { return <p id={a} />; }\n",
    },
    { "function top(one) { eval(s); }\n", "function top(one) { eval(s); }\n" },
  },
}
