"""Build sympy objects that stay as typed: x/x is not 1, and 9^9 is not computed."""

from collections.abc import Callable, Sequence
from functools import partial
from math import gcd

import sympy
from sympy import S

from theorycheck.terms.formula import Formula, Quantity

PRIMITIVES = {
    each.lower(): getattr(sympy, each)
    for each in ("exp", "log", "erf", "erfc", "tanh", "sinh", "cosh", "Abs", "Max", "Min")
}
"""The functions that are a node of a formula."""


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


def _log(x: Quantity, base: Quantity | None = None) -> Quantity:
    return apply(sympy.log, x) if base is None or base is S.Exp1 else divide(_log(x), _log(base))


def _root(x: Quantity, index: Quantity) -> Quantity:
    return power(x, divide(S.One, index))


MEANINGS: dict[str, Callable[..., Quantity]] = {
    **{name: partial(apply, function) for name, function in PRIMITIVES.items()},
    **dict.fromkeys(("log", "ln"), _log),
    **dict.fromkeys(("logistic", "sigmoid"), lambda x: divide(S.One, add(S.One, power(S.Exp1, negate(x))))),
    "expm1": lambda x: add(power(S.Exp1, x), S.NegativeOne),
    "log2": partial(_log, base=S(2)),
    "log10": partial(_log, base=S(10)),
    "log1p": lambda x: _log(add(S.One, x)),
    "sqrt": partial(_root, index=S(2)),
    "cbrt": partial(_root, index=S(3)),
    "root": _root,
    "erfc": lambda x: add(S.One, negate(apply(sympy.erf, x))),
    "relu": lambda x: apply(sympy.Max, x, S.Zero),
    "softplus": lambda x: _log(add(S.One, power(S.Exp1, x))),
}
"""What the name of each function is read as."""
