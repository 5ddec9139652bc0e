"""Within 9.97 steps means within 10. A time by which something must happen is rounded up, as in `at`.

The window of a for-all is never widened, since that would claim more than the paper does.
"""

import math
from functools import lru_cache

import sympy
from sympy.core.relational import Relational

from theorycheck.terms import operators as op
from theorycheck.terms.formula import Formula, Quantity
from theorycheck.terms.symbols import Parameter
from theorycheck.terms.values import Point, value


def _longer(binder: op.Reduction | op.Exists) -> Formula:
    start, end, *kind = binder.args[2]
    return binder.func(binder.body, binder.args[1], sympy.Tuple(start, op.RoundedUp(end), *kind))


def _reaches(side: Quantity, kind: type[op.Reduction]) -> Quantity:
    """The least value so far is small enough if there is a time at which the value is."""
    return _longer(side) if isinstance(side, kind) and side.window else side


def _rounded(part: Formula) -> Formula:
    if isinstance(part, op.Exists) and part.window:
        return _longer(part)
    if not isinstance(part, Relational) or part.rel_op in ("==", "!="):
        return part
    small, large = _reaches(part.lts, op.MinOver), _reaches(part.gts, op.MaxOver)
    if isinstance(small, op.First) and not large.has(op.First):
        large = op.RoundedUp(large)
    return part.func(*((small, large) if part.rel_op.startswith("<") else (large, small)), evaluate=False)


@lru_cache(maxsize=1024, typed=True)
def with_whole_deadlines(formula: Formula) -> Formula:
    return op.expanded(formula).replace(lambda part: isinstance(part, op.Exists | Relational), _rounded)


def at_the_step_before(formula: Formula, point: Point) -> Formula:
    """With each time in an `at` that falls between two steps rounded down, where `at` rounds it up."""

    def earlier(part: op.At) -> Quantity:
        body, time = part.args
        if not all(isinstance(each, Parameter) and each.name in point for each in time.free_symbols):
            return part
        steps = value(time, point)
        between = (
            not time.has(op.Operator) and 0 < steps < math.inf and abs(steps - round(steps)) > 1e-9 * steps
        )
        return op.At(body, sympy.Integer(math.floor(steps))) if between else part

    return formula.replace(lambda part: isinstance(part, op.At), earlier)
