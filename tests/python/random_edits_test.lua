--- A quick run of the conformance suite's random edits. Here the judge is irhost's own check, which
--- fails if the output does not read back as the edited tree.

local t = require "harness"

local SAMPLE = [[
"""Doc."""
from a import (b,  # one
               c)
@d
async def f(x: int = 1, /, *y, z, **k) -> None:  # header
    if x: g(x); return  # line
    elif not x and \
            y < z <= 3:
        # lead
        with h(i for i in y) as (p, q), r:
            s = f"{p!r:>{q}} {k['a']=}" 'text'
        # tail
    else: pass
    try: t = {1: 2, **k}[x:, ...]
    except (A, B) as e: raise C from e
    match x, y:
        case [1 | 2, *rest] | D(u=v) if v: yield lambda a, b=2: -a ** b
class E(F, m=G): w = '''two
  lines'''
]]

t.case("random edits read back", function()
  local files = {}
  for index = 1, 200 do
    -- The length of a file is part of its seed.
    files[("in/%d.py"):format(index)] = SAMPLE .. ("\n"):rep(index)
  end
  local report = t.output(
    [[irhost -e "package.path = '$ROOT/tests/?.lua'" --script "$ROOT"/tests/conformance/python/random_edits.lua \
      --arg seed=1 --arg edits=15 -o out in]],
    files
  )
  t.equal(select(2, report:gsub("%.py\t[1-9]", "")), 200)
end)
