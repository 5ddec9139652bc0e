"""Whether a relation holds along a family such as n = t, d = t^4, for all large t."""

import operator
from collections.abc import Mapping

import sympy
from sympy.logic.boolalg import Boolean

from theorycheck.symbolic.asymptotic import OrderRelation
from theorycheck.symbolic.exact import undecimal
from theorycheck.symbolic.orders.recheck.series import (
    FLAT,
    Growth,
    Series,
    UndefinedError,
    UnknownError,
    compare,
    expand,
)

_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def holds_along(
    relation: Boolean, family: Mapping[str, sympy.Expr], *, beyond_logs: bool = False
) -> bool | None:
    """None if a variable is not positive, a side is not defined, or the expansion cannot tell.

    `beyond_logs` reads the tilde of o and omega as "by more than any power of the logarithms".
    """
    try:
        variables = {name: expand(value, {}) for name, value in family.items()}
        if any(value.sign() <= 0 for value in variables.values()):
            return None
        left, right = (expand(side, variables) for side in relation.args[:2])
        if not isinstance(relation, OrderRelation):
            gap = left - right
            tied = not gap.terms and gap.error is not None and _identical(relation, family)
            return bool(_TESTS[relation.rel_op](0 if tied else gap.sign(), 0))
        logs = FLAT
        if relation.tilde:
            logs = sum((abs(value.log()) for value in variables.values()), Series.constant(2)).terms[0][0]
        f, g = left.growth(), right.growth()
        if relation.kind in ("o", "omega"):
            small, large = (f, g) if relation.kind == "o" else (g, f)
            if beyond_logs or logs == FLAT:
                return not _bounded(large, small, logs)
            return large is not None and _bounded(small, large, logs)
        above = relation.kind == "Omega" or _bounded(f, g, logs)
        return above and (relation.kind == "O" or _bounded(g, f, logs))
    except (UndefinedError, UnknownError):
        return None


def _bounded(small: Growth | None, large: Growth | None, logs: Growth) -> bool:
    """Whether `small` is at most a constant times `large` times some power of `logs`."""
    if small is None or large is None:
        return small is None
    ratio = small * large**-1
    return ratio.direction() <= 0 or (logs != FLAT and compare(ratio.leading()[0], logs.leading()[0]) <= 0)


def _identical(relation: Boolean, family: Mapping[str, sympy.Expr]) -> bool:
    gap = undecimal(relation.lhs - relation.rhs)
    return bool(sympy.cancel(gap.xreplace({s: family[s.name] for s in gap.free_symbols}).doit()) == 0)
