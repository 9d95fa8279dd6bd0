local t = require "harness"

t.bundled("javascript.hello-world", "js")
