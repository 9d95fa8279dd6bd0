--- Works out operations on literals, picks the side of a mux that a literal selects, and inlines the
--- nodes that become literals. Every expression keeps its type and width, so where a width is unknown
--- nothing is folded. A division by zero stays, and so does a node that an annotation names.

local annotations = require "firrtl.lib.annotations"
local ir = require "irhost"
local literals = require "firrtl.lib.literals"
local sample = require "firrtl.lib.sample"
local fir = ir.language "firrtl"

local evaluate, is_pure, width_of = fir.evaluate, fir.is_pure, fir.width_of
local INTEGERS = { UIntType = true, SIntType = true }

--- `kept`, with the type of the expression that it is to replace. The address of a memory port must
--- not become a name: see lib/literals.lua.
---@param whole ir.Node
---@param kept ir.Node
---@return ir.Node?
local function widened(whole, kept)
  local width, kind = width_of(whole)
  local own_width, own_kind = width_of(kept)
  if not width or not INTEGERS[kind] or own_kind ~= kind or whole.parent:is "CDefMPort" then
    return nil
  elseif own_width == width then
    return kept
  end
  local padded = fir.DoPrim { op = "pad", args = { kept }, consts = { width } }
  return evaluate(padded) or padded
end

---@param mux ir.Node
---@return ir.Node?
local function fold_mux(mux)
  local cond = mux.cond
  if not cond:is "UIntLiteral" then
    return nil
  end
  local kept, dropped = mux.tval, mux.fval
  if cond.value == 0 then
    kept, dropped = dropped, kept
  end
  return is_pure(dropped) and widened(mux, kept) or nil
end

--- What an operation gives when one argument is 0: zero, or the other.
local WITH_ZERO = { ["and"] = "zero", mul = "zero", ["or"] = "other", xor = "other" }

---@param operation ir.Node
---@return ir.Node?
local function fold_operation(operation)
  local value = evaluate(operation)
  local result = not value and WITH_ZERO[operation.op]
  if not result then
    return value
  end
  local args = operation.args
  local zero, other = args[1], args[2]
  if other:is "Literal" then
    zero, other = other, zero
  end
  if not zero:is "Literal" or zero.value ~= 0 then
    return nil
  elseif result == "other" then
    return widened(operation, other)
  end
  return is_pure(other) and widened(operation, zero) or nil
end

return ir.pass {
  description = "folds constants",
  language = "firrtl",
  run = function(circuit)
    circuit:walk {
      DoPrim = fold_operation,
      Mux = fold_mux,
      DefNode = literals.inliner(annotations.pinned(circuit)),
    }
  end,
  tests = {
    {
      sample "node n = sub(UInt<3>(1), UInt(2))\nconnect o, cat(n, n)",
      sample "connect o, UInt<8>(255)",
    },
    { sample "connect o, mux(UInt(0), a, c)", sample "connect o, pad(c, 8)" },
    { sample "connect o, or(and(UInt(0), c), a)", sample "connect o, a" },
    { sample "connect o, div(UInt(1), UInt(0))", sample "connect o, div(UInt(1), UInt(0))" },
    {
      sample "wire w : UInt\nconnect o, mux(UInt(1), c, w)",
      sample "wire w : UInt\nconnect o, mux(UInt(1), c, w)",
    },
    {
      sample("node n = not(UInt(0))\nconnect o, n", "n"),
      sample("node n = UInt<1>(1)\nconnect o, n", "n"),
    },
  },
}
