"""Statements about terms, as linear arithmetic in two kinds of unknown.

An atom stands for its order: log |atom| along a sequence of points, with bounded amounts ignored.
A term with coefficient 1 stands for its value far along that sequence.
"""

from collections.abc import Hashable, Iterable
from fractions import Fraction

from theorycheck.symbolic.orders.logic import (
    FALSE,
    TRUE,
    Formula,
    Inequality,
    both,
    either,
    implies,
    negated,
)
from theorycheck.symbolic.orders.reading import Need, Reader
from theorycheck.symbolic.orders.statements import Comparison
from theorycheck.symbolic.orders.terms import ZERO, Term


def at_most(small: Iterable[Term], large: Iterable[Term], *, strict: bool = False) -> Formula:
    """Between the values of two sums of terms."""
    weights: dict[Hashable, Fraction] = {}
    constant = Fraction()
    for way, side in ((1, small), (-1, large)):
        for term in side:
            if term.atoms:
                weights[term.unit] = weights.get(term.unit, 0) + way * term.coefficient
            else:
                constant += way * term.coefficient
    return _inequality(weights, constant, strict)


def equal(left: list[Term], right: list[Term]) -> Formula:
    return both(at_most(left, right), at_most(right, left))


def positive(term: Term) -> Formula:
    if term.sign is not None:
        return TRUE if term.sign > 0 else FALSE
    if term.coefficient < 0 and not term.signed:
        return FALSE
    return at_most([], [term.unit * (1 if term.coefficient > 0 else -1)], strict=True)


def nonzero(term: Term) -> Formula:
    if not term.coefficient:
        return FALSE
    return both(*(either(positive(atom.term), positive(-atom.term)) for atom in term.atoms))


def no_faster(small: Term, large: Term) -> Formula:
    """The order of `small` is at most that of `large`. It has a meaning only where neither is zero."""
    return _inequality(dict((small.size * large.size**-1).powers), Fraction(), False)


def big_o(small: Term, large: Term) -> Formula:
    if not small.coefficient or not large.coefficient:
        return negated(nonzero(small))
    return implies(nonzero(small), nonzero(large), no_faster(small, large))


def little_o(small: Term, large: Term) -> Formula:
    return negated(big_o(large, small))


def theta(left: Term, right: Term) -> Formula:
    return both(big_o(left, right), big_o(right, left))


def defined(need: Need) -> Formula:
    term, kind = need
    return (
        nonzero(term)
        if kind == "nonzero"
        else positive(term)
        if kind == "positive"
        else negated(positive(-term))
    )


def plainly(comparison: Comparison) -> Formula:
    small, large = [comparison.small], [comparison.large]
    if comparison.sign in ("==", "!="):
        return equal(small, large) if comparison.sign == "==" else negated(equal(small, large))
    return at_most(small, large, strict=comparison.sign == "<")


def ordered(small: Term, large: Term) -> Formula:
    """What `small <= large` says of orders."""
    return both(
        implies(positive(small), positive(large), big_o(small, large)),
        implies(positive(-large), positive(-small), big_o(large, small)),
    )


def logs_agree(left: Term, right: Term, reader: Reader) -> Formula:
    """Terms of one sign compare as their logarithms do."""
    if ZERO in (left, right):
        return TRUE
    logs = reader.log_parts(left), reader.log_parts(right)
    cases = []
    for a, b in ((left, right), (-left, -right)):
        below = both(at_most([a], [b], strict=True), at_most(*logs, strict=True))
        above = both(at_most([b], [a], strict=True), at_most(*logs[::-1], strict=True))
        same = both(equal([a], [b]), equal(*logs))
        cases.append(implies(both(positive(a), positive(b)), either(below, above, same)))
    return both(*cases)


def _inequality(weights: dict[Hashable, Fraction], constant: Fraction, strict: bool) -> Formula:
    if entries := tuple((unknown, weight) for unknown, weight in weights.items() if weight):
        return Inequality(entries, constant, strict)
    return TRUE if constant < 0 or (constant == 0 and not strict) else FALSE
