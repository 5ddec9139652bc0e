"""The box that constraints confine their variables to. Most questions repeat, so answers are kept."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import inf

from theorycheck.solvers.inequalities.balls import PRECISION, precision
from theorycheck.solvers.inequalities.formulas import NONZERO, NULL, Constraint
from theorycheck.solvers.inequalities.intervals import EVERYTHING, Box, Enclosure, Interval
from theorycheck.solvers.inequalities.terms import Atom, Exponent, Term

_ROUNDS = 3


def bounding_box(constraints: Iterable[Constraint]) -> Box:
    """A box that holds every point that satisfies the constraints."""
    return _bounding_box(tuple(row for constraint in constraints for row in _rows(constraint)))


@dataclass(frozen=True, eq=False)
class _Row:
    """slope * x^exponent + offset >= 0. The inputs are x, then the variables of the slope and the offset."""

    inputs: tuple[Atom, ...]
    exponent: Exponent
    slope: Term
    offset: Term


@lru_cache(maxsize=8192)
def _rows(constraint: Constraint) -> tuple[_Row, ...]:
    if constraint.signs == NONZERO:
        return ()
    rows = []
    for term in (constraint.term, -constraint.term)[: 2 if constraint.signs == NULL else 1]:
        for variable in sorted(term.variables):
            groups = term.collected(variable)
            offset = groups.pop((), Term({}))
            if len(groups) == 1 and len(monomial := next(iter(groups))) == 1:
                atom, exponent = monomial[0]
                if atom == variable and exponent > 0:
                    inputs = variable, *sorted(term.variables - {variable})
                    rows.append(_Row(inputs, exponent, groups[monomial], offset))
    return tuple(rows)


@lru_cache(maxsize=1024)
def _bounding_box(rows: tuple[_Row, ...]) -> Box:
    box: dict[Atom, Interval] = {}
    for _ in range(_ROUNDS):
        before = dict(box)
        for row in rows:
            if (side := _narrowed(row, tuple(map(box.get, row.inputs)))) is not None:
                box[row.inputs[0]] = side
        if box == before:
            break
    return box


@lru_cache(maxsize=16384)
def _narrowed(row: _Row, sides: tuple[Interval | None, ...]) -> Interval | None:
    over = Enclosure({variable: side for variable, side in zip(row.inputs, sides, strict=True) if side})
    old = sides[0] or EVERYTHING
    with precision(PRECISION):
        new = _solved(old, row.exponent, over.of(row.slope), over.of(row.offset))
    lo, hi = max(old.lo, new.lo), min(old.hi, new.hi)
    # An empty box would show a contradiction, but that is for a method that can explain it.
    return Interval(lo, hi) if lo <= hi else None


def _solved(old: Interval, exponent: Exponent, slope: Interval, offset: Interval) -> Interval:
    """Where slope * x^exponent + offset can be at least zero."""
    if 0 in slope.signs:
        return EVERYTHING
    edge = offset.negated().times(slope.power(-1))
    allowed = Interval(edge.lo, inf) if slope.lo > 0 else Interval(-inf, edge.hi)
    if exponent == 1:
        return allowed
    size = Interval(max(allowed.lo, 0.0), max(allowed.hi, 0.0)).power(Fraction(1) / exponent)
    if old.lo >= 0 or not isinstance(exponent, int):
        return size
    return Interval(-size.hi if exponent % 2 == 0 else -inf, size.hi)
