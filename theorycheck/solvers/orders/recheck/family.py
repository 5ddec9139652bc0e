"""Whether a relation holds along a family such as n = t, d = t^4, for all large t."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache

import sympy

from theorycheck.solvers.orders.recheck.series import (
    FLAT,
    Expansion,
    Growth,
    UndefinedError,
    UnknownError,
    compare,
    expand,
)
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.exact import undecimal
from theorycheck.terms.formula import Quantity, Relation
from theorycheck.terms.truth import TRUE_SIGNS


class AlongFamily:
    """One family. `beyond_logs` reads the tilde of o and omega as "by more than any power of the logs"."""

    def __init__(self, family: Mapping[str, Quantity], *, beyond_logs: bool = False) -> None:
        self.family = family
        self._beyond_logs = beyond_logs
        self._known: dict[Quantity, Expansion] = {}

    @cached_property
    def _variables(self) -> dict[str, Expansion]:
        return {name: _of_time(value) for name, value in self.family.items()}

    @cached_property
    def logs(self) -> Growth:
        """The order of 2 + sum |log x| over all variables x, whose powers a tilde hides."""
        return sum(map(_size_of_log, self.family.values()), Expansion.constant(2)).terms[0][0]

    def series(self, expression: Quantity) -> Expansion:
        if expression not in self._known:
            named = expression.is_Symbol and expression.name in self.family
            self._known[expression] = (
                self._variables[expression.name] if named else expand(expression, self.series)
            )
        return self._known[expression]

    def holds(self, relation: Relation) -> bool | None:
        """None if a variable is not positive, a side is not defined, or the expansion cannot tell."""
        try:
            if any(value.sign() <= 0 for value in self._variables.values()):
                return None
            left, right = map(self.series, relation.args[:2])
            if isinstance(relation, OrderRelation):
                return self._order_holds(relation, left.growth(), right.growth())
            gap = left - right
            tied = not gap.terms and gap.error is not None and self._identical(relation)
            return (0 if tied else gap.sign()) in TRUE_SIGNS[relation.rel_op]
        except (UndefinedError, UnknownError):
            return None

    def _order_holds(self, relation: OrderRelation, left: Growth | None, right: Growth | None) -> bool:
        logs = self.logs if relation.tilde else FLAT
        if relation.kind in ("o", "omega"):
            small, large = (left, right) if relation.kind == "o" else (right, left)
            if self._beyond_logs or logs == FLAT:
                return not _bounded(large, small, logs)
            return large is not None and _bounded(small, large, logs)
        above = relation.kind == "Omega" or _bounded(left, right, logs)
        return above and (relation.kind == "O" or _bounded(right, left, logs))

    def _identical(self, relation: Relation) -> bool:
        gap = undecimal(relation.lhs - relation.rhs)
        return bool(
            sympy.cancel(gap.xreplace({s: self.family[s.name] for s in gap.free_symbols}).doit()) == 0
        )


def is_witness(along: AlongFamily, goal: Relation, given: Iterable[Relation]) -> bool:
    """Whether, for all large t, every variable is positive, the hypotheses hold and the goal fails."""
    return along.holds(goal) is False and all(map(along.holds, given))


@lru_cache(maxsize=1024)
def _of_time(expression: Quantity) -> Expansion:
    return expand(expression, _of_time)


@lru_cache(maxsize=1024)
def _size_of_log(value: Quantity) -> Expansion:
    return abs(_of_time(value).log())


def _bounded(small: Growth | None, large: Growth | None, logs: Growth) -> bool:
    """Whether `small` is at most a constant times `large` times some power of `logs`."""
    if small is None or large is None:
        return small is None
    ratio = small * large**-1
    return ratio.direction() <= 0 or (logs != FLAT and compare(ratio.leading()[0], logs.leading()[0]) <= 0)
