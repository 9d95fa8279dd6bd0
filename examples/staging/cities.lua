--- Two queries, compiled to C.
--- irhost --script cities.lua --arg file=cities.csv

local ir = require "irhost"
local query = require "query"

local file <close> = assert(io.open(ir.args.file, "rb"))
local text = file:read "a"

local cities = query.scan { "name", "region", "people" }
local large = query.where(cities, "people", "gt", 1000)
query.compile(query.where(large, "region", "eq", "north"), { "name", "people" }, "c")(text)
query.compile(query.total(large, "people"), { "count", "sum" }, "c")(text)
