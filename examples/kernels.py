"""Numeric kernels to import, lower and run:

irhost --pass python.to-mlir --pass mlir.lower-basicpy --emit c examples/kernels.py
"""

import math
from math import cos, sin

EARTH_RADIUS = 6371.0088
MODULUS = 2**31


def collatz(n: int) -> int:
    steps = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps


def fibonacci(n: int):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def power_mod(base: int, exponent: int, modulus: int) -> int:
    result = 1
    while exponent:
        if exponent & 1:
            result = result * base % modulus
        base, exponent = base * base % modulus, exponent >> 1
    return result


def count_primes(limit: int) -> int:
    count = 0
    for n in range(2, limit):
        for divisor in range(2, math.isqrt(n) + 1):
            if n % divisor == 0:
                break
        else:
            count += 1
    return count


def ackermann(m: int, n: int) -> int:
    if m == 0:
        return n + 1
    return ackermann(m - 1, ackermann(m, n - 1) if n else 1)


def newton_root(x: float) -> float:
    assert x > 0, "x must be positive"
    guess = max(x, 1.0)
    while (better := (guess + x / guess) / 2) < guess:
        guess = better
    return guess


def escape_time(a: float, b: float) -> int:
    x = y = 0.0
    for turn in range(1000):
        if x * x + y * y > 4:
            return turn
        x, y = x * x - y * y + a, 2 * x * y + b
    return -1


def bell(x):
    return math.exp(-(x**2) / 2) / math.sqrt(math.tau)


def simpson(low: float, high: float, steps: int) -> float:
    width = (high - low) / steps
    total = bell(low) + bell(high)
    for i in range(1, steps):
        total += (4 if i % 2 else 2) * bell(low + i * width)
    return total * width / 3


def normal(x, mean=0):
    return (1 + math.erf((x - mean) / math.sqrt(2))) / 2


def call_price(spot: float, strike: float, years: float, rate: float, spread: float) -> float:
    risk = spread * math.sqrt(years)
    d = (math.log(spot / strike) + (rate + spread**2 / 2) * years) / risk
    return spot * normal(d) - strike * math.exp(-rate * years) * normal(d, mean=risk)


def pendulum(angle: float, steps: int) -> float:
    speed, tick = 0.0, 0.001
    for _ in range(steps):
        speed -= 9.81 * sin(angle) * tick
        angle += speed * tick
    return angle


def estimate_pi(seed: int, throws: int) -> float:
    hits = 0
    for _ in range(throws):
        x = (1103515245 * seed + 12345) % MODULUS
        seed = (1103515245 * x + 12345) % MODULUS
        hits += math.hypot(x / MODULUS, seed / MODULUS) <= 1
    return 4 * hits / throws


def weekday(year: int, month: int, day: int) -> int:
    if month in (1, 2):
        year, month = year - 1, month + 12
    return (day + 13 * (month + 1) // 5 + year + year // 4 - year // 100 + year // 400 + 5) % 7


def great_circle(north: float, east: float, other_north: float, other_east: float) -> float:
    a, b = math.radians(north), math.radians(other_north)
    half = sin((b - a) / 2) ** 2 + cos(a) * cos(b) * sin(math.radians(other_east - east) / 2) ** 2
    return 2 * EARTH_RADIUS * math.asin(math.sqrt(half))


def kepler(mean: float, eccentricity: float) -> float:
    angle = mean
    while True:
        step = (angle - eccentricity * sin(angle) - mean) / (1 - eccentricity * cos(angle))
        angle -= step
        if abs(step) < 1e-12:
            return angle
