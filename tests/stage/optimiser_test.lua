--- What staging shares, drops and hoists, and what it must leave as it is.

local stage = require "irhost.stage"
local t = require "harness"

local function text_of(params, body)
  return stage.emit(stage.func("f", params, body), "mlir")
end

local function count(text, name)
  return select(2, text:gsub(name:gsub("%p", "%%%0"), ""))
end

local function is_before(text, first, second)
  return text:find(first, 1, true) < text:find(second, 1, true)
end

t.case("pure work is shared, and dropped when unused", function()
  local text = text_of({ "f64", "f64" }, function(x, y)
    local _ = x / y
    return x * y + y * x * 1.0
  end)
  t.equal(count(text, "arith.mulf"), 1)
  t.equal(count(text, "arith.divf"), 0)
end)

t.case("pure work leaves a loop, and a division stays behind its check", function()
  local text = text_of({ "i64", "i64" }, function(n, k)
    stage.For(1, n, function()
      stage.print(k * k, n // k)
    end)
  end)
  assert(is_before(text, "arith.muli", "scf.for"))
  assert(is_before(text, "scf.for", "cf.assert"))
  assert(is_before(text, "cf.assert", "arith.floordivsi"))
end)

t.case("a trap is kept though its result is not used", function()
  local f = stage.func("f", { "i64", "i64[]" }, function(n, a)
    local _, _ = 1 // n, a[n]
  end)
  for _, target in ipairs { "lua", "c" } do
    local run = stage.compile(f, target)
    t.fails(function()
      run(0, { 1 })
    end, "optimiser_test.lua:", "division by zero")
    t.fails(function()
      run(2, { 1 })
    end, "position out of range")
  end
end)

t.case("reads are shared until a write that may alias", function()
  local function loads(write)
    return count(
      text_of({ "i64[]", "i64[]" }, function(a, b)
        local first = a[1]
        write(b)
        return first + a[1]
      end),
      "memref.load"
    )
  end
  t.equal(loads(function() end), 1)
  t.equal(
    loads(function()
      stage.array(2, 0)[1] = 5
      stage.print "between"
    end),
    1
  )
  t.equal(
    loads(function(b)
      b[1] = 5
    end),
    2
  )
end)

t.case("stores forward to loads, and dead local memory goes", function()
  local text = text_of({ "i64" }, function(n)
    local v, a = stage.var(1), stage.array(4, 0)
    v:set(n)
    a[2] = v:get()
    return a[2]
  end)
  t.equal(count(text, "memref"), 0)
  t.equal(count(text, "scf.for"), 0)
end)

t.case("an array that stays in its block is freed there", function()
  local text = text_of({ "i64" }, function(n)
    stage.For(1, n, function(i)
      stage.print(stage.array(n, 7)[i])
    end)
  end)
  t.equal(count(text, "memref.dealloc"), 1)
end)

t.case("a declared operation is treated as its effects say", function()
  local function survivors(effects)
    local op = stage.op { name = "my.op", params = { "i64" }, returns = "i64", effects = effects }
    local touch = stage.op { name = "my.touch", effects = { write = "counter" } }
    return count(
      text_of({ "i64" }, function(n)
        local first, second = op(n), op(n)
        touch()
        op(n + 1)
        return first + second + op(n)
      end),
      '"my.op"'
    )
  end
  t.equal(survivors "pure", 1)
  t.equal(survivors { read = "other" }, 1)
  t.equal(survivors { read = "counter" }, 2)
  t.equal(survivors { trap = true }, 2)
  t.equal(survivors { allocate = true }, 3)
  t.equal(survivors(nil), 4)
  t.equal(survivors {}, 4)
end)

t.case("operations carry the line that made them", function()
  local line = debug.getinfo(1, "l").currentline + 2
  local text = text_of({ "f64" }, function(x)
    return x / 3.0
  end)
  t.contains(text:match "arith.divf[^\n]*", ('optimiser_test.lua":%d:'):format(line))
end)

t.case("C frees a new string that is only read, and no other", function()
  local function frees(body)
    return count(stage.emit(stage.func("f", { "string", "i64" }, body), "c"), "free(")
  end
  local function prints(text, n)
    stage.For(1, n, function(i)
      stage.print((text .. i):sub(2))
    end)
  end
  t.equal(frees(prints), 2)
  local function keeps(text)
    return (text .. text):sub(2)
  end
  t.equal(frees(keeps), 0)
end)

t.case("a main that gives a string is no C program", function()
  local main = stage.func("main", {}, function()
    return "a"
  end)
  t.equal(stage.compile(main, "c")(), "a")
end)
