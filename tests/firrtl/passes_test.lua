local t = require "harness"

for name in
  ([[list-registers count-operations split-expressions inline-literals fold-constants
  remove-dead-code prefix-modules write-annotations cover-statements cover-ports]]):gmatch "%S+"
do
  t.bundled("firrtl." .. name, "fir")
end
