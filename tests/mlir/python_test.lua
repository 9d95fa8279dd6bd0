local t = require "harness"

t.bundled("python.to-mlir", "py")
t.bundled("mlir.lower-basicpy", "mlir")

local LOWER = "irhost --pass python.to-mlir --pass mlir.lower-basicpy in.py"

local function run(source)
  return t.shell(LOWER .. " --emit c | cc -xc - -lm\n./a.out", { ["in.py"] = source })
end

t.case("Python's arithmetic", function()
  local result = run [[
import math
BIG = 2 ** 53 + 1
def twice(x):
    return x + x
def main():
    nan = float("nan")
    assert -7 // 2 == -4 and -7 % 3 == 2 and 7 % -3.0 == -2.0 and 2 ** -1 == 0.5
    assert nan != nan and not nan < 1 and min(nan, 1.0) != 1.0 and BIG != float(BIG)
    assert BIG * 3 / 3 == 9007199254740992.0 and True + True == 2 and "a" != "b"
    for i in range(2 ** 62, 2 ** 62 - 1 + 2 ** 62, 2 ** 62):
        last = i
    return twice(1.25) + twice(last // 2 ** 62) + math.gcd(12, 18)
]]
  t.equal(result.err .. result.out, "10.5\n")
end)

t.case("variables are found across branches and loops that leave them alone", function()
  local result = run [[
def f(n: int):
    kept = n
    moved = 0
    for i in range(n):
        if i == 1:
            n += 1
        if i == 2:
            kept += moved
        for j in range(2):
            if j:
                continue
        moved += 10
    if n > 3:
        late = 1
    if n > 9:
        n = 0
    return kept + moved + late
def main():
    assert f(4) == 65
    return f(1)
]]
  t.contains(result.err, "UnboundLocalError: 'late'")
  t.equal(result.err:find "AssertionError", nil)
end)

t.case("a function that gives None is settled before its callers", function()
  local source = "def check(x: int):\n    assert x\ndef main():\n    return check(3) is None\n"
  t.equal(run(source).out, "1\n")
end)

t.case("a constant is worked out once on a path", function()
  local lines = { "C0 = 1" }
  for i = 1, 40 do
    lines[i + 1] = ("C%d = C%d + 1 if C%d < 30 else 30"):format(i, i - 1, i - 1)
  end
  t.equal(run(table.concat(lines, "\n") .. "\ndef main():\n    return C40\n").out, "30\n")
end)

t.case("the library, and not the compiler, works out expm1", function()
  local files = { ["in.py"] = "import math\ndef main():\n    return math.expm1(1.0)\n" }
  t.contains(t.output(LOWER .. " --emit c", files), "= expm1(irhost_opaque(")
end)

t.case("all of math may be imported", function()
  t.equal(
    run("from math import *\ne = 2\ndef main():\n    return pow(e, abs(-3)) / 16\n").out,
    "0.5\n"
  )
end)

t.case("the example's kernels", function()
  local main =
    "def main():\n    return collatz(27) * 1000 + count_primes(100) + weekday(2000, 2, 29) * 100\n"
  t.equal(run(t.read(t.root .. "/examples/kernels.py") .. main).out, "111125\n")
end)

for body, message in pairs {
  ["return 2 ** 62 * 2"] = "in.py:2:12: OverflowError",
  ["return 1 // (1 - 1)"] = "in.py:2:12: ZeroDivisionError",
  ["x = 0\n    return 3 ** (x + 40)"] = "in.py:3:12: OverflowError",
  ["for i in range(0):\n        x = i\n    return x"] = "in.py:4:12: UnboundLocalError",
  ["if 1 > 2:\n        return 1"] = "returns None, where an int is needed",
} do
  t.case("traps: " .. message, function()
    local result = run("def main():\n    " .. body .. "\n")
    t.equal(result.out, "")
    t.contains(result.err, message)
  end)
end

local BY_PATH = "def f(c: bool):\n    x = 1\n    if c:\n        x = 2.0\n    return x\n"

for source, message in pairs {
  [BY_PATH] = "in.py:4:9: error: 'x' is a float here, but an int at in.py:2:5",
  ["def f(x: int):\n    return [x]\n"] = "in.py:2:12: error: List is outside",
  ["def f(x: float):\n    return x << 1\n"] = "in.py:2:12: error: the operator LShift cannot be lowered for a float and an int",
  ["def f(x):\n    return x\n"] = "nothing calls f(), so its parameters need annotations",
  ["N = 1\nN += 1\ndef f():\n    return N\n"] = "in.py:4:12: error: 'N' is not a constant",
  ["pi = 3\nfrom math import *\ndef f():\n    return pi\n"] = "'pi' might be replaced by `from math import *`",
  ["if N:\n    from m import *\ndef f():\n    return abs(1)\n"] = "'abs' might come from `from m import *`",
  ["N = abs(2)\ndef abs(x: int):\n    return N\n"] = "in.py:1:5: error: 'abs' is used before the module sets it",
  ["def g():\n    return abs(-2)\nN = g()\ndef abs(x: int):\n    return N\n"] = "'g' is called before the module replaces 'abs'",
  ["import math\nm = math\nm.pi = 3\ndef f():\n    return math.pi\n"] = "in.py:5:12: error: 'math' is not constant",
  ["N = N + 1\ndef f():\n    return N\n"] = "'N' is used before the module sets it",
  ["from math import log\nfrom m import *\ndef f():\n    return log(2)\n"] = "'log' might be replaced",
  ["N = 1\ndef f(a: int = (N := 7)):\n    return N\n"] = "in.py:3:12: error: 'N' is not a constant",
  ["import math\nmath.pi = 3\ndef f():\n    return math.pi\n"] = "assigns to an attribute",
  ["def f() -> int:\n    return True\ndef g():\n    return f() is True\n"] = "cannot be told from one",
  ["def f() -> int:\n    return 0.5\n"] = "declared to return an int, but returns a float",
  ["def f():\n    return 9223372036854775808\n"] = "does not fit in 64 bits",
  ["import math\ndef sin(x: float):\n    return math.sin(x)\n"] = "would take the place of C's sin()",
} do
  t.case("refused: " .. message, function()
    t.contains(t.shell(LOWER, { ["in.py"] = source }).err, message)
  end)
end

t.case("MLIR that is read back still names the Python", function()
  local commands =
    "irhost --pass python.to-mlir in.py > in.mlir\nirhost --pass mlir.lower-basicpy in.mlir"
  t.contains(
    t.shell(commands, { ["in.py"] = BY_PATH }).err,
    "in.py:4:9: 'x' is a float here, but an int at in.py:2:5"
  )
end)

t.case("one function and its callees; columns count bytes", function()
  local source =
    "def g(x):\n    'é'; return x\ndef f():\n    return g(1)\ndef other():\n    yield\n"
  local text = t.transform("py", source, "--pass", "python.to-mlir", "--arg", "function=f")
  t.contains(text, "@f(", "@g(", 'loc("in.py":2:17)')
end)

t.case("from a running program", function()
  local out =
    t.output('PYTHONDONTWRITEBYTECODE=1 PYTHONPATH="$ROOT/bindings/python" python3 live.py', {
      ["other.py"] = "from math import sqrt as root\nSCALE = 2\ndef helper(x, by=SCALE):\n    return root(x) * by\n",
      ["live.py"] = [[
import irhost
from other import helper
SCALE = 1
def make(offset):
    def f(x: float):
        return helper(x) * SCALE + offset
    return f
def bad():
    return irhost
SCALE = 77
print(irhost.import_global_function(make(float("-inf")), lower=True))
try:
    irhost.import_global_function(bad)
except irhost.ImportFailure as failure:
    print(failure)
]],
    })
  t.contains(
    out,
    "constant 77 : i64",
    "constant 2 : i64",
    "math.sqrt",
    'live.py":6:15)',
    'other.py":4:11)',
    "live.py:9:12: error:"
  )
end)
