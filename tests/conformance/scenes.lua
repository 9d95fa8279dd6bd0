--- Run on each file of scenes.py, in any language: a map-set, analyses, a warning and a report.

local ir = require "irhost"

local ANALYSED = { javascript = true, typescript = true, python = true }

local outline = ir.mapset { Node = "{type|upper}" }

return ir.pass {
  run = function(root, file)
    local names = {}
    for node in root:find "Node" do
      local binding = ANALYSED[file.language] and node:cfg() and node:binding()
      names[#names + 1] = binding and binding.name or outline:render(node)
    end
    root:note "seen"
    file:collect { path = file.path, names = names }
  end,
  report = function(values)
    for _, value in ipairs(values) do
      print(value.path, table.concat(value.names, " "))
    end
  end,
}
