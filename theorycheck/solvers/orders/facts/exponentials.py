"""Facts that bound an exponent by explicit values, since a constant factor there is not a constant factor.

From m >= log(n)/eps^2 they lead to m*eps^2 >= log(n), and then to exp(-m*eps^2) = O(1/n).
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import prod

from theorycheck.solvers.orders.logic import both, implies
from theorycheck.solvers.orders.reading import expanded
from theorycheck.solvers.orders.statements import Comparison
from theorycheck.solvers.orders.terms import ONE, Atom, Term, merged
from theorycheck.solvers.orders.vocabulary import (
    Fact,
    at_most,
    big_o,
    compare_alike,
    nonzero,
    positive,
    regular,
)

_MOST_SCALINGS = 12


def of_exponentials(comparisons: Sequence[Comparison], atoms: Sequence[Atom]) -> Iterator[Fact]:
    exponents = [atom.parts[0] for atom in atoms if atom.kind == "exp"]
    if not exponents:
        return
    antilogs = {atom.parts[0]: atom for atom in atoms if atom.kind == "exp"}
    antilogs |= {atom.term: atom.parts[0].atoms[0] for atom in atoms if atom.kind == "log"}
    targets = list(exponents)
    for exponent in exponents:
        for fact, bound in _tangents(exponent):
            targets += [term.unit for term in bound if term.atoms]
            yield fact
    for c in comparisons:
        if not c.plain or not c.small.coefficient or not c.large.coefficient:
            continue
        for factor in _scalings(c, targets):
            small, large = expanded(c.small * factor), expanded(c.large * factor)
            usable = both(positive(factor), regular(c.small, c.large, factor))
            formula = implies(usable, compare_alike(([c.small], [c.large]), (small, large)))
            yield Fact(f"{c.small} and {c.large} may both be multiplied by {factor}", formula, factor == ONE)
            yield from _exponentiated(small, large, antilogs)


def _tangents(exponent: Term) -> Iterator[tuple[Fact, list[Term]]]:
    """1 - 1/u <= log(u) <= u - 1, times the rest of the exponent."""
    for atom, power in exponent.powers:
        if atom.kind == "log" and power == 1:
            u, rest = atom.parts[0].atoms[0].term, exponent * atom.term**-1
            low, high = [rest, *expanded(-rest * u**-1)], [-rest, *expanded(rest * u)]
            usable = both(positive(rest), positive(u), regular(exponent))
            formula = implies(usable, at_most(low, [exponent]), at_most([exponent], high))
            yield Fact(f"1 - 1/{u} <= {atom} <= {u} - 1, each times {rest}", formula), high


def _scalings(c: Comparison, targets: Sequence[Term]) -> list[Term]:
    """Factors that clear the denominators, or turn one side into a target."""
    divisors = (atom.term ** -int(p) for side in (c.small, c.large) for atom, p in side.powers if p <= -1)
    factors = [ONE, prod(divisors, start=ONE)]
    for target, side in product(targets, (c.small, c.large)):
        if set(target.atoms) & set(side.atoms) and any(
            other.atoms for other in (c.small, c.large) if other != side
        ):
            factors.append(target * side.unit**-1)
    return list(dict.fromkeys(factors))[:_MOST_SCALINGS]


def _exponentiated(small: list[Term], large: list[Term], antilogs: dict[Term, Atom]) -> Iterator[Fact]:
    """Sums of logarithms compare as the products do."""
    terms = [term for term in (*small, *(-term for term in large)) if term.size.atoms or term.signed]
    if all(term.unit in antilogs for term in terms):
        ratio = Term(Fraction(1), merged((antilogs[term.unit], term.coefficient) for term in terms))
        if any(atom.kind == "exp" for atom in ratio.atoms):
            ways = (
                implies(at_most(small, large), big_o(ratio, ONE)),
                implies(at_most(large, small), big_o(ONE, ratio)),
            )
            formula = implies(both(*(nonzero(antilogs[term.unit].term) for term in terms)), *ways)
            yield Fact(f"a bound on log({ratio}) bounds its order", formula)
