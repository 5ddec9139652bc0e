"""Formulas in the parameters alone, at a point."""

from fractions import Fraction
from functools import lru_cache

import sympy

from theorycheck.errors import InputError
from theorycheck.terms.exact import Decimal, rational, undecimal
from theorycheck.terms.formula import Amount, Formula, Quantity, Relation
from theorycheck.terms.operators import expanded
from theorycheck.terms.symbols import write_number
from theorycheck.terms.truth import truth_at

DIGITS = 50
_TALLEST_EXPONENT = 1000

Point = dict[str, Fraction]
"""Parameters by name. Names, not symbols: sympy silently ignores a key that it does not know."""


def symbols_at(formula: Formula, point: Point) -> dict[sympy.Symbol, sympy.Rational]:
    if missing := sorted(symbol.name for symbol in formula.free_symbols if symbol.name not in point):
        raise InputError(f"{formula} needs a value for {', '.join(missing)}")
    return {symbol: rational(point[symbol.name]) for symbol in formula.free_symbols}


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
    return float(exact_value(expression, point))


def holds(relation: Relation, point: Point) -> bool | None:
    """Decided in exact or ball arithmetic; None where the relation is undefined."""
    return truth_at(expanded(relation), symbols_at(relation, point))


def pinned(formula: Formula, point: Point) -> Formula:
    """`formula` with the symbols named in `point` replaced by numbers that sympy cannot simplify around."""
    named = (symbol for symbol in formula.free_symbols if symbol.name in point)
    return formula.xreplace({symbol: Decimal(write_number(point[symbol.name])) for symbol in named})
