"""A polyhedron, in the logarithms of the variables, that contains every solution."""

import copy
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from typing import NamedTuple

from flint import fmpq, fmpz

from theorycheck.solvers.feasible.fixedpoint import HUGE, ONE, POINT, ROUNDING, STRICT, exp, log
from theorycheck.solvers.feasible.monomial import Bound, log_constant, unknowns
from theorycheck.solvers.simplex import Polyhedron, Vector, dot, fraction, sparse
from theorycheck.terms.normal.sums import Atom, Term, raised

_MOST_ROUNDS = 30
_WORTHWHILE = fmpq(ONE >> 20)
_LARGE_INTEGER = fmpq(log(10**6))
_LOG_OF_HUGE = fmpq(log(HUGE // ONE))
_HAIR = Fraction(1, 1 << 300)


class _Form(NamedTuple):
    """The logarithm of a monomial: a coefficient for each column, and a constant."""

    sides: dict[int, tuple[Vector, str]]
    """The coefficients times -1 and 1, each with its text as a key."""
    constant: fmpq


class _Extreme(NamedTuple):
    """The maximum of a vector, a vertex that reaches it, and how many rows there were when that was known."""

    most: fmpq
    vertex: list[fmpq]
    rows: int


# Every region of a search meets the same few monomials and ends.
@lru_cache(maxsize=4096)
def _form(of: Term, columns: tuple[Atom, ...]) -> _Form:
    vectors = {side: sparse([side * unknowns(of).get(each, 0) for each in columns]) for side in (-1, 1)}
    return _Form({side: (vector, str(vector)) for side, vector in vectors.items()}, fmpq(log_constant(of)))


@lru_cache(maxsize=4096)
def _whole(end: fmpz, side: int) -> fmpq:
    value = exp(int(end))
    return fmpq(log(floor(value + _HAIR) if side > 0 else ceil(value - _HAIR)))


@lru_cache(maxsize=4096)
def _log(end: fmpz) -> fmpq:
    return fmpq(log(Fraction(int(end), ONE)))


@lru_cache(maxsize=4096)
def _exp(end: fmpz) -> fmpq:
    return fmpq(int(exp(int(end)) * ONE))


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
        self._columns = (*variables, *logs)
        self._strict = strict
        self._polyhedron = Polyhedron(len(self._columns))
        self._rows: list[tuple[Vector, fmpq]] = []
        self._extremes: dict[str, _Extreme] = {}
        self._tightest: dict[str, int] = {}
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

    def end(self, of: Term, side: int) -> Fraction | None:
        """The lower (-1) or upper (1) end of the logarithm of a monomial, if it has one."""
        return None if (end := self._end(self._form(of), side)) is None else fraction(end)

    def range(self, of: Term) -> tuple[Fraction | None, Fraction | None]:
        return self.end(of, -1), self.end(of, 1)

    def capped(self, of: Term, logarithm: Fraction | int) -> "Region":
        region = self._copy()
        region._impose(self._form(of), 1, int(logarithm))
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

    def _cuts(self) -> Iterator[tuple[_Form, int, fmpq]]:
        for side in (-1, 1):
            for form in self._integers.values():
                end = self._end(form, side)
                if end is not None and end < _LARGE_INTEGER:
                    whole = _whole(end.trunc(), side)
                    if abs(whole - end) > POINT:
                        yield form, side, whole
            for base, (outer, inner) in self._logs.items():
                end = self._end(inner, side)
                # Near zero the logarithm would magnify rounding errors beyond what bounds allow for.
                if end is not None and end > _WORTHWHILE:
                    if side < 0:
                        self._positive |= {base}
                    if base in self._positive:
                        yield from self._if_better(outer, side, _log(end.trunc()))
                end = self._end(outer, side) if base in self._positive else None
                if end is not None and abs(end) < _LOG_OF_HUGE:
                    yield from self._if_better(inner, side, _exp(end.trunc()))

    def _if_better(self, form: _Form, side: int, end: fmpq) -> Iterator[tuple[_Form, int, fmpq]]:
        known = self._end(form, side)
        if known is None or side * (known - end) > _WORTHWHILE:
            yield form, side, end

    def _admit(self, bound: Bound) -> None:
        self._impose(self._form(bound.monomial), 1, -STRICT if bound.strict and self._strict else 0)

    def _impose(self, form: _Form, side: int, end: fmpq | int) -> None:
        """Of parallel rows only the tightest is kept, since each costs time in every pivot."""
        (vector, key), bound = form.sides[side], side * (end - form.constant) + ROUNDING
        rival = self._tightest.get(key)
        if self.empty or (rival is not None and self._rows[rival][1] <= bound):
            return
        self._tightest[key] = len(self._rows)
        self._rows.append((vector, bound))
        if self._polyhedron.add(vector, bound) and rival is not None:
            self._polyhedron.forget(rival)

    def _end(self, form: _Form, side: int) -> fmpq | None:
        vector, key = form.sides[side]
        known = self._extremes.get(key)
        if known is not None and self._still_inside(known):
            most, vertex = known.most, known.vertex
        else:
            most, vertex = self._polyhedron.maximum(vector), self._polyhedron.vertex()
            if most is None:
                return None
        self._extremes[key] = _Extreme(most, vertex, len(self._rows))
        return form.constant + most if side > 0 else form.constant - most

    def _still_inside(self, extreme: _Extreme) -> bool:
        """A region only shrinks, so an end stands for as long as its vertex does."""
        return all(dot(vector, extreme.vertex) <= bound for vector, bound in self._rows[extreme.rows :])

    def _form(self, of: Term) -> _Form:
        return _form(of, self._columns)

    def _copy(self) -> "Region":
        twin = copy.copy(self)
        twin._polyhedron = self._polyhedron.copy()
        twin._rows, twin._extremes, twin._tightest = self._rows[:], dict(self._extremes), dict(self._tightest)
        return twin
