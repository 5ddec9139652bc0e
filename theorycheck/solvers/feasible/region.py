"""A polyhedron, in the logarithms of the variables, that contains every solution."""

import copy
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from math import ceil, floor, lcm
from typing import NamedTuple

from theorycheck.solvers.feasible.fixedpoint import HUGE, ONE, POINT, ROUNDING, STRICT, exp, log
from theorycheck.solvers.feasible.monomial import Bound, log_constant, unknowns
from theorycheck.solvers.simplex import Polyhedron
from theorycheck.terms.normal.sums import Atom, Term, raised

_MOST_ROUNDS = 30
_WORTHWHILE = ONE >> 20
_LARGE_INTEGER = log(10**6)
_HAIR = Fraction(1, 1 << 300)

Form = tuple[list[Fraction | int], int]
"""The logarithm of a monomial: a coefficient for each column, and a constant."""


class _Extreme(NamedTuple):
    """The end of a range, a vertex that reaches it, and how many rows there were when that was known."""

    end: Fraction
    vertex: list[int]
    denominator: int
    rows: int


class Region:
    """Each factor log(u) is a column of its own, tied to u only through the ends of their two ranges.

    Those ends are passed back and forth, and the ranges of integers rounded, until little moves. A
    bound with a logarithm in it waits until that is known to be positive. With `strict` off every step
    rounds outwards, so an empty region proves that there is no solution.
    """

    def __init__(
        self, bounds: Sequence[Bound], variables: Sequence[Atom], integers: Collection[Atom], *, strict: bool
    ) -> None:
        logs = list(dict.fromkeys(base for bound in bounds for base in bound.logs))
        self._columns = [*variables, *logs]
        self._strict = strict
        self._polyhedron = Polyhedron(len(self._columns))
        self._rows: list[tuple[list[tuple[int, int]], int]] = []
        self._extremes: dict[tuple[int, tuple[Fraction | int, ...]], _Extreme] = {}
        self._logs = {base: (self._form(raised(base)), self._form(base.argument)) for base in logs}
        self._integers = {s: self._form(raised(s)) for s in variables if s in integers}
        self._waiting = [bound for bound in bounds if bound.logs]
        self._positive: frozenset[Atom] = frozenset()
        for form in self._integers.values():
            self._impose(form, -1, 0)
        for bound in bounds:
            if not bound.logs:
                self._admit(bound)
        self._tighten()

    @property
    def empty(self) -> bool:
        return self._polyhedron.conflict is not None

    def range(self, of: Term) -> tuple[Fraction | None, Fraction | None]:
        """The ends of the logarithm of a monomial; None where there is none."""
        form = self._form(of)
        return self._end(form, -1), self._end(form, 1)

    def capped(self, of: Term, logarithm: Fraction | int) -> "Region":
        region = self._copy()
        region._impose(self._form(of), 1, logarithm)
        return region._tighten()

    def fixed(self, variable: Atom, value: Fraction) -> "Region":
        region, form = self._copy(), self._form(raised(variable))
        region._integers = {s: f for s, f in self._integers.items() if s != variable}
        for side in (-1, 1):
            region._impose(form, side, log(value))
        return region._tighten()

    def _tighten(self) -> "Region":
        for _ in range(_MOST_ROUNDS):
            moved = False
            for form, side, end in () if self.empty else self._cuts():
                self._impose(form, side, end)
                moved = True
                if self.empty:
                    return self
            ready = [bound for bound in self._waiting if self._positive.issuperset(bound.logs)]
            self._waiting = [bound for bound in self._waiting if bound not in ready]
            for bound in ready:
                self._admit(bound)
            if not moved and not ready:
                break
        return self

    def _cuts(self) -> Iterator[tuple[Form, int, Fraction | int]]:
        for side in (-1, 1):
            for form in self._integers.values():
                end = self._end(form, side)
                if end is not None and end < _LARGE_INTEGER:
                    value = exp(end)
                    whole = log(floor(value + _HAIR) if side > 0 else ceil(value - _HAIR))
                    if abs(whole - end) > POINT:
                        yield form, side, whole
            for base, (outer, inner) in self._logs.items():
                end = self._end(inner, side)
                # Near zero the logarithm would magnify rounding errors beyond what bounds allow for.
                if end is not None and end > _WORTHWHILE:
                    if side < 0:
                        self._positive |= {base}
                    if base in self._positive:
                        yield from self._if_better(outer, side, log(Fraction(int(end), ONE)))
                end = self._end(outer, side) if base in self._positive else None
                if end is not None and abs(end) < log(HUGE // ONE):
                    yield from self._if_better(inner, side, int(exp(end) * ONE))

    def _if_better(self, form: Form, side: int, end: int) -> Iterator[tuple[Form, int, int]]:
        known = self._end(form, side)
        if known is None or side * (known - end) > _WORTHWHILE:
            yield form, side, end

    def _admit(self, bound: Bound) -> None:
        self._impose(self._form(bound.monomial), 1, -STRICT if bound.strict and self._strict else 0)

    def _impose(self, form: Form, side: int, end: Fraction | int) -> None:
        vector, constant = form
        scale = lcm(*(entry.denominator for entry in vector))
        row = [side * entry.numerator * (scale // entry.denominator) for entry in vector]
        bound = (side * (int(end) - constant) + ROUNDING) * scale
        self._polyhedron.add(row, bound)
        self._rows.append(([(column, weight) for column, weight in enumerate(row) if weight], bound))

    def _end(self, form: Form, side: int) -> Fraction | None:
        vector, constant = form
        key = side, tuple(vector)
        known = self._extremes.get(key)
        if known is not None and self._still_inside(known):
            end, vertex = known.end, (known.vertex, known.denominator)
        else:
            if (found := self._polyhedron.maximum([side * entry for entry in vector])) is None:
                return None
            end, vertex = side * found, self._polyhedron.vertex()
        self._extremes[key] = _Extreme(end, *vertex, len(self._rows))
        return end + constant if constant else end

    def _still_inside(self, extreme: _Extreme) -> bool:
        """A region only shrinks, so an end stands for as long as its vertex does."""
        return all(
            sum(weight * extreme.vertex[column] for column, weight in row) <= bound * extreme.denominator
            for row, bound in self._rows[extreme.rows :]
        )

    def _form(self, of: Term) -> Form:
        powers = {b: int(p) if p.denominator == 1 else p for b, p in unknowns(of).items()}
        return [powers.get(column, 0) for column in self._columns], log_constant(of)

    def _copy(self) -> "Region":
        twin = copy.copy(self)
        twin._polyhedron = self._polyhedron.copy()
        twin._rows, twin._extremes = self._rows[:], dict(self._extremes)
        return twin
