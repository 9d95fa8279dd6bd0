local t = require "harness"

t.bundled("python.percent-to-fstring", "py")
t.bundled("python.check-unused-imports", "py")

t.case("a package's imports are its exports", function()
  local run = t.shell(
    "irhost --pass python.check-unused-imports __init__.py",
    { ["__init__.py"] = "import a\n" }
  )
  t.equal(run.err, "")
end)

local function adds(name, input, arguments, expected, expression)
  t.case("add_import " .. name, function()
    local code = ([[return function(root)
      local place = root:find "Pass"() or root
      local py = ir.language "python"
      assert(py.add_import(place, %s) == %q and py.add_import(place, %s) == %q)
    end]]):format(arguments, expression, arguments, expression)
    t.equal(t.transform("py", input, "-e", code), expected)
  end)
end

adds("to an empty file", "", '"os"', "import os\n", "os")
adds(
  "under the header",
  "#!/bin/python\n# (c)\n\n# f\nf()\n",
  '"os"',
  "#!/bin/python\n# (c)\n\nimport os\n\n# f\nf()\n",
  "os"
)
adds(
  "under the docstring",
  '"""Doc."""\n\nf()\n',
  '"os.path"',
  '"""Doc."""\n\nimport os.path\n\nf()\n',
  "os.path"
)
adds(
  "after the first imports",
  "import a  # why\n\nf()\nimport b\n",
  '"os"',
  "import a  # why\nimport os\n\nf()\nimport b\n",
  "os"
)
adds(
  "to a statement of that module",
  "from a import (\n    b,\n)\n",
  '"a", "c"',
  "from a import (\n    b,\n    c,\n)\n",
  "c"
)
adds("beside a star", "from a import *\n", '"a", "c"', "from a import *\nfrom a import c\n", "c")
adds(
  "of the future, first",
  "import a\n",
  '"__future__", "annotations"',
  "from __future__ import annotations\nimport a\n",
  "annotations"
)
adds("from a relative module", "f()\n", '"..", "a"', "from .. import a\nf()\n", "a")
adds("that is there", "import numpy as np\n", '"numpy"', "import numpy as np\n", "np")
adds(
  "that a function makes too, but may not have yet",
  "def f(a):\n    if a: import os\n    pass\n",
  '"os"',
  "import os as os_1\ndef f(a):\n    if a: import os\n    pass\n",
  "os_1"
)
adds("of a sibling", "import a.b\n", '"a.c"', "import a.b\nimport a.c\n", "a.c")
adds(
  "whose name is taken",
  "import os\ndef f(os): pass\n",
  '"os"',
  "import os\nimport os as os_1\ndef f(os): pass\n",
  "os_1"
)

adds(
  "that would hide a builtin",
  "pow(2, 3)\n",
  '"math", "pow"',
  "from math import pow as pow_1\npow(2, 3)\n",
  "pow_1"
)
adds("over an unused builtin", "", '"math", "pow"', "from math import pow\n", "pow")
adds("that is missing", "sqrt(2)\n", '"math", "sqrt"', "from math import sqrt\nsqrt(2)\n", "sqrt")
adds(
  "that would hide a star's name",
  "from a import *\nsqrt(2)\n",
  '"math", "sqrt"',
  "from a import *\nfrom math import sqrt as sqrt_1\nsqrt(2)\n",
  "sqrt_1"
)

t.case("the example", function()
  t.equal(
    t.output 'irhost --script "$ROOT"/examples/python/use_pathlib.lua "$ROOT"/examples/python/backup.py',
    t.read(t.root .. "/examples/python/backup.expected.py")
  )
end)
