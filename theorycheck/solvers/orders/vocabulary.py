"""Statements about terms, as linear arithmetic in two kinds of unknown.

An atom stands for its order: log |atom| along a sequence of points, with bounded amounts ignored.
A term with coefficient 1 stands for its value far along that sequence.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from theorycheck.solvers.logic import FALSE, TRUE, both, either, implies, negated
from theorycheck.solvers.orders.recheck.certificate import Linear, LinearInequality
from theorycheck.solvers.orders.statements import OrderComparison
from theorycheck.terms.normal.holding import ProductReader
from theorycheck.terms.normal.products import Product, ProductAtom, atoms_within
from theorycheck.terms.normal.reading import Need

TINY = Fraction(1, 10**15)
"""Stands for any small positive number."""


@dataclass(frozen=True)
class Fact:
    text: str
    formula: Linear
    routine: bool = False
    """Bookkeeping of signs and explicit values, which a certificate need not spell out."""


def at_most(small: Iterable[Product], large: Iterable[Product], *, strict: bool = False) -> Linear:
    """Between the values of two sums of terms."""
    weights: dict[Product, Fraction] = {}
    constant = Fraction()
    for way, side in ((1, small), (-1, large)):
        for term in side:
            weight = term.coefficient if way > 0 else -term.coefficient
            if not term.atoms:
                constant += weight
            else:
                weights[term.unit] = weights[term.unit] + weight if term.unit in weights else weight
    return _inequality(weights, constant, strict)


def equal(left: list[Product], right: list[Product]) -> Linear:
    return both(at_most(left, right), at_most(right, left))


@lru_cache(maxsize=1024)
def positive(term: Product) -> Linear:
    if term.sign is not None:
        return TRUE if term.sign > 0 else FALSE
    if term.coefficient < 0 and not term.signed:
        return FALSE
    return at_most([], [term.unit * (1 if term.coefficient > 0 else -1)], strict=True)


def nonzero(term: Product) -> Linear:
    if not term.coefficient:
        return FALSE
    return both(
        *(either(positive(atom.term), positive(-atom.term)) for atom in term.atoms if not atom.positive)
    )


@lru_cache(maxsize=1024)
def no_faster(small: Product, large: Product) -> Linear:
    """The order of `small` is at most that of `large`. It has a meaning only where neither is zero."""
    return _inequality(dict((small.size * large.size**-1).powers), Fraction(), False)


def big_o(small: Product, large: Product) -> Linear:
    if not small.coefficient or not large.coefficient:
        return negated(nonzero(small))
    return implies(nonzero(small), nonzero(large), no_faster(small, large))


def little_o(small: Product, large: Product) -> Linear:
    return negated(big_o(large, small))


def theta(left: Product, right: Product) -> Linear:
    return both(big_o(left, right), big_o(right, left))


def met(need: Need[Product]) -> Linear:
    if need.sign == "!=":
        return nonzero(need.term)
    return positive(need.term) if need.sign == ">" else negated(positive(-need.term))


def regular(*terms: Product) -> Linear:
    """Nothing in these terms divides by zero, so that multiplying them out keeps their values."""
    nested = [*terms, *(part for atom in atoms_within(terms) for part in atom.parts)]
    divisors = (atom for term in nested for atom in term.atoms if dict(term.powers).get(atom, 0) <= 0)
    return both(*(nonzero(atom.term) for atom in divisors))


def plainly(comparison: OrderComparison) -> Linear:
    small, large = [comparison.small], [comparison.large]
    if comparison.sign in ("==", "!="):
        return equal(small, large) if comparison.sign == "==" else negated(equal(small, large))
    return at_most(small, large, strict=comparison.sign == "<")


def ordered(small: Product, large: Product) -> Linear:
    """What `small <= large` says of orders."""
    return both(
        implies(positive(small), positive(large), big_o(small, large)),
        implies(positive(-large), positive(-small), big_o(large, small)),
    )


def logs_agree(left: Product, right: Product, reader: ProductReader) -> Linear:
    """Terms of one sign compare as their logarithms do."""
    cases = []
    for a, b in ((left, right), (-left, -right)):
        if (alike := both(positive(a), positive(b))) is not FALSE:
            cases.append(
                implies(alike, compare_alike(([a], [b]), (reader.log_parts(a), reader.log_parts(b))))
            )
    return both(*cases)


def compare_alike(*pairs: tuple[list[Product], list[Product]]) -> Linear:
    """In every pair the first sum is the smaller, or in every pair the larger, or all are ties."""
    below, above = ([at_most(*pair[::way], strict=True) for pair in pairs] for way in (1, -1))
    return either(both(*below), both(*above), both(*map(negated, below + above)))


def within(small: Product, large: Product) -> Linear:
    """|small| <= |large|"""
    sides = [side for side in (large, -large) if negated(positive(side)) is not TRUE]
    return either(*(both(at_most([small], [side]), at_most([-small], [side])) for side in sides))


def _inequality(
    weights: Mapping[Product, Fraction] | Mapping[ProductAtom, Fraction], constant: Fraction, strict: bool
) -> Linear:
    if entries := tuple((unknown, weight) for unknown, weight in weights.items() if weight):
        return LinearInequality(entries, constant, strict)
    return TRUE if constant < 0 or (constant == 0 and not strict) else FALSE
