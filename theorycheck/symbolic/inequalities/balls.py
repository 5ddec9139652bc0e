"""Terms evaluated in ball arithmetic."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from flint import arb, ctx, fmpq

from theorycheck.symbolic.inequalities.terms import Atom, Exponent, Term, as_fmpq

PRECISION = 256


@contextmanager
def precision(bits: int) -> Iterator[None]:
    saved, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = saved


class Balls:
    """Values at one point. A term that may be undefined there has a value that is not finite."""

    def __init__(self, point: Mapping[Atom, arb]) -> None:
        self._atoms = dict(point)
        self._powers: dict[tuple[Atom, Exponent], arb] = {}

    def of(self, term: Term) -> arb:
        result = arb(0)
        for monomial, c in term.parts:
            value = arb(c)
            for power in monomial:
                known = self._powers.get(power)
                if known is None:
                    known = self._powers[power] = self._power(*power)
                value *= known
            result += value
        return result

    def _power(self, atom: Atom, exponent: Exponent) -> arb:
        if atom.kind == "exp":
            return (self.of(atom.argument) * as_fmpq(exponent)).exp()
        value = self._atoms.get(atom)
        if value is None:
            value = self._atoms[atom] = self._atom(atom)
        if exponent == 1 or (value.is_zero() and exponent > 0):
            return value
        if not isinstance(exponent, int):
            return value ** as_fmpq(exponent) if value > 0 else arb.nan()
        if exponent > 0 and 0 in value:
            return arb(0, (abs(value).upper() ** exponent).upper())
        return value**exponent

    def _atom(self, atom: Atom) -> arb:
        if atom.kind == "variable":
            raise KeyError(atom)
        if atom.kind == "pi":
            return arb.pi()
        inner = self.of(atom.argument)
        if atom.kind == "erf":
            return inner.erf()
        return inner if atom.kind == "group" else abs(inner) if atom.kind == "abs" else abs(inner).log()


def ball_sign(ball: arb) -> int | None:
    """None where the ball does not say: a comparison of overlapping balls is false both ways."""
    return 1 if ball > 0 else -1 if ball < 0 else 0 if ball.is_zero() else None


def nonzero_sign(closed: Term) -> int | None:
    """The sign of a term without variables, if enough digits show it to be away from zero."""
    for bits in (PRECISION, 16 * PRECISION):
        with precision(bits):
            if sign := ball_sign(Balls({}).of(closed)):
                return sign
    return None


def dyadic(exact: arb) -> fmpq | None:
    """The midpoint as a rational, unless its exponent is out of reach."""
    if not exact.is_finite():
        return None
    mantissa, exponent = exact.mid().man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent) if abs(exponent) < 10_000 else None
