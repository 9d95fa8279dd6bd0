local t = require "harness"

for _, name in ipairs { "cse", "dce", "canonicalize", "licm", "verify" } do
  t.bundled("mlir." .. name, "mlir")
end
