"""Readable values to try for one variable, best first."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, lcm

import sympy

from theorycheck.solvers.feasible.fixedpoint import HUGE, ONE, POINT, exp, log
from theorycheck.solvers.feasible.monomial import Values, at, unknowns
from theorycheck.terms.normal.algebra import power
from theorycheck.terms.normal.sums import Atom, Term, TooLarge

CLOSE = Fraction(1012, 1000)
"""A factor that always holds a number of three significant digits."""
_HAIR = 1 + Fraction(1, 1 << 380)
_RETREATS = (Fraction(102, 100), Fraction(105, 100), Fraction(12, 10), 2, 10, 1000, 10**6, 10**12)


Lattice = tuple[int, int]
"""A core and a root: at the values `core * k**root`, equations leave the other variables rational."""


def lattice(chosen: Atom, equations: Sequence[Term], values: Values) -> Lattice:
    """For `x * sqrt(n * d) = 1` at n = 3, d must be 3 times a square."""
    try:
        solved = _eliminated(
            [at(each, values) for each in equations if each.variables - values.keys()], chosen
        )
    except TooLarge:
        return 1, 1
    needs = [(unknowns(row)[chosen], _prime_powers(row)) for row in solved if chosen in unknowns(row)]
    root, core = lcm(*(own.denominator for own, _ in needs)), 1
    for prime in sorted({prime for _, primes in needs for prime in primes}):
        for count in range(min(root, 64)):
            if all((own * count + primes.get(prime, 0)).denominator == 1 for own, primes in needs):
                core *= prime**count
                break
    return core, root


def _eliminated(rows: list[Term], kept: Atom) -> list[Term]:
    solved: list[Term] = []
    while rows:
        row = rows.pop()
        if others := {atom: exponent for atom, exponent in unknowns(row).items() if atom != kept}:
            pivot = min(others, key=lambda atom: abs(others[atom]))
            row = power(row, 1 / others[pivot])
            rows, solved = ([r * power(row, -unknowns(r).get(pivot, 0)) for r in rs] for rs in (rows, solved))
            solved.append(row)
    # A variable that is still to come with a fractional power can take up part of the root itself.
    return [power(r, lcm(*(p.denominator for a, p in unknowns(r).items() if a != kept))) for r in solved]


def candidates(
    low: Fraction | None, high: Fraction | None, lean: int, *, integer: bool, on: Lattice, tidy: bool
) -> Iterator[Fraction]:
    """Values whose logarithms lie in [low, high]: from the low end, the high end, or (`lean` 0) near 1.

    With `tidy`, a value has three significant digits at most, unless it is an integer or the only one.
    """
    if (low is not None and low > HUGE) or (high is not None and high < -HUGE):
        return
    if low is not None and high is not None and high - low < POINT:
        if (only := _recognise(exp(low))) is not None and (only.denominator == 1 or not integer):
            yield only
        return
    core, root = on
    least = None if low is None or low < -HUGE else exp((low - log(core)) / root) / _HAIR
    most = None if high is None or high > HUGE else exp((high - log(core)) / root) * _HAIR
    seen = set()
    for k in _walk(least, most, lean, integer, tidy):
        if k > 0 and k not in seen and (least is None or least <= k) and (most is None or k <= most):
            seen.add(k)
            yield core * k**root


def _walk(
    least: Fraction | None, most: Fraction | None, lean: int, integer: bool, tidy: bool
) -> Iterator[Fraction]:
    start = {-1: least, 0: None, 1: most}[lean]
    if start is not None:
        yield from _away_from(start, -lean, integer, tidy)
    elif least is not None and least > 1:
        yield from _away_from(least, 1, integer, tidy)
    elif most is not None and most < 1:
        yield from _away_from(most, -1, integer, tidy)
    else:
        for pair in zip(*(_away_from(Fraction(1), way, integer, tidy) for way in (1, -1)), strict=False):
            yield from pair
    if least is not None and most is not None and not integer:
        middle = (least + most) / 2
        fits = (k for digits in range(1, 4 if tidy else 100) for k in _roundings(middle, digits))
        if (short := next((k for k in fits if least < k < most), None)) is not None:
            yield short
        # Two bounds that differ only by rounding, as a log factor leaves them, may still meet at a fraction.
        if not tidy:
            yield from filter(None, map(_recognise, (least, most)))


def _away_from(start: Fraction, way: int, integer: bool, tidy: bool) -> Iterator[Fraction]:
    def rounded(value: Fraction, digits: int) -> Fraction:
        result = _roundings(value, digits)[way > 0]
        return Fraction(ceil(result) if way > 0 else floor(result)) if integer else result

    if integer:
        first = ceil(start) if way > 0 else floor(start)
        yield from (Fraction(first + way * step) for step in range(4 if first < 1000 or not tidy else 1))
    elif (rounded(start, 2) / start) ** way < Fraction(1005, 1000):
        yield rounded(start, 2)
    yield rounded(start, 3)
    for factor in _RETREATS:
        yield rounded(start * Fraction(factor) ** way, 3 if factor < 1.1 else 2)


@lru_cache(maxsize=1024)
def _roundings(value: Fraction, digits: int) -> tuple[Fraction, Fraction]:
    unit = Fraction(10) ** ((log(value) + (ONE >> 300)) // log(10) + 1 - digits)
    return floor(value / unit) * unit, ceil(value / unit) * unit


def _recognise(value: Fraction) -> Fraction | None:
    """The fraction of modest height that `value` approximates, if there is one."""
    if value > 1:
        inverse = _recognise(1 / value)
        return None if inverse is None else 1 / inverse
    guess = value.limit_denominator(max(1 << 160, int((1 << 80) / value)))
    return guess if abs(guess / value - 1) < Fraction(1, 1 << 370) else None


def _prime_powers(row: Term) -> dict[int, Fraction]:
    """Under the roots in its constant factor."""
    primes: dict[int, Fraction] = {}
    for atom, exponent in row.parts[0][0]:
        if atom.kind == "group" and (whole := atom.argument.rational) is not None:
            for prime, count in sympy.factorint(int(whole), limit=10_000).items():
                primes[int(prime)] = primes.get(int(prime), 0) + Fraction(exponent) * int(count)
    return primes
