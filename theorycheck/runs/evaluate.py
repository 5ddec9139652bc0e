"""The value of a formula over a stretch of a run.

Every array has one dimension for each axis of the formula, time first, of length 1 where it does not vary.
"""

import operator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import numpy as np
import sympy
from sympy.core.relational import Relational

from theorycheck.errors import InputError
from theorycheck.language import operators as op
from theorycheck.language.symbols import Axis, Observable, t
from theorycheck.language.values import Point, exact_value
from theorycheck.runs import precise, truth
from theorycheck.runs.precise import UNIT, Precise
from theorycheck.runs.trainer import Stretch
from theorycheck.runs.truth import Truth

ROUNDING = 1e-12
"""The relative error allowed to an observable that training accumulates. Fixed ones are taken as exact."""

free_axes = cache(op.free_axes)


class Pending(Exception):
    """The formula needs a time, or a value at a time, that the run has not reached."""


def is_temporal(formula: sympy.Basic) -> bool:
    return isinstance(formula, op.At | op.First) or (isinstance(formula, op.Binder) and bool(formula.window))


@cache
def _is_measured(formula: sympy.Basic) -> bool:
    return bool(formula.has(Observable, Axis, op.Where, op.At))


@cache
def _is_estimated(formula: sympy.Basic) -> bool:
    return any(observable.uncertainty for observable in formula.atoms(Observable))


@dataclass
class Scope:
    """What stays the same through one run: parameters, the order of axes, and values already known."""

    point: Point
    layout: tuple[Axis, ...]
    known: dict[sympy.Basic, Any] = field(default_factory=dict)

    def dimensions(self, axes: tuple[Axis, ...]) -> tuple[int, ...]:
        return tuple(self.layout.index(axis) for axis in axes)

    def arrange(self, array: Any, axes: tuple[Axis, ...]) -> Any:
        padded = np.reshape(array, np.shape(array) + (1,) * (len(self.layout) - len(axes)))
        return np.moveaxis(padded, range(len(axes)), self.dimensions(axes))


@dataclass
class Frame:
    """Evaluates at the times `start <= t < stop` of a stretch. With `single`, that is one time, on demand."""

    scope: Scope
    stretch: Stretch
    start: int
    stop: int
    single: bool = False
    _seen: dict[sympy.Basic, Any] = field(default_factory=dict)

    @property
    def times(self) -> Any:
        return self.scope.arrange(np.arange(self.start, self.stop, dtype=float), (t,))

    def __call__(self, formula: sympy.Basic) -> Any:
        """A `Precise` for a quantity, a `Truth` for a relation."""
        values = self._seen if t in free_axes(formula) else self.scope.known
        if formula not in values:
            if is_temporal(formula):
                raise Pending(formula)
            values[formula] = (self._quantity if isinstance(formula, sympy.Expr) else self._relation)(formula)
        return values[formula]

    def _read(self, name: str, observable: Observable) -> Any:
        axes = observable.axes
        if observable.fixed or self.single:
            array = np.array(self.stretch.at(name, self.start), dtype=float)
        else:
            offset = self.stretch.start
            array = np.asarray(self.stretch.series(name), dtype=float)[
                self.start - offset : self.stop - offset
            ]
            axes = (t, *axes)
        if array.ndim != len(axes):
            raise InputError(f"the trainer gave {name} with shape {array.shape}, but its axes are {axes}")
        return self.scope.arrange(array, axes)

    def _observable(self, observable: Observable) -> Precise:
        array = self._read(observable.name, observable)
        if observable.uncertainty:
            return Precise(array, None, self._read(observable.uncertainty, observable))
        return precise.exactly(array) if observable.fixed else Precise(array, None, ROUNDING * np.abs(array))

    def _number(self, expression: sympy.Expr) -> Precise:
        number = exact_value(expression, self.scope.point)
        high = np.float64(number)
        if not np.isfinite(high):
            return Precise(high, None, 0.0)
        low = np.float64(number - sympy.Rational(*Fraction(high).as_integer_ratio()))
        return Precise(high, low, UNIT * abs(low))

    def _quantity(self, expression: Any) -> Precise:
        if not _is_measured(expression):
            return self._number(expression)
        match expression:
            case Observable():
                return self._observable(expression)
            case Axis() if expression == t:
                return precise.exactly(self.times)
            case Axis() if expression.values:
                return precise.exactly(self.scope.arrange(np.array(expression.values, float), (expression,)))
            case op.Definition():
                return self(expression.args[1])
            case op.MaxOver() if expression.body.is_Add:
                dimensions = self.scope.dimensions(expression.axes)
                terms = precise.contenders(list(map(self, expression.body.args)), dimensions)
                return precise.largest(reduce(operator.add, terms), dimensions)
            case op.Reduction():
                return reduced(expression, self(expression.body), self.scope.dimensions(expression.axes))
            case op.Where():
                condition, then, otherwise = map(self, expression.args)
                chosen = precise.select(condition.score >= 0, then, otherwise)
                return precise.select(condition.score == truth.UNKNOWN, precise.exactly(np.nan), chosen)
            case sympy.Pow():
                return self._power(*expression.args)
        if type(expression) not in _FUNCTIONS:
            raise InputError(f"{expression} cannot be measured on a run")
        return _FUNCTIONS[type(expression)](*map(self, expression.args))

    def _power(self, base: sympy.Expr, exponent: sympy.Expr) -> Precise:
        if _is_measured(exponent):
            return precise.exp(self(exponent) * precise.log(self(base)))
        number = exact_value(exponent, self.scope.point)
        if number.is_Integer:
            return precise.power(self(base), int(number))
        return precise.monotone(lambda x: x ** float(number), self(base))

    def _compare(self, relation: Relational, lhs: Precise, rhs: Precise) -> Truth:
        time = self.times if t in free_axes(relation) else np.nan
        return truth.compare(lhs, relation.rel_op, rhs, time=time, estimated=_is_estimated(relation))

    def _relation(self, relation: Any) -> Truth:
        match relation:
            case Relational():
                return self._compare(relation, self(relation.lhs), self(relation.rhs))
            case sympy.And() | sympy.Or():
                every = isinstance(relation, sympy.And)
                return reduce(lambda a, b: truth.combine(a, b, every=every), map(self, relation.args))
            case op.Quantifier():
                return self._quantified(relation)
        raise InputError(f"{relation} cannot be judged on a run; use comparisons, &, |, for_all and exists")

    def _quantified(self, relation: op.Quantifier) -> Truth:
        every = isinstance(relation, op.ForAll)
        body, dimensions = relation.body, self.scope.dimensions(relation.axes)
        if isinstance(body, Relational) and body.rel_op in ("<", "<=", ">", ">="):
            # Against a bound that is the same for every element, only the extreme one needs comparing.
            varies = [not free_axes(side).isdisjoint(relation.axes) for side in body.args]
            if not all(varies):
                sides, side = [self(body.lhs), self(body.rhs)], varies.index(True)
                top = (body.args[side] == body.lts) == every
                sides[side] = _extreme(sides[side], dimensions, top=top)
                return self._compare(body, *sides)
        return truth.quantify(self(body), dimensions, every=every)


def _extreme(x: Precise, dimensions: tuple[int, ...], *, top: bool) -> Precise:
    return precise.largest(x, dimensions) if top else -precise.largest(-x, dimensions)


def reduced(reduction: op.Reduction, x: Precise, dimensions: tuple[int, ...]) -> Precise:
    if isinstance(reduction, op.MaxOver | op.MinOver):
        return _extreme(x, dimensions, top=isinstance(reduction, op.MaxOver))
    result = precise.total(x, dimensions)
    if isinstance(reduction, op.MeanOver):
        return result * precise.reciprocal(precise.exactly(np.float64(x.high.size // result.high.size)))
    return result


_FUNCTIONS: dict[type, Any] = {
    sympy.Add: lambda *terms: reduce(operator.add, terms),
    sympy.Mul: lambda *factors: reduce(operator.mul, factors),
    sympy.Max: lambda *terms: reduce(precise.larger, terms),
    sympy.Min: lambda *terms: -reduce(precise.larger, map(operator.neg, terms)),
    sympy.Abs: abs,
    sympy.exp: precise.exp,
    sympy.log: precise.log,
}
