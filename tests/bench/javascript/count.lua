local counts = {}

return require("irhost").pass {
  readonly = true,
  visit = {
    Node = function(node)
      local kind = node.type
      counts[kind] = (counts[kind] or 0) + 1
    end,
  },
  run = function()
    for kind, count in pairs(counts) do
      print(kind, count)
    end
  end,
}
