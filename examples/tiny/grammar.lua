--- Tiny: functions over whole numbers, with `if` and `while`. Zero is false, and 1 is true.
--- `/` and `%` round toward zero. Numbers must stay within 53 bits, which every target can hold.
--- As in C, the order in which operands and arguments are worked out is left open.
local ir = require "irhost"

return ir.grammar {
  name = "tiny",
  extensions = { ".tiny" },
  comment = "#",
  tokens = {
    { "Digits", [[\d+]] },
    { "Word", [=[[A-Za-z_]\w*]=] },
    { "Quoted", [["[^"\r\n]*"]] },
    { "Comment", [[#.*]], ignore = true },
    { "Space", [[\s+]], ignore = true },
  },
  rules = {
    { "Program", "functions:Function*" },
    { "Function", "'fn' name:@Word '(' parameters:Parameter ** ',' ')' body:Block" },
    { "Parameter", "name:@Word" },
    { "Block", "'{' body:Statement* '}'" },

    { "Statement", "Let | If | While | Return | Say | Print | Assign | Evaluate" },
    { "Let", "'let' name:@Word '=' value:Expression ';'" },
    { "If", "'if' test:Expression yes:Block ('else' no:(Block | If))?" },
    { "While", "'while' test:Expression body:Block" },
    { "Return", "'return' value:Expression ';'" },
    { "Say", "'say' quoted:@Quoted ';'" },
    { "Print", "'print' value:Expression ';'" },
    { "Assign", "name:@Word '=' value:Expression ';'" },
    { "Evaluate", "value:Expression ';'" },

    {
      "Expression",
      "Number | Call | Name | '(' Expression ')'",
      operators = {
        { left = "Logical", "or" },
        { left = "Logical", "and" },
        { none = "Compare", "==", "!=", "<", "<=", ">", ">=" },
        { left = "Binary", "+", "-" },
        { left = "Binary", "*", "/", "%" },
        { prefix = "Unary", "-", "not" },
      },
    },
    { "Number", "digits:@Digits" },
    { "Call", "name:@Word '(' arguments:Expression ** ',' ')'" },
    { "Name", "name:@Word" },
  },
}
