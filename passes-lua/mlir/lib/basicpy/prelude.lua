--- The operations of Python that take a loop or several branches, written in Python. The lowering imports
--- them as it does a user's functions. `op.arith.NAME(...)` is that operation of MLIR, with no check.

return [[
import __mlir__ as op
import math

EXACT = 9007199254740992

def int_divide(a, b):
    assert b, "ZeroDivisionError: division by zero"
    if a == 0 or -EXACT <= a <= EXACT and -EXACT <= b <= EXACT:
        return float(a) / float(b)
    # Long division of the unsigned sizes, to two bits more than a float holds: then it rounds once.
    n = op.arith.subi(0, a) if a < 0 else a
    d = op.arith.subi(0, b) if b < 0 else b
    quotient, rest = op.arith.divui(n, d), op.arith.remui(n, d)
    scale = 1.0 if (a < 0) == (b < 0) else -1.0
    while 0 <= quotient < 4 * EXACT:
        quotient, rest, scale = quotient * 2, op.arith.shli(rest, 1), scale * 0.5
        if op.arith.maxui(rest, d) == rest:
            quotient, rest = quotient + 1, op.arith.subi(rest, d)
    return op.arith.uitofp(quotient | (rest != 0)) * scale

def int_power(base, exponent):
    assert exponent >= 0, "a negative exponent gives a float, where an int is needed"
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result

def float_modulo(a, b):
    assert b, "ZeroDivisionError: float modulo by zero"
    rest = op.arith.remf(a, b)
    if rest == 0.0:
        return math.copysign(0.0, b)
    return rest + b if (rest < 0.0) != (b < 0.0) else rest

def float_floor_divide(a, b):
    assert b, "ZeroDivisionError: float floor division by zero"
    rest = op.arith.remf(a, b)
    near = (a - rest) / b
    if rest != 0.0 and (rest < 0.0) != (b < 0.0):
        near -= 1.0
    if near == 0.0:
        return math.copysign(0.0, a / b)
    whole = op.math.floor(near)
    return whole + 1.0 if near - whole > 0.5 else whole

# A float with the sign of i - x, though i may have no float of its own.
def difference(i, x):
    if float(i) != x:
        return float(i) - x
    return float(i - int(x)) if x < 9223372036854775808.0 else -1.0

def logarithm(x, base):
    return math.log(x) / math.log(base)

def isclose(a, b):
    a, b = float(a), float(b)
    if a == b or math.isinf(a) or math.isinf(b):
        return a == b
    return abs(b - a) <= abs(1e-9 * b) or abs(b - a) <= abs(1e-9 * a)

def gcd(a, b):
    while b:
        a, b = b, a % b
    return abs(a)

def lcm(a, b):
    return abs(a // gcd(a, b) * b) if a and b else 0

def isqrt(n):
    assert n >= 0, "ValueError: isqrt() of a negative number"
    root = int(math.sqrt(n))
    while root * root > n:
        root -= 1
    return root

def perm(n, k):
    assert n >= 0 and k >= 0, "ValueError: a count is negative"
    result = 1 if k <= n else 0
    for i in range(k * result):
        result *= n - i
    return result

def factorial(n):
    return perm(n, n)

def comb(n, k):
    assert n >= 0 and k >= 0, "ValueError: a count is negative"
    result = 1 if k <= n else 0
    for i in range(min(k, n - k)):
        shared = gcd(result, i + 1)
        result = result // shared * ((n - i) // ((i + 1) // shared))
    return result

# What rounding takes from x * x.
def square_error(x):
    spread = x * 134217729.0
    high = spread - (spread - x)
    low = x - high
    return high * high - x * x + 2.0 * high * low + low * low

# One step of Newton's method, on a residue of twice a float's precision.
def hypot(x, y):
    x, y = math.fabs(x), math.fabs(y)
    if math.isinf(x) or math.isinf(y):
        return math.inf
    if x < y:
        x, y = y, x
    if x != x or y != y or y == 0.0:
        return x + y
    assert x >= 2.2250738585072014e-308, "hypot() of numbers this small is not supported"
    scale = 2.409919865102884e-181 if x > 1e100 else 4.149515568880993e+180 if x < 1e-100 else 1.0
    x, y = x * scale, y * scale
    root = math.sqrt(x * x + y * y)
    residue = x * x - root * root + y * y + (square_error(x) + square_error(y) - square_error(root))
    result = (root + residue / (2.0 * root)) / scale
    assert math.isfinite(result), "OverflowError: math range error"
    return result
]]
