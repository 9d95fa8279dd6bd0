--- The functions of `ir.language "firrtl"`, and the members that it adds to its nodes.

local core = require("irhost.native").firrtl

local functions = {
  --- The Type of an expression, a declaration or a type, with aliases and `const` looked through.
  --- It is the declaration's own node if there is one, so clone it before you change it.
  ---@type fun(node: ir.Node): ir.Node
  type_of = core.type_of,
  --- The width of that type (nil if it is unknown or an aggregate) and its name. It builds no node.
  ---@type fun(node: ir.Node): integer?, string
  width_of = core.width_of,
  --- Whether that type is known to have no flipped field.
  ---@type fun(node: ir.Node): boolean
  is_passive = core.is_passive,
  ---@type fun(expression: ir.Node): "source"|"sink"|"duplex"|nil
  flow_of = core.flow_of,
  --- A new literal with the value and type of a DoPrim of literals; nil for anything else.
  ---@type fun(expression: ir.Node): ir.Node?
  evaluate = core.evaluate,
  --- What declares the `a` of `a`, `a.b` or `a[i]`; nil if nothing does, or several things do.
  ---@type fun(reference: ir.Node): ir.Node?
  declaration_of = core.declaration_of,
  --- Appends the declaration of each Reference under a node to a list, and returns that.
  ---@type fun(node: ir.Node, list?: ir.Node[]): ir.Node[]
  declarations_used = core.declarations_used,
  --- The text of an annotation file for the circuit as it was read, with the names that
  --- `binding:rename` has given since.
  ---@type fun(circuit: ir.Node, json: string): string
  retarget = core.retarget,
}

--- The set of declarations that are named by the circuit's annotations, by its paths, or by the text
--- of an annotation file.
---@param circuit ir.Node
---@param json? string
---@return table<ir.Node, true>
function functions.annotated(circuit, json)
  local set = {}
  for _, declaration in ipairs(core.targeted(circuit, json or "")) do
    set[declaration] = true
  end
  return set
end

--- Whether an expression may be dropped or repeated: an intrinsic may do more than give a value.
---@param expression ir.Node
---@return boolean
function functions.is_pure(expression)
  return expression:is "Reference" or expression:find "IntrinsicExpr"() == nil
end

---@param circuit ir.Node
---@return firrtl.InstanceGraph
function functions.instance_graph(circuit)
  return require("firrtl.lib.instances").graph(circuit)
end

--- A memory's `readers`, `writers` or `readwriters`.
local port_names = {
  ---@param memory ir.Node
  ---@param member string
  ---@return string[]?
  get = function(memory, member)
    if not memory:is "DefMemory" then
      return nil
    end
    local names = {}
    for _, port in ipairs(memory.ports) do
      names[#names + 1] = port.kind .. "s" == member and port.name or nil
    end
    return names
  end,
}

local members = {
  --- An expression has a `tpe`, as in Scala FIRRTL; here it is worked out when it is read.
  tpe = {
    ---@param node ir.Node
    ---@return ir.Node?
    get = function(node)
      return node:is "Expression" and core.type_of(node) or nil
    end,
  },
  readers = port_names,
  writers = port_names,
  readwriters = port_names,
}

return { functions = functions, members = members }
