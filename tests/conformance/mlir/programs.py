"""Seeded random Python functions. Each variable keeps one type, so that all can be lowered."""

import math

INTS = [0, 1, -1, 2, 3, -3, 7, 10, -17, 63, 64, 255, 1000003, -(2**31), 2**32 + 1]
WIDE = [2**53 + 1, -(2**53) - 1, 2**62 + 12345, 2**63 - 1, -(2**63), 3**39]
FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -2.5, 0.1, 3.75, 1e-9, 123456.789, -1e10, 1e-300]
EXTREME = [2.0**53, 2.0**63, -(2.0**63), 1e308, 5e-324, math.inf, -math.inf, math.nan]
VARIABLES = {"int": "abc", "float": "xyz", "bool": "pq"}
UNARY = "sin cos tan atan tanh asinh erf erfc cbrt fabs degrees radians exp expm1 exp2 sinh cosh"
POSITIVE = "sqrt log log2 log10 log1p"

# In a form, I, F and B are expressions of a type, N is any number, and C a comparison.
FORMS = {
    "int": "I + I, I - I, I * I, I // I, I % I, I // (I | 1), I % (B + 7), I & I, I | B, I ^ I, -I, +B, ~I, "
    "I << (I & 7), I >> (I & 127), I << I % 70, (I % 9) ** (I & 15), abs(I), min(I, I), max(I, I, I), "
    "int(F % 1e6), int(N), math.floor(F), math.ceil(F % 9), round(F % 50), math.trunc(B), B + B, "
    "I if N else I, I and I, I or I, math.gcd(I % 999, I % 360), math.isqrt(I & 2**62 - 1), "
    "math.comb(I % 60, I % 30), math.lcm(I % 99, I % 77), math.factorial(I % 22), LIMIT, twice(I)",
    "float": "F + N, N - F, F * N, N / N, I / (I | 1), N // F, F // N, F % N, N % F, -F, abs(F), "
    "abs(F) ** (F % 5), F ** (I % 4), I ** -2, min(F, F), max(F, F), float(N), F if N else F, F and F, F or F, "
    "math.atan2(N, N), math.copysign(N, N), math.fmod(N, N), math.pow(F % 9, F % 3), math.remainder(F, F), "
    "math.hypot(F + 1.5, N), math.log(abs(F) + 1, 3), math.asin(F % 1), math.acos(F % 1), math.atanh(F % 1), "
    "math.acosh(abs(F) + 1), math.nextafter(F, F), math.pi * F, SCALE, twice(F)",
    "bool": "N C N, N C N, I C F, F C I, N C N C N, not N, B and B, B or B, B & B, B ^ B, bool(N), "
    "math.isnan(F), math.isinf(F), math.isfinite(N), math.isclose(F, N), I in (I, 3, F), I not in [I, B], "
    "B is B, B if N else B, not (N and N or N)",
}

HEAD = """import math
LIMIT = 2 ** 5 - 2
SCALE = -0.25

def twice(n):
    return n + n
"""


def split(forms):
    """Commas inside brackets separate nothing."""
    parts, depth = [""], 0
    for character in forms:
        depth += (character in "([") - (character in ")]")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


CHOICES = {kind: split(forms) for kind, forms in FORMS.items()}
CHOICES["float"] += [f"math.{name}(F % 30)" for name in UNARY.split()]
CHOICES["float"] += [f"math.{name}(abs(N))" for name in POSITIVE.split()]


def spell(value):
    return repr(value) if math.isfinite(value) else f"float('{value}')"


class Generator:
    def __init__(self, random):
        self.random = random
        self.functions = []  # the name and result type of each

    def value(self, kind):
        pick, is_rare = self.random.choice, self.random.random() < 0.08
        if kind == "bool":
            return pick([False, True])
        if kind == "int":
            return pick(WIDE if is_rare else INTS + [self.random.randrange(-99, 99)] * 9)
        return pick(EXTREME if is_rare else FLOATS + [self.random.uniform(-50, 50)] * 9)

    def expression(self, kind, depth):
        pick, chance = self.random.choice, self.random.random()
        if depth == 0 or chance < 0.15:
            return (
                pick(VARIABLES[kind])
                if self.random.random() < 0.7
                else f"({spell(self.value(kind))})"
            )
        callees = [name for name, result in self.functions[:4] if result == kind]
        form = f"{pick(callees)}(I, F, p=B)" if callees and chance > 0.98 else pick(CHOICES[kind])
        return f"({self.fill(form, depth - 1)})"

    def fill(self, form, depth):
        text, pick = "", self.random.choice
        for before, letter, after in zip(" " + form, form, form[1:] + " "):
            kind = {"I": "int", "F": "float", "B": "bool", "N": pick(list(VARIABLES))}.get(letter)
            if before.isalpha() or after.isalpha():
                text += letter
            elif letter == "C":
                text += pick(["<", "<=", ">", ">=", "==", "!="])
            else:
                text += self.expression(kind, depth) if kind else letter
        return text

    def block(self, result, depth, in_loop):
        count = self.random.randint(1, 3)
        lines = [line for _ in range(count) for line in self.statement(result, depth, in_loop)]
        return ["    " + line for line in lines]

    def statement(self, result, depth, in_loop):
        pick, chance = self.random.choice, self.random.random()
        if depth == 0 or chance < 0.5:
            kind = pick(list(VARIABLES))
            forms = [f"{pick(VARIABLES[kind])} = {kind[0].upper()}"] * 6
            forms += ["a, b = b, I", "x, (y, c) = y, (F, I)", "a = c = I", "b += I", "z *= N"]
            forms += ["c %= I | 1", "y: float = F", "q = (a := I) > b"]
            return [self.fill(pick(forms), 2)]
        if chance < 0.6:
            leave = (
                pick(["break", "continue"]) if in_loop else f"return {self.expression(result, 2)}"
            )
            return [self.fill("if N:", 1), "    " + leave]
        if chance < 0.8:
            heads = [self.fill("if N and B:", 1), self.fill("elif N or N:", 1), "else:"]
            heads = heads[: self.random.randint(1, 3)]
            return [
                line for head in heads for line in [head, *self.block(result, depth - 1, in_loop)]
            ]
        counter = f"n{depth}"
        ranges = ["I % 5", "I % 4, I % 9", "I % 7, I % 3 - 4, I % 5 - 3", "5, -4, -2"]
        lines = [self.fill(f"for {pick('abc')} in range({pick(ranges)}):", 1)]
        if chance > 0.92:
            lines = [
                f"{counter} = 0",
                self.fill(f"while {counter} < 5 and N:", 1),
                f"    {counter} += 1",
            ]
        lines += self.block(result, depth - 1, True)
        if self.random.random() < 0.25:
            lines += ["else:", *self.block(result, 0, in_loop)]
        return lines

    def function(self):
        """Its name, its source, and some arguments to call it with."""
        name, result = (
            f"f{len(self.functions)}",
            self.random.choice(["int", "float", "float", "bool"]),
        )
        lines = [f"def {name}(a: int, x: float, p: bool) -> {result}:"]
        lines += ["    b, c, y, z, q = a % 11, 3, x / 3, 1.5, not p"]
        lines += self.block(result, 2, False) + [f"    return {self.expression(result, 3)}"]
        self.functions.append((name, result))
        calls = [[self.value(kind) for kind in VARIABLES] for _ in range(6)]
        return name, "\n".join(lines) + "\n", calls
