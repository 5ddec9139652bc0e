"""Formulas in the parameters alone, at a point."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

import sympy
from flint import ctx

from theorycheck.errors import InputError
from theorycheck.terms.exact import Decimal, rational, undecimal
from theorycheck.terms.formula import Amount, Formula, Quantity, Relation
from theorycheck.terms.operators import expanded
from theorycheck.terms.symbols import write_number
from theorycheck.terms.truth import Evaluation, NoValue, Unsettled, truth_at

DIGITS = 50
_TALLEST_EXPONENT = 1000
_BITS = 256

Point = dict[str, Fraction]
"""Parameters by name. Names, not symbols: sympy silently ignores a key that it does not know."""


@lru_cache(maxsize=4096)
def _symbols(formula: Formula) -> frozenset[sympy.Symbol]:
    return frozenset(formula.free_symbols)


def symbols_at(formula: Formula, point: Point) -> dict[sympy.Symbol, sympy.Rational]:
    if missing := sorted(symbol.name for symbol in _symbols(formula) if symbol.name not in point):
        raise InputError(f"{formula} needs a value for {', '.join(missing)}")
    return {symbol: rational(point[symbol.name]) for symbol in _symbols(formula)}


def _substituted(expression: Quantity, values: dict[sympy.Symbol, sympy.Rational]) -> Quantity:
    """Sympy works out a rational power exactly, which takes for ever if the exponent has many digits."""
    if not expression.has(sympy.exp, sympy.Pow) or isinstance(expression, sympy.Piecewise):
        return expression.xreplace(values)
    parts = [_substituted(part, values) for part in expression.args]
    if isinstance(expression, sympy.exp | sympy.Pow):
        heights = (max(abs(number.p), number.q) for number in parts[-1].atoms(sympy.Rational))
        if max(heights, default=0) > _TALLEST_EXPONENT:
            parts = [part.evalf(2 * DIGITS) for part in parts]
    return expression.func(*parts)


@lru_cache(maxsize=4096)
def _evaluated(expression: Quantity, values: frozenset[tuple[sympy.Symbol, sympy.Rational]]) -> Quantity:
    exact = _substituted(undecimal(expanded(expression)), dict(values))
    if exact.is_Rational:
        return exact
    approximate = exact.evalf(DIGITS)
    return approximate if approximate.is_Number and approximate.is_finite else sympy.nan


def exact_value(expression: Amount, point: Point) -> sympy.Number:
    """A sympy number: rational if the value is, else good to `DIGITS` digits; nan where it is not real."""
    expression = sympy.sympify(expression, strict=True)
    return _evaluated(expression, frozenset(symbols_at(expression, point).items()))


def value(expression: Amount, point: Point) -> float:
    expression = sympy.sympify(expression, strict=True)
    return _rounded(expression, frozenset(symbols_at(expression, point).items()))


@lru_cache(maxsize=4096)
def _rounded(expression: Quantity, values: frozenset[tuple[sympy.Symbol, sympy.Rational]]) -> float:
    """Balls are many times quicker than sympy, and are used where they leave no doubt of the float."""
    with ctx.workprec(_BITS), suppress(NoValue, Unsettled):
        ball = Evaluation(dict(values)).of(expanded(expression)).ball
        if float(ball.lower()) == float(ball.upper()) and 1e-300 < abs(float(ball)) < 1e300:
            return float(ball)
    return float(_evaluated(expression, values))


def holds(relation: Relation, point: Point) -> bool | None:
    """Decided in exact or ball arithmetic; None where the relation is undefined."""
    return _truth(relation, frozenset(symbols_at(relation, point).items()))


@lru_cache(maxsize=8192)
def _truth(relation: Relation, values: frozenset[tuple[sympy.Symbol, sympy.Rational]]) -> bool | None:
    return truth_at(expanded(relation), dict(values))


def pinned(formula: Formula, point: Point) -> Formula:
    """`formula` with the symbols named in `point` replaced by numbers that sympy cannot simplify around."""
    return _pinned(formula, frozenset((x, point[x.name]) for x in _symbols(formula) if x.name in point))


@lru_cache(maxsize=4096, typed=True)
def _pinned(formula: Formula, values: frozenset[tuple[sympy.Symbol, Fraction]]) -> Formula:
    return formula.xreplace({symbol: Decimal(write_number(number)) for symbol, number in values})
