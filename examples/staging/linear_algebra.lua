--- A DSL of vectors, which never change: `v * k` scales one, and `v:dot(w)` is a sum of products.

local stage = require "irhost.stage"

local methods = {}
local Vector = stage.type { name = "Vector", like = "f64[]", methods = methods }

local scale = stage.op {
  name = "algebra.scale",
  params = { Vector, "f64" },
  returns = Vector,
  effects = { read = 1, allocate = true },
  rewrite = function(v, k)
    return k.constant == 1.0 and v
  end,
  targets = { scala = "$1.map(x => x * $2)" },
  lower = function(v, k)
    local scaled = stage.array(#v, 0.0)
    stage.For(1, #v, function(i)
      scaled[i] = v[i] * k
    end)
    return stage.cast(scaled, Vector)
  end,
}

function methods.__mul(a, b)
  local is_first = stage.lift(a).type == Vector
  return scale(is_first and a or b, is_first and b or a)
end

function methods.dot(v, w)
  local sum = stage.var(0.0)
  stage.For(1, #v, function(i)
    sum:set(sum:get() + v[i] * w[i])
  end)
  return sum:get()
end

function methods.set()
  error("a Vector cannot be changed", 3)
end

return Vector
