"""A quick guess at whether a relation holds along a family, from its values at two huge t."""

import operator
from collections.abc import Mapping
from functools import reduce

import sympy
from flint import arb, ctx, fmpq

from theorycheck.solvers.orders.recheck.series import T
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.exact import Decimal
from theorycheck.terms.formula import Quantity, Relation
from theorycheck.terms.normal.signs import SIGNS

_TIMES = (10**20, 10**80)
_BITS = 1200
_DRIFT = 0.1
_TILDE_POWER = 12


class Sampler:
    """Remembers the value of each shape at each time."""

    def __init__(self) -> None:
        self._shapes: dict[tuple[Quantity, int], arb] = {}

    def plausible(self, relation: Relation, family: Mapping[str, Quantity], wanted: bool | None) -> bool:
        """Whether the sides seem defined and the relation seems to be `wanted`; None asks only the first."""
        with ctx.workprec(_BITS):
            left, right = (self._value(side, family, _TIMES[1]) for side in relation.args[:2])
            if not (left.is_finite() and right.is_finite()):
                return False
            if wanted is None:
                return True
            if not isinstance(relation, OrderRelation):
                sign = (left > right) - (left < right)
                return (sign in SIGNS[relation.rel_op]) == wanted
            if left.contains(0) or right.contains(0):
                return _holds(relation.kind, float(right.contains(0) - left.contains(0)), 0) == wanted
            early = [self._value(side, family, _TIMES[0]) for side in relation.args[:2]]
            drift = float(abs(left / right).log() - abs(early[0] / early[1]).log())
            if relation.tilde and abs(drift) > _DRIFT and abs(drift) < 1.4 * _TILDE_POWER:
                return True
            return _holds(relation.kind, drift, _DRIFT) == wanted

    def _value(self, expression: Quantity, family: Mapping[str, Quantity], time: int) -> arb:
        if expression.is_Symbol:
            if expression == T:
                return arb(time)
            key = (family[expression.name], time)
            if key not in self._shapes:
                self._shapes[key] = self._value(key[0], {}, time)
            return self._shapes[key]
        if isinstance(expression, Decimal):
            expression = expression.value
        if expression.is_Rational:
            return arb(fmpq(expression.p, expression.q))
        if expression.is_NumberSymbol:
            return arb.pi() if expression == sympy.pi else arb.const_e()
        parts = [self._value(part, family, time) for part in expression.args]
        if isinstance(expression, sympy.log):
            return parts[0].log() / parts[1].log() if parts[1:] else parts[0].log()
        if isinstance(expression, sympy.exp | sympy.Abs):
            return abs(parts[0]) if isinstance(expression, sympy.Abs) else parts[0].exp()
        joins = {sympy.Add: operator.add, sympy.Mul: operator.mul, sympy.Pow: operator.pow}
        return reduce({**joins, sympy.Max: arb.max, sympy.Min: arb.min}[expression.func], parts)


def _holds(kind: str, drift: float, noise: float) -> bool:
    way = (drift > noise) - (drift < -noise)
    return way in {"O": (-1, 0), "Omega": (0, 1), "o": (-1,), "omega": (1,)}[kind]
