"""Closed forms for where a term vanishes. They are suggestions: whoever uses one checks it."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from theorycheck.terms.normal.algebra import closed_sign, exp, log, power, quotient
from theorycheck.terms.normal.factoring import factored
from theorycheck.terms.normal.sums import ONE, ZERO, Atom, Term, TooLarge, Undefined, from_monomial, product

_MAX_SIZE = 60


@lru_cache(maxsize=4096)
def linear_in(term: Term, variable: Atom) -> tuple[Term, Term] | None:
    """The slope and the offset, if the term is slope * variable + offset."""
    groups = term.collected(variable)
    offset, slope = groups.pop((), ZERO), groups.pop(((variable, 1),), None)
    return None if groups or slope is None else (slope, offset)


@lru_cache(maxsize=4096)
def zeros(term: Term, variable: Atom, depth: int = 5) -> tuple[Term, ...]:
    """Values of `variable` at which a factor above or below the line may vanish."""
    found: list[Term] = []
    for base, _ in factored(term).powers:
        if depth and variable in base.variables and base.size <= _MAX_SIZE:
            with suppress(Undefined, TooLarge):
                found += _zeros_of_factor(base, variable, depth - 1)
    return tuple(dict.fromkeys(found))


def _zeros_of_factor(base: Term, variable: Atom, depth: int) -> Iterator[Term]:
    groups = base.collected(variable)
    moving = [atom for atom in base.atoms if variable in atom.variables]
    if len(moving) == 1:
        for value in _values_of(moving[0], base):
            yield from _inverted(moving[0], value, variable, depth)
    elif len(groups) == 2 and any(atom.kind == "exp" for atom in moving):
        left, right = (from_monomial(monomial) * c for monomial, c in groups.items())
        yield from zeros(log(left) - log(right), variable, depth)
    elif all(len(m) == 1 and m[0][0].kind == "log" and m[0][1] == 1 for m in groups if m):
        scale = next(c for monomial, c in groups.items() if monomial)
        ratios = [(monomial, _reduced(quotient(c, scale))) for monomial, c in groups.items()]
        grown = product(exp(from_monomial(monomial) * ratio) for monomial, ratio in ratios)
        yield from zeros(grown - ONE, variable, depth)
    elif roots := [a for a in moving if a.kind in ("abs", "group") and len(base.by_power(a)) == 2]:
        (_, rest), (exponent, scale) = base.by_power(roots[0]).items()
        times = 2 if roots[0].kind == "abs" else exponent.denominator
        if 1 < times <= 4:
            isolated = scale * from_monomial(((roots[0], exponent),))
            yield from zeros(power(isolated, times) - power(-rest, times), variable, depth)


def _reduced(term: Term) -> Term:
    return power(power(term, -1), -1)


def _values_of(atom: Atom, base: Term) -> Iterator[Term]:
    """Where `base` vanishes, if it is linear or quadratic in a power of `atom`."""
    by_power = base.by_power(atom)
    exponents = [exponent for exponent in by_power if exponent]
    offset = by_power.get(0, ZERO)
    if len(exponents) == 1:
        powers = [quotient(-offset, by_power[exponents[0]])]
    elif len(exponents) == 2 and exponents[1] == 2 * exponents[0]:
        b, a = by_power[exponents[0]], by_power[exponents[1]]
        discriminant = b * b - (a * offset).scaled(4)
        if not discriminant.variables and closed_sign(discriminant) == -1:
            return
        root = power(discriminant, Fraction(1, 2))
        powers = [quotient(root.scaled(side) - b, a.scaled(2)) for side in (1, -1)]
    else:
        return
    for value in powers:
        if exponents[0] == 1:
            yield value
        elif value.variables or exponents[0] % 2 == 1 or closed_sign(value) != -1:
            root = power(value, 1 / Fraction(exponents[0]))
            yield from (root, -root) if isinstance(exponents[0], int) else (root,)


def _inverted(atom: Atom, value: Term, variable: Atom, depth: int) -> Iterator[Term]:
    if atom.kind == "variable":
        yield value
        return
    if atom.kind in ("exp", "abs") and not value.variables and closed_sign(value) == -1:
        return
    if atom.kind == "exp":
        arguments = [log(value)]
    elif atom.kind == "erf":
        arguments = [] if value.parts else [ZERO]
    else:
        size = exp(value) if atom.kind == "log" else value
        arguments = [size] if atom.kind == "group" else [size, -size]
    for argument in arguments:
        yield from zeros(atom.argument - argument, variable, depth)
