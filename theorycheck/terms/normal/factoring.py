"""A term as a product of powers of irreducible factors, over a common denominator."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import lcm

from flint import fmpq, fmpq_mpoly_ctx

from theorycheck.terms.normal.sums import Atom, Exponent, Monomial, Term, as_exponent, raised, rational_power

_MAX_DEGREE = 64
_MAX_TERMS = 600


@dataclass(frozen=True)
class Factored:
    """A base is an atom, a sum, or a whole number under a root. Under a fraction it is not negative."""

    coefficient: fmpq
    powers: tuple[tuple[Term, Exponent], ...]

    @property
    def sign(self) -> int:
        """Of the coefficient."""
        return int(self.coefficient > 0) - int(self.coefficient < 0)


@lru_cache(maxsize=4096)
def factored(term: Term) -> Factored:
    found: list[tuple[Term, Exponent]] = []
    # Clearing a denominator multiplies out its group, which can uncover a new common factor.
    while term.parts and (common := _common_monomial(term)):
        found += [(atom.argument if atom.kind == "group" else raised(atom), e) for atom, e in common]
        term = term * Term({tuple((atom, -e) for atom, e in common): fmpq(1)})
    if not term.parts:
        return Factored(fmpq(0), ())
    coefficient = term.rational
    if coefficient is None:
        coefficient, irreducible = _irreducible_factors(term)
        found += irreducible
    powers: dict[Term, Exponent] = {}
    for base, exponent in found:
        if isinstance(exponent, int):
            scale, base = _primitive(base)
            coefficient *= rational_power(scale, exponent)
        powers[base] = as_exponent(powers.get(base, 0) + exponent)
    return Factored(coefficient, tuple(sorted(((b, e) for b, e in powers.items() if e), key=_order)))


def _primitive(term: Term) -> tuple[fmpq, Term]:
    """A scale, and the multiple of `term` with coprime whole coefficients of which the last is positive."""
    scale = fmpq(0)
    for _, c in term.parts:
        scale = fmpq(scale.p.gcd(c.p), scale.q.lcm(c.q))
    if term.parts[-1][1] < 0:
        scale = -scale
    return scale, term if scale == 1 else term.scaled(1 / scale)


def _order(power: tuple[Term, Exponent]) -> tuple[int, str]:
    return power[0].size, power[0].key


def _common_monomial(term: Term) -> Monomial:
    rows = [dict(monomial) for monomial, _ in term.parts]
    lowest = ((atom, min(row.get(atom, 0) for row in rows)) for atom in term.atoms)
    return tuple(power for power in lowest if power[1])


def _irreducible_factors(term: Term) -> tuple[fmpq, list[tuple[Term, Exponent]]]:
    rows = [dict(monomial) for monomial, _ in term.parts]
    units: dict[Atom, int] = {a: lcm(*(row.get(a, 0).denominator for row in rows)) for a in term.atoms}
    degrees = [tuple(int(row.get(atom, 0) * unit) for atom, unit in units.items()) for row in rows]
    highest = max(max(row) for row in degrees)
    tall = max(c.height_bits() for _, c in term.parts) > 2_000
    if highest > _MAX_DEGREE or len(rows) > _MAX_TERMS or tall or max(map(sum, degrees)) == 1:
        return fmpq(1), [(term, 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(units)), "lex")
    polynomial = ring.from_dict({row: c for row, (_, c) in zip(degrees, term.parts, strict=True)})
    coefficient, factors = polynomial.factor()

    def restored(row: tuple[int, ...]) -> Monomial:
        pairs = zip(units.items(), row, strict=True)
        return tuple((atom, as_exponent(Fraction(int(n), unit))) for (atom, unit), n in pairs if n)

    return coefficient, [(Term({restored(row): c for row, c in f.terms()}), int(n)) for f, n in factors]
