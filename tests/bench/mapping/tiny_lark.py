"""examples/tiny/grammar.lua for Lark's LALR parser."""

import gc
import sys
from pathlib import Path

from lark import Lark

GRAMMAR = r"""
start: function*
function: "fn" WORD "(" [parameter ("," parameter)*] ")" block
parameter: WORD
block: "{" statement* "}"
?statement: "let" WORD "=" expression ";" -> let
    | conditional
    | "while" expression block -> loop
    | "return" expression ";" -> result
    | "say" QUOTED ";" -> say
    | "print" expression ";" -> print
    | WORD "=" expression ";" -> assign
    | expression ";" -> evaluate
conditional: "if" expression block ["else" (block | conditional)]
?expression: both | expression "or" both
?both: compare | both "and" compare
?compare: sum | sum COMPARE sum
!?sum: product | sum ("+" | "-") product
!?product: unary | product ("*" | "/" | "%") unary
!?unary: atom | ("-" | "not") unary
?atom: DIGITS -> number
    | WORD "(" [expression ("," expression)*] ")" -> call
    | WORD -> name
    | "(" expression ")"
COMPARE: /[=!<>]=|[<>]/
DIGITS: /\d+/
WORD: /[A-Za-z_]\w*/
QUOTED: /"[^"\r\n]*"/
%ignore /#.*/
%ignore /\s+/
"""

gc.disable()  # all that it builds is kept
print(len(Lark(GRAMMAR, parser="lalr").parse(Path(sys.argv[1]).read_text()).children))
