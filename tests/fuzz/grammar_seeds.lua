--- Runs before a test of grammars, and saves each grammar that it loads with each text that it
--- parses: irhost --script grammar_seeds.lua --script TEST --arg root=CHECKOUT --arg seeds=PREFIX

local ir = require "irhost"

package.path = ir.args.root .. "/tests/?.lua"
local inputs = require "fuzz.grammars"

local count = 0

local function save(spec, text)
  local is_spec, input = pcall(inputs.write, spec, text:sub(1, 200))
  if is_spec then
    count = count + 1
    local file <close> = assert(io.open(("%s-%d"):format(ir.args.seeds, count), "wb"))
    file:write(input)
  end
end

local grammar, parsers = ir.grammar, {}

function ir.grammar(spec)
  save(spec, "")
  local language = grammar(spec)
  parsers[language] = parsers[language] or language.parse
  function language.parse(text, ...)
    save(spec, text)
    return parsers[language](text, ...)
  end
  return language
end
