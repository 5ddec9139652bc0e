"""Every place where a term in one variable can change sign.

Between the zeros of its derivative a function is monotone, so it has at most one zero there, and its values
at the two ends say whether it has one. Dividing first by a well-chosen coefficient makes the derivative
simpler than the function, so the recursion ends. Points of contact and unbounded ranges need nothing more.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key
from itertools import pairwise
from typing import NamedTuple

from flint import arb, fmpq

from theorycheck.solvers.inequalities.budget import Budget
from theorycheck.solvers.inequalities.formulas import Constraint, domain
from theorycheck.solvers.inequalities.limits import limit
from theorycheck.solvers.inequalities.numbers import magnitude, simplest_between
from theorycheck.solvers.inequalities.solving import linear_in, zeros
from theorycheck.terms.normal.algebra import (
    closed_sign,
    derivative,
    evidently_positive,
    quotient,
    substituted,
)
from theorycheck.terms.normal.balls import Balls, ball_sign, dyadic
from theorycheck.terms.normal.factoring import factored
from theorycheck.terms.normal.sums import ONE, ZERO, Atom, Term, Undefined, as_fmpq, constant

_ROOT_BITS = 80
_MAX_DERIVATIVES = 40
_PRIORITY = {"erf": 4, "log": 3, "exp": 2, "abs": 1, "group": 1, "variable": 0}


class Unresolved(Exception):
    """A sign, a limit or the order of two points could not be established."""


@dataclass(frozen=True, eq=False)
class Cut:
    """One real number between two rationals: in closed form, or as the only zero of a factor there."""

    lo: fmpq
    hi: fmpq
    exact: Term | None = None
    zero_of: Term | None = None

    @property
    def ball(self) -> arb:
        return arb(self.lo).union(arb(self.hi))


class Isolation(NamedTuple):
    """How the zeros of `factor` were found: divided by `divisor`, it is monotone between `turns`."""

    factor: Term
    divisor: Term
    slope: Term
    turns: tuple[Cut, ...]
    zeros: tuple[Cut, ...]


def _at(number: fmpq) -> Cut:
    return Cut(number, number, constant(number))


def cut_at(closed: Term) -> Cut:
    if closed.rational is not None:
        return _at(closed.rational)
    ball = Balls({}).of(closed)
    lo, hi = dyadic(ball.lower()), dyadic(ball.upper())
    if lo is None or hi is None:
        raise Unresolved
    return Cut(lo, hi, closed)


def compare(left: Cut, right: Cut) -> int:
    if left is right:
        return 0
    if left.hi < right.lo or right.hi < left.lo:
        return -1 if left.hi < right.lo else 1
    # Two different numbers with overlapping enclosures would leave no room for a sample between them.
    if left.exact is None or right.exact is None or closed_sign(left.exact - right.exact) != 0:
        raise Unresolved
    return 0


def inside(left: Cut | None, right: Cut | None) -> Cut:
    return _at(simplest_between(None if left is None else left.hi, None if right is None else right.lo))


def divisor_for(term: Term, atom: Atom) -> Term:
    """After division by this, the derivative has fewer powers of `atom`."""
    coefficients = list(term.by_power(atom).values())
    return coefficients[-1] if atom.kind in ("log", "erf") else coefficients[0]


def outermost_atoms(term: Term, variable: Atom) -> list[Atom]:
    """Those that depend on the variable and lie inside no other, the hardest first."""
    moving = [atom for atom in term.atoms if variable in atom.variables]
    nested = {inner for atom in moving for inner, _ in atom.argument.powers}
    return sorted((a for a in moving if a not in nested), key=lambda a: (-_PRIORITY[a.kind], -a.depth, a))


class SignChart:
    """Over the open interval from `start` to `stop`, where None is infinite."""

    def __init__(self, variable: Atom, start: Cut | None, stop: Cut | None, budget: Budget) -> None:
        self.variable, self.start, self.stop = variable, start, stop
        self.arguments: list[Isolation] = []
        self._budget = budget
        self._cuts: dict[Term, list[Cut]] = {}
        self._nesting = 0

    def cuts(self, terms: Iterable[Term]) -> list[Cut]:
        """In order. Between two of them each term has one sign, or is nowhere defined."""
        found = []
        for term in terms:
            self._budget.spend(10 * term.size)
            for base, _ in factored(term).powers:
                if base.variables:
                    if base not in self._cuts:
                        self._cuts[base] = self._cuts_of_factor(base)
                    found += self._cuts[base]
        return _merged(found)

    def sign(self, term: Term, at: Cut) -> int | None:
        """None where the term is undefined."""
        form = factored(term)
        result = form.sign
        for base, exponent in form.powers:
            sign = self._sign_of_factor(base, at)
            if sign is None or (sign == 0 and exponent < 0) or (sign < 0 and not isinstance(exponent, int)):
                return None
            result *= sign if exponent % 2 == 1 else abs(sign)
        return result

    def _meets(self, guards: Iterable[Constraint], at: Cut) -> bool:
        return all(self.sign(guard.term, at) in guard.signs for guard in guards)

    def _sign_of_factor(self, base: Term, at: Cut) -> int | None:
        if base == at.zero_of:
            return 0
        self._budget.spend(3 + base.size)
        sign = ball_sign(Balls({self.variable: at.ball}).of(base))
        if sign is not None:
            return sign
        if not self._meets(domain(base), at):
            return None
        if evidently_positive(base):
            return 1
        if at.exact is not None:
            self._budget.spend(30 * base.size)
            sign = closed_sign(substituted(base, {self.variable: at.exact}))
        if sign is None:
            raise Unresolved
        return sign

    def _cuts_of_factor(self, base: Term) -> list[Cut]:
        corners = self.cuts(guard.term for guard in domain(base, self.variable))
        if evidently_positive(base) or (base.atom is not None and base.atom.kind == "abs"):
            return corners
        if (line := linear_in(base, self.variable)) is not None and closed_sign(line[0]):
            root = cut_at(quotient(-line[1], line[0]))
            return [root] if _strictly_between(self.start, root, self.stop) else []
        self._nesting += 1
        if self._nesting > _MAX_DERIVATIVES:
            raise Unresolved
        divisor = divisor_for(base, outermost_atoms(base, self.variable)[0])
        if base.atom is not None or divisor.rational is not None:
            divisor = ONE
        self._budget.spend(20 * base.size * divisor.size)
        scaled = quotient(base, divisor)
        slope = derivative(scaled, self.variable)
        turns = _merged(corners + self.cuts([divisor, slope]))
        self._nesting -= 1
        found = [turn for turn in turns if turn not in corners and self._vanishes(base, turn, corners)]
        for left, right in pairwise([self.start, *turns, self.stop]):
            found += self._zero_between(left, right, base, divisor, scaled, slope)
        found = _merged(found)
        self.arguments.append(Isolation(base, divisor, slope, tuple(turns), tuple(found)))
        return _merged(corners + found)

    def _vanishes(self, base: Term, turn: Cut, corners: list[Cut]) -> bool:
        return all(compare(turn, corner) for corner in corners) and self._sign_of_factor(base, turn) == 0

    def _zero_between(
        self, left: Cut | None, right: Cut | None, base: Term, divisor: Term, scaled: Term, slope: Term
    ) -> list[Cut]:
        """`scaled`, which is base/divisor, is strictly monotone or constant from `left` to `right`."""
        sample = inside(left, right)
        sign = self._sign_of_factor(base, sample)
        if sign is None:
            return []
        below, rising = self.sign(divisor, sample), self.sign(slope, sample)
        smooth = self._meets(domain(base, self.variable), sample)
        if not below or rising is None or not smooth:
            raise Unresolved
        if sign == 0 or rising == 0:
            return [sample] if rising else []
        side = -sign * below * rising
        end = right if side > 0 else left
        final = None if end is None else ball_sign(Balls({self.variable: end.ball}).of(base))
        if not final:
            final = self._limit_sign(scaled, end, side)
            final = None if final is None else final * below
        if final in (sign, 0):
            return []
        for candidate in self._closed_forms(base):
            if _strictly_between(left, candidate, right) and self._sign_of_factor(base, candidate) == 0:
                return [candidate]
        return [self._bisected(base, sign, *self._bracket(base, sign, sample.lo, end, side))]

    def _limit_sign(self, scaled: Term, end: Cut | None, side: int) -> int | None:
        if end is not None and end.exact is None:
            return None
        if end is not None and self._meets(domain(scaled), end):
            return self.sign(scaled, end)
        value = limit(
            scaled, self.variable, None if end is None else end.exact, side, closed_sign, self._budget
        )
        return closed_sign(value) if isinstance(value, Term) else value

    def _closed_forms(self, base: Term) -> Iterator[Cut]:
        self._budget.spend(100 * base.size)
        for closed in (ZERO, ONE, *zeros(base, self.variable)):
            with suppress(Unresolved, Undefined):
                if all(closed_sign(guard.term) in guard.signs for guard in domain(closed)):
                    yield cut_at(closed)

    def _bracket(self, base: Term, sign: int, start: fmpq, end: Cut | None, side: int) -> tuple[fmpq, fmpq]:
        """Walk towards the end in ever longer strides, until the sign changes."""
        near = start
        for stride in range(13):
            factor = fmpq(2) ** 2**stride
            if end is None:
                far = start + side * (1 + abs(start)) * factor
            else:
                edge = end.lo if side > 0 else end.hi
                far = edge + (start - edge) / factor
            found = self._sign_of_factor(base, _at(far))
            if found != sign:
                return (far if found == 0 else near), far
            near = far
        raise Unresolved

    def _bisected(self, base: Term, sign: int, near: fmpq, far: fmpq) -> Cut:
        """The factor has `sign` at `near`, and the opposite at `far`."""
        for _ in range(4 * _ROOT_BITS):
            if abs(near - far) * 2**_ROOT_BITS <= abs(near):
                break
            middle = (near + far) / 2
            if near * far > 0 and abs(magnitude(near / far)) > 3:
                middle = (1 if near > 0 else -1) * fmpq(10) ** ((magnitude(near) + magnitude(far)) // 2)
            self._budget.spend(3 + base.size)
            found = ball_sign(Balls({self.variable: arb(middle)}).of(base))
            if found is None:
                found = self._sign_of_factor(base, _at(middle))
            near, far = (middle, middle) if found == 0 else (middle, far) if found == sign else (near, middle)
        lo, hi = min(near, far), max(near, far)
        guess = lo if lo == hi else as_fmpq(Fraction(int(lo.p), int(lo.q)).limit_denominator(10**6))
        if lo <= guess <= hi and self._sign_of_factor(base, _at(guess)) == 0:
            return _at(guess)
        return Cut(lo, hi, None, base)


def _strictly_between(left: Cut | None, cut: Cut, right: Cut | None) -> bool:
    return (left is None or compare(left, cut) < 0) and (right is None or compare(cut, right) < 0)


def _merged(cuts: list[Cut]) -> list[Cut]:
    result: list[Cut] = []
    for cut in sorted(cuts, key=cmp_to_key(compare)):
        if not result or compare(result[-1], cut):
            result.append(cut)
    return result
