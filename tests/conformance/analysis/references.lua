--- Lists each use of a name as `line:column` and where its variable is first declared, or `-`.

local function place(node)
  local at = node:location()
  return at.line .. ":" .. at.column
end

return require("irhost").pass {
  readonly = true,
  run = function(root, file)
    local row, first = { file.path, root.sourceType }, {}
    for node in root:find "Identifier" do
      local reads, writes = node:access()
      local binding = node:binding()
      if binding and not first[binding] then
        first[binding] = place(binding.declarations[1])
      end
      row[#row + 1] = (reads or writes) and place(node) .. "=" .. (first[binding] or "-") or nil
    end
    print(table.concat(row, " "))
  end,
}
