return require("irhost").mapset {
  Program = "{functions}",
  Function = "function {name}({parameters:, }) {\n  {body}\n}",
  If = "if ({test}) {\n  {body}\n}",
  While = "while ({test}) {\n  {body}\n}",
  Let = "let {name} = {value};",
  Assign = "{name} = {value};",
  Return = "return {value};",
  Binary = "({left} {operator} {right})",
  Call = "{name}({arguments:, })",
  Name = "{name}",
  Number = "{digits}",
}
