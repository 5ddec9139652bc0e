"""What each function's name stands for."""

from collections.abc import Callable

import sympy
from sympy import Expr, S

from theorycheck.terms.reading.unevaluated import add, apply, divide, in_order, negate, power


def _log(x: Expr, base: Expr | None = None) -> Expr:
    return apply(sympy.log, x) if base is None or base is S.Exp1 else divide(_log(x), _log(base))


def _exp(x: Expr) -> Expr:
    return apply(sympy.exp, x)


def _root(x: Expr, index: Expr) -> Expr:
    return power(x, divide(S.One, index))


def _logistic(x: Expr) -> Expr:
    return divide(S.One, add(S.One, _exp(negate(x))))


MEANINGS: dict[str, Callable[..., Expr]] = {
    "exp": _exp,
    "expm1": lambda x: add(_exp(x), S.NegativeOne),
    "log": _log,
    "ln": _log,
    "log2": lambda x: _log(x, sympy.Integer(2)),
    "log10": lambda x: _log(x, sympy.Integer(10)),
    "log1p": lambda x: _log(add(S.One, x)),
    "sqrt": lambda x: _root(x, sympy.Integer(2)),
    "cbrt": lambda x: _root(x, sympy.Integer(3)),
    "root": _root,
    "erf": lambda x: apply(sympy.erf, x),
    "erfc": lambda x: add(S.One, negate(apply(sympy.erf, x))),
    "abs": lambda x: apply(sympy.Abs, x),
    "max": lambda *xs: in_order(sympy.Max, xs),
    "min": lambda *xs: in_order(sympy.Min, xs),
    "tanh": lambda x: apply(sympy.tanh, x),
    "sinh": lambda x: apply(sympy.sinh, x),
    "cosh": lambda x: apply(sympy.cosh, x),
    "logistic": _logistic,
    "sigmoid": _logistic,
    "relu": lambda x: in_order(sympy.Max, (x, S.Zero)),
    "softplus": lambda x: _log(add(S.One, _exp(x))),
}


def wrong_count(name: str, count: int) -> str | None:
    """What is wrong with giving `count` arguments to the function, if anything."""
    if name in ("max", "min"):
        return None if count > 1 else f"{name} takes two or more arguments, as in {name}(a, b)"
    if name == "root":
        return None if count == 2 else "root takes a number and an index, as in root(x, 3)"
    return (
        None if count == 1 else f"{name} takes one argument" + "; write log_b(x) for a base" * (name == "log")
    )
