"""Boxes, which may be unbounded: the one that constraints allow, and the range of a term over one.

Ends are floats, always rounded outwards. Most questions repeat, so answers are kept.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import compress, product
from math import inf, isfinite, nextafter
from typing import NamedTuple

from flint import arb, ctx

from theorycheck.solvers.inequalities.formulas import Constraint
from theorycheck.solvers.inequalities.numbers import magnitude, rounded
from theorycheck.terms.normal.balls import PRECISION, Balls, dyadic
from theorycheck.terms.normal.signs import NONZERO, NULL, Signs
from theorycheck.terms.normal.sums import Atom, Exponent, Term, as_fmpq, constant, label, raised

_ROUNDS = 3
_MAX_MAGNITUDE = 60
_SIGNS = {flags: frozenset(compress((-1, 0, 1), flags)) for flags in product((False, True), repeat=3)}


class Interval(NamedTuple):
    lo: float
    hi: float

    @property
    def signs(self) -> Signs:
        return _SIGNS[self.lo < 0, self.lo <= 0 <= self.hi, self.hi > 0]

    def plus(self, other: "Interval") -> "Interval":
        return Interval(_sum(self.lo, other.lo, -inf), _sum(self.hi, other.hi, inf))

    def times(self, other: "Interval") -> "Interval":
        if self.lo >= 0 and other.lo >= 0:
            return Interval(_product(self.lo, other.lo, -inf), _product(self.hi, other.hi, inf))
        if self.hi <= 0 and self.lo < 0:
            return self.negated().times(other).negated()
        if other.hi <= 0 and other.lo < 0:
            return self.times(other.negated()).negated()
        pairs = [(a, b) for a in self for b in other]
        return Interval(
            min(_product(a, b, -inf) for a, b in pairs), max(_product(a, b, inf) for a, b in pairs)
        )

    def negated(self) -> "Interval":
        return Interval(-self.hi, -self.lo)

    def magnitude(self) -> "Interval":
        return Interval(max(self.lo, -self.hi, 0.0), max(-self.lo, self.hi))

    def power(self, exponent: Exponent) -> "Interval":
        """Over the part of the interval where the power is defined."""
        if exponent == 1:
            return self
        if exponent % 2 == 1 and self.lo < 0:
            if self.hi <= 0:
                return self.negated().power(exponent).negated()
            if exponent < 0:
                return EVERYTHING
            return Interval(
                -Interval(0, -self.lo).power(exponent).hi, Interval(0, self.hi).power(exponent).hi
            )
        size = self.magnitude() if isinstance(exponent, int) else Interval(max(self.lo, 0), max(self.hi, 0))
        return _power(size, exponent)


EVERYTHING = Interval(-inf, inf)
Box = Mapping[Atom, Interval]


def _sum(a: float, b: float, towards: float) -> float:
    value = a + b
    if value != value:
        return towards
    exact = a == 0 or b == 0 or (isfinite(value) and value - a == b and value - b == a)
    return value if exact else nextafter(value, towards)


def _product(a: float, b: float, towards: float) -> float:
    if a == 0 or b == 0:
        return 0.0
    if abs(a) == 1 or abs(b) == 1:
        return a * b
    value = nextafter(a * b, towards)
    return max(value, 0.0) if (a > 0) == (b > 0) else min(value, 0.0)


@lru_cache(maxsize=8192)
def _power(size: Interval, exponent: Exponent) -> Interval:
    ends = (0.0, inf) if exponent > 0 else (inf, 0.0)
    with ctx.workprec(PRECISION):
        lo, hi = _image(size, lambda ball: ball ** as_fmpq(exponent), {0.0: ends[0], inf: ends[1]})
    return Interval(max(lo, 0.0), hi)


@lru_cache(maxsize=8192)
def _coefficients(term: Term) -> tuple[Interval, ...]:
    with ctx.workprec(PRECISION):
        return tuple(around(arb(c)) for _, c in term.parts)


def around(ball: arb) -> Interval:
    if not ball.is_finite():
        return EVERYTHING
    middle = _float(ball.mid())
    if isfinite(middle) and ball == arb(middle):
        return Interval(middle, middle)
    lo, hi = nextafter(_float(ball.lower()), -inf), nextafter(_float(ball.upper()), inf)
    return Interval(max(lo, 0.0) if ball >= 0 else lo, min(hi, 0.0) if ball <= 0 else hi)


@lru_cache(maxsize=4096)
def rounded_end(end: float, digits: int, *, up: bool) -> Term | None:
    """An end as a short number, unless it is too large or too small to be of use as a bound."""
    number = dyadic(arb(end)) if isfinite(end) else None
    if number is None or abs(magnitude(number)) > _MAX_MAGNITUDE:
        return None
    return constant(rounded(number, digits, up=up))


def _float(exact: arb) -> float:
    try:
        return float(exact)
    except OverflowError:
        return inf if exact > 0 else -inf


def _image(interval: Interval, monotone: Callable[[arb], arb], limits: Mapping[float, float]) -> Interval:
    ends = [Interval(limits[e], limits[e]) if e in limits else around(monotone(arb(e))) for e in interval]
    lo, hi = min(end.lo for end in ends), max(end.hi for end in ends)
    return EVERYTHING if lo == inf or hi == -inf else Interval(lo, hi)


class Enclosure:
    """The values that terms take at those points of a box where they are defined."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self._powers: dict[str, Interval] = {}
        self._terms: dict[Term, Interval] = {}

    def of(self, term: Term) -> Interval:
        result = self._terms.get(term)
        if result is None:
            result = Interval(0.0, 0.0)
            for value, (_, monomial) in zip(_coefficients(term), term.labelled, strict=True):
                for name, atom, exponent in monomial:
                    value = value.times(self._powers.get(name) or self.of_power(atom, exponent))
                result = result.plus(value)
            self._terms[term] = result
        return result

    def of_power(self, atom: Atom, exponent: Exponent) -> Interval:
        name = label(atom, exponent)
        known = self._powers.get(name)
        if known is None:
            known = self._powers[name] = self._enclose(atom, exponent)
        return known

    def _enclose(self, atom: Atom, exponent: Exponent) -> Interval:
        if not atom.variables:
            return around(Balls({}).of(raised(atom, exponent)))
        if atom.kind == "exp":
            inner = self.of(atom.argument).times(around(arb(as_fmpq(exponent))))
            lo, hi = _image(Interval(min(inner.lo, 800), max(inner.hi, -800)), _exp, {-inf: 0.0, inf: inf})
            return Interval(max(lo, 0.0), hi)
        if exponent != 1:
            return self.of_power(atom, 1).power(exponent)
        if atom.kind == "variable":
            return self.box.get(atom, EVERYTHING)
        inner = self.of(atom.argument)
        if atom.kind == "erf":
            lo, hi = _image(inner, arb.erf, {-inf: -1.0, inf: 1.0})
            return Interval(max(lo, -1.0), min(hi, 1.0))
        if atom.kind == "log":
            return _image(inner.magnitude(), arb.log, {0.0: -inf, inf: inf})
        return inner.magnitude() if atom.kind == "abs" else inner


def _exp(ball: arb) -> arb:
    """Past the range of floats the result rounds to the same end, so the argument can be cut short."""
    return ball.max(arb(-800)).min(arb(800)).exp()


def bounding_box(constraints: Iterable[Constraint]) -> Box:
    """A box that holds every point that satisfies the constraints."""
    return _bounding_box(tuple(row for constraint in constraints for row in _rows(constraint)))


@dataclass(frozen=True, eq=False)
class _Edge:
    """slope * x^exponent + offset >= 0. The inputs are x, then the variables of the slope and the offset."""

    inputs: tuple[Atom, ...]
    exponent: Exponent
    slope: Term
    offset: Term


@lru_cache(maxsize=8192)
def _rows(constraint: Constraint) -> tuple[_Edge, ...]:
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
                    rows.append(_Edge(inputs, exponent, groups[monomial], offset))
    return tuple(rows)


@lru_cache(maxsize=1024)
def _bounding_box(rows: tuple[_Edge, ...]) -> Box:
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
def _narrowed(row: _Edge, sides: tuple[Interval | None, ...]) -> Interval | None:
    over = Enclosure({variable: side for variable, side in zip(row.inputs, sides, strict=True) if side})
    old = sides[0] or EVERYTHING
    with ctx.workprec(PRECISION):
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
