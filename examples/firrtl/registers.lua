--- Lists the registers twice: by recursion in pre-order, and in post-order.

local names = {}

---@param statement ir.Node
---@return ir.Node
local function pre(statement)
  if statement:is "DefRegister" then
    names[#names + 1] = statement.name
    return statement
  end
  return statement:map("Statement", pre)
end

---@param statement ir.Node
---@return ir.Node
local function post(statement)
  statement = statement:map("Statement", post)
  if statement:is "DefRegister" then
    names[#names + 1] = statement.name
  end
  return statement
end

return function(circuit)
  for _, order in ipairs { pre, post } do
    names = {}
    circuit:foreach("DefModule", function(module)
      module:map("Statement", order)
    end)
    print(table.concat(names, " "))
  end
end
