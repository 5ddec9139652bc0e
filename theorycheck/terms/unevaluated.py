"""Build sympy objects that stay as typed: x/x is not 1, and 9^9 is not computed."""

from collections.abc import Sequence
from math import gcd

import sympy
from sympy import S

from theorycheck.terms.formula import Formula, Quantity


def add(*terms: Quantity) -> Quantity:
    return sympy.Add(*terms, evaluate=False) if len(terms) > 1 else terms[0]


def multiply(*factors: Quantity) -> Quantity:
    return sympy.Mul(*factors, evaluate=False) if len(factors) > 1 else factors[0]


def power(base: Quantity, exponent: Quantity) -> Quantity:
    if base is S.Exp1:
        return apply(sympy.exp, exponent)
    return sympy.Pow(base, exponent, evaluate=False)


def apply(function: type, *arguments: Quantity) -> Quantity:
    if function in (sympy.Max, sympy.Min):
        return in_order(function, arguments)
    return function(*arguments, evaluate=False)


def in_order(function: type, arguments: Sequence[Formula]) -> Formula:
    """Max, Min or And. Their constructors sort and merge arguments even when told not to evaluate."""
    if len(arguments) == 1:
        return arguments[0]
    built = sympy.Basic.__new__(function, *arguments)
    built._argset = frozenset(arguments)
    return built


def is_fraction(top: Quantity, bottom: Quantity) -> bool:
    """Whether top/bottom is how a rational is written, as 3/4 is and 6/8 is not."""
    return top.is_Integer and bottom.is_Integer and bottom.p > 1 and gcd(top.p, bottom.p) == 1


def divided(factors: Sequence[Quantity], divisor: Quantity) -> list[Quantity]:
    if len(factors) == 1 and is_fraction(factors[0], divisor):
        return [sympy.Rational(factors[0].p, divisor.p)]
    reciprocal = sympy.Pow(divisor, S.NegativeOne, evaluate=False)
    return [reciprocal] if list(factors) == [S.One] else [*factors, reciprocal]


def divide(top: Quantity, bottom: Quantity) -> Quantity:
    return multiply(*divided([top], bottom))


def negate(*factors: Quantity) -> Quantity:
    """Minus the product. The sign joins a leading number, so -2x has two factors."""
    first, *rest = factors
    if first.is_Rational and first.p > 0:
        return multiply(-first, *rest)
    return multiply(S.NegativeOne, *factors)
