--- Three back ends. C is written out; JavaScript and Lua override only what differs.
--- Names get a prefix, so that none can be a keyword of the target.
local ir = require "irhost"

local function say(format, filter)
  return function(node)
    return format:format(ir.filter(filter, node.quoted:sub(2, -2)))
  end
end

local function digits(node)
  return node.digits:match "^0*(.+)" -- a leading 0 would make it octal
end

local c = ir.mapset({
  Program = [[
#include <stdio.h>

{prototypes}

{functions:

}

int main(void) {
  f_main();
}]],
  Function = "static long long f_{name}({parameters:, }) {\n  {body}\n  return 0;\n}",
  Parameter = "long long v_{name}",
  Block = "{body}",
  Let = "long long v_{name} = {value};",
  Assign = "v_{name} = {value};",
  If = "if ({test}) {\n  {yes}\n}{if no is If} else {no}{elseif no} else {\n  {no}\n}{endif}",
  While = "while ({test}) {\n  {body}\n}",
  Return = "return {value};",
  Say = say("puts(%s);", "c"),
  Print = 'printf("%lld\\n", (long long)({value}));',
  Evaluate = "{value};",
  Logical = "{left} {if operator == and}&&{else}||{endif} {right}",
  Compare = "{left} {operator} {right}",
  Binary = "{left} {operator} {right}",
  Unary = "{if operator == not}!{else}-{endif}{operand}",
  Number = function(node)
    return digits(node) .. "LL"
  end,
  Call = "f_{name}({arguments:, })",
  Name = "v_{name}",
}, {
  precedence = {
    { left = "Logical", "or" },
    { left = "Logical", "and" },
    { none = "Compare" },
    { left = "Binary", "+", "-" },
    { left = "Binary", "*", "/", "%" },
    { prefix = "Unary" },
  },
})

-- C wants each function declared before any is called.
c = ir.mapset({
  Program = function(node, render, context, inherited)
    context.prototypes = {}
    for index, each in ipairs(node.functions) do
      local parameters = render(each.parameters, ", ")
      context.prototypes[index] = ("static long long f_%s(%s);"):format(each.name, parameters)
    end
    return inherited()
  end,
}, { extends = c })

local javascript = ir.mapset({
  Program = "{functions:\n\n}\n\nf_main();",
  Function = "function f_{name}({parameters:, }) {\n  {body}\n  return 0;\n}",
  Parameter = "v_{name}",
  Let = "let v_{name} = {value};",
  Say = say("console.log(%s);", "javascript"),
  Print = "console.log(String({value}));",
  Logical = "Number(Boolean({super}))",
  Compare = "Number({super})",
  Binary = "{if operator == /}Math.trunc({super}){else}{super}{endif}",
  Unary = "{if operator == not}Number({super}){else}{super}{endif}",
  Number = digits,
}, { extends = c, extension = "js" })

-- Lua has no numbers for truth values, and its `//` and `%` round down.
local lua = ir.mapset({
  Program = [[
local functions = {}
local function bit(truth) return truth and 1 or 0 end
local function divide(a, b) return (a - math.fmod(a, b)) // b end

{functions:

}

functions.f_main()]],
  Function = "function functions.f_{name}({parameters:, })\n  {body}\n  return 0\nend",
  Let = "local v_{name} = {value}",
  Assign = "v_{name} = {value}",
  If = [[
if ({test}) ~= 0 then
  {yes}
{if no}
else
  {no}
{endif}
end]],
  While = "while ({test}) ~= 0 do\n  {body}\nend",
  Return = "do return {value} end",
  Say = say("print(%s)", "lua"),
  Print = "print({value})",
  Evaluate = "local _ = {value}",
  Logical = "bit(({left}) ~= 0 {operator} ({right}) ~= 0)",
  Compare = "bit({left} {if operator == !=}~={else}{operator}{endif} {right})",
  Binary = "{if operator == /}divide({left}, {right})"
    .. "{elseif operator == %}math.fmod({left}, {right})"
    .. "{else}{left} {operator} {right}{endif}",
  Unary = "{if operator == not}bit(({operand}) == 0){else}-{operand}{endif}",
  Call = "functions.f_{name}({arguments:, })",
}, { extends = javascript })

return { c = c, javascript = javascript, lua = lua }
