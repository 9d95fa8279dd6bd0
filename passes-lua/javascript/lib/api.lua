--- What JavaScript adds to the API: see docs/javascript.md. Each part loads when it is first used.

---@param module string
---@param name string
---@return function
local function lazily(module, name)
  return function(...)
    return require("javascript.lib." .. module)[name](...)
  end
end

return {
  functions = {
    add_import = lazily("imports", "add"),
  },
  members = {
    -- A field of TypeScript's declarations, which a pass for both languages may ask of any node.
    declare = { get = function() end },
    has_effects = lazily("effects", "has_effects"),
    may_throw = lazily("effects", "may_throw"),
    primitive_type = lazily("values", "primitive_type"),
  },
  hooks = { outside_readers = lazily("outside", "readers") },
}
