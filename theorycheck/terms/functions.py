"""The functions of the language, by the name that they are read and printed with."""

from collections.abc import Callable
from functools import partial

import sympy
from sympy import S

from theorycheck.terms.formula import Quantity
from theorycheck.terms.unevaluated import add, apply, divide, negate, power

PRIMITIVES = {
    each.lower(): getattr(sympy, each)
    for each in ("exp", "log", "erf", "erfc", "tanh", "sinh", "cosh", "Abs", "Max", "Min")
}
"""Those that are a node of a formula."""

_exp = partial(apply, sympy.exp)


def _log(x: Quantity, base: Quantity | None = None) -> Quantity:
    return apply(sympy.log, x) if base is None or base is S.Exp1 else divide(_log(x), _log(base))


def _root(x: Quantity, index: Quantity) -> Quantity:
    return power(x, divide(S.One, index))


MEANINGS: dict[str, Callable[..., Quantity]] = {
    **{name: partial(apply, function) for name, function in PRIMITIVES.items()},
    **dict.fromkeys(("log", "ln"), _log),
    **dict.fromkeys(("logistic", "sigmoid"), lambda x: divide(S.One, add(S.One, _exp(negate(x))))),
    "expm1": lambda x: add(_exp(x), S.NegativeOne),
    "log2": partial(_log, base=S(2)),
    "log10": partial(_log, base=S(10)),
    "log1p": lambda x: _log(add(S.One, x)),
    "sqrt": partial(_root, index=S(2)),
    "cbrt": partial(_root, index=S(3)),
    "root": _root,
    "erfc": lambda x: add(S.One, negate(apply(sympy.erf, x))),
    "relu": lambda x: apply(sympy.Max, x, S.Zero),
    "softplus": lambda x: _log(add(S.One, _exp(x))),
}
"""What each name is read as."""
