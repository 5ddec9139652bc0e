"""Test the premises of a proof along families, to catch one that is false or misreads its source."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress

import sympy
from sympy.logic.boolalg import Boolean

from theorycheck.solvers.orders.recheck.certificate import (
    POLYLOG,
    Both,
    Formula,
    LinearInequality,
    Premise,
    inequalities,
)
from theorycheck.solvers.orders.recheck.family import Along
from theorycheck.solvers.orders.recheck.series import FLAT, Growth, Series, T, UndefinedError, UnknownError
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.exact import rational

_HIDDEN_POWER = 10**30
_MIXED = 3


def trial_families(names: Sequence[str]) -> Iterator[dict[str, sympy.Expr]]:
    """Unrelated powers of t, then a few mixtures of shapes; each also inverted, to meet both directions."""
    shapes = [T, T**2, 1 / T, 2 * T, sympy.log(T), sympy.exp(T), 1 + 1 / T, sympy.Integer(2), sympy.S.One]
    chance = random.Random(0)
    families = [{name: T ** (7**index) for index, name in enumerate(names)}]
    families += [{name: chance.choice(shapes) for name in names} for _ in range(_MIXED)]
    for family in families:
        yield family
        yield {name: 1 / value for name, value in family.items()}


def broken_along(premise: Premise, along: Along) -> bool:
    """Whether this family shows the premise to be wrong."""
    if premise.source is not None:
        for row in inequalities(premise.formula):
            with suppress(UndefinedError, UnknownError):
                if not _compares_the_sides(row, premise.source, along):
                    return True
        if along.holds(premise.source) is not (not premise.denied):
            return False
    return _truth(premise.formula, along) is False


def _compares_the_sides(row: LinearInequality, source: Boolean, along: Along) -> bool:
    """A row read from a relation speaks of the ratio of its sides, of their gap, or of one sign."""
    if not row.of_orders and len(row.weights) == 1 and not row.constant:
        return True
    left, right = (along.series(side) for side in source.args[:2])
    if row.of_orders:
        ratio = _order(left) * _order(right) ** -1
        tilde = isinstance(source, OrderRelation) and source.tilde
        return _product(row, along, FLAT if tilde else along.logs) in (ratio, ratio**-1)
    value = _value(row, along)
    return not isinstance(source, OrderRelation) and not all(
        gap.terms and gap.sign() for gap in (value - left + right, value + left - right)
    )


def _truth(formula: Formula, along: Along) -> bool | None:
    """None where it turns on the order of zero, or on a value that is undefined or out of reach."""
    if isinstance(formula, LinearInequality):
        try:
            if formula.of_orders:
                sign = _product(formula, along, along.logs**_HIDDEN_POWER).direction()
            else:
                sign = _value(formula, along).sign()
        except (UndefinedError, UnknownError):
            return None
        return sign < 0 or (sign == 0 and not formula.strict)
    decisive = not isinstance(formula, Both)
    unknown = False
    for part in formula.parts:
        if (truth := _truth(part, along)) is decisive:
            return decisive
        unknown |= truth is None
    return None if unknown else not decisive


def _product(row: LinearInequality, along: Along, polylog: Growth) -> Growth:
    product = FLAT
    for unknown, power in row.weights:
        expression = unknown.expression
        product *= (polylog if expression == POLYLOG else _order(along.series(expression))) ** rational(power)
    return product


def _value(row: LinearInequality, along: Along) -> Series:
    terms = (along.series(u.expression) * Series.constant(rational(w)) for u, w in row.weights)
    return sum(terms, Series.constant(rational(row.constant)))


def _order(series: Series) -> Growth:
    if (growth := series.growth()) is None:
        raise UndefinedError
    return growth
