"""Facts that tie explicit values to signs, orders and logarithms."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import prod

import sympy

from theorycheck.solvers.logic import TRUE, both, either, implies, leaves
from theorycheck.solvers.orders.recheck.certificate import Linear
from theorycheck.solvers.orders.statements import OrderComparison
from theorycheck.solvers.orders.vocabulary import (
    TINY,
    Fact,
    at_most,
    equal,
    little_o,
    logs_agree,
    nonzero,
    positive,
    within,
)
from theorycheck.terms.normal.holding import ProductReader, approximately
from theorycheck.terms.normal.products import ONE, Product, ProductAtom

_DIGITS = Fraction(1, 10**30)
_MOST_SIGNS = 6


def of_values(
    terms: Sequence[Product], atoms: Sequence[ProductAtom], known: Sequence[Fact], reader: ProductReader
) -> list[Fact]:
    """What ties the value of each product to the signs of its factors, to its order and to its logarithm."""
    spoken = [*terms, *(atom.term for atom in atoms), *(part for atom in atoms for part in atom.parts)]
    found = []
    for unit in dict.fromkeys(term.unit for term in spoken if term.size.atoms):
        huge = implies(little_o(ONE, unit), within(ONE, unit * TINY))
        tiny = implies(little_o(unit, ONE), within(unit, ONE * TINY))
        found.append(Fact(f"an explicit bound on {unit} bounds its order", both(huge, tiny), routine=True))
        tangent = implies(positive(unit), at_most([*reader.log_parts(unit), ONE], [unit]))
        marks = (logs_agree(unit, ONE * mark, reader) for mark in (1, -1, 2, Fraction(1, 2)))
        found.append(Fact(f"log({unit}) rises with {unit}", both(tangent, *marks), routine=True))
    unknowns = (u for fact in (*known, *found) for i in leaves(fact.formula) for u, _ in i.weights)
    units = list(
        dict.fromkeys(
            [*(t.unit for t in spoken if t.atoms), *(u for u in unknowns if isinstance(u, Product))]
        )
    )
    found += [fact for unit in units for fact in _constant_factor(unit)]
    return [*(Fact(f"the sign of {unit}", _signs(unit), routine=True) for unit in units), *found]


def of_comparison(c: OrderComparison, reader: ProductReader) -> Fact:
    if c.plain:
        formula = logs_agree(c.small, c.large, reader)
        return Fact(f"{c.small} and {c.large} compare as their logarithms do", formula, routine=True)
    pairs = ((c.small, c.large), (c.large, c.small))
    formula = both(*(implies(little_o(a, b), within(a, b * TINY)) for a, b in pairs))
    return Fact(f"the orders of {c.small} and {c.large} bound their values", formula, routine=True)


def _signs(unit: Product) -> Linear:
    above, below = at_most([], [unit], strict=True), at_most([unit], [], strict=True)
    if unit.sign is not None:
        return above
    if unit.is_atom or len(unit.signed) > _MOST_SIGNS:
        return TRUE
    patterns: dict[int, list[Linear]] = {1: [], -1: []}
    for ways in product((1, -1), repeat=len(unit.signed)):
        signs = (positive(atom.term * way) for atom, way in zip(unit.signed, ways, strict=True))
        patterns[prod(ways)].append(both(*signs, nonzero(unit)))
    alike = (above, either(*patterns[1])), (below, either(*patterns[-1]))
    formula = both(*(implies(*pair[::way]) for pair in alike for way in (1, -1)))
    if len(unit.atoms) == 1 and unit == abs(atom := unit.atoms[0].term):
        return both(formula, either(equal([unit], [atom]), equal([unit], [-atom])))
    return formula


def _constant_factor(unit: Product) -> Iterator[Fact]:
    rest = Product(Fraction(1), unit.size.powers, unit.signed)
    if rest != unit:
        constant = abs(unit * rest**-1)
        value = approximately(sympy.Mul(*(atom.leaf ** sympy.Rational(p) for atom, p in constant.powers)))
        low, high = rest * (value * (1 - _DIGITS)), rest * (value * (1 + _DIGITS))
        between = (both(at_most([a], [unit]), at_most([unit], [b])) for a, b in ((low, high), (high, low)))
        formula = next(between) if rest.sign == 1 else either(*between)
        yield Fact(f"the value of the constant in {unit}", formula, routine=True)
