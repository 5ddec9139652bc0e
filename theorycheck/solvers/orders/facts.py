"""What is true of sums, maxima, logarithms and products along every sequence of points.

A proof may use these and nothing else. Each holds whatever the hypotheses say, and for any power k > 0.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product
from math import prod

import sympy

from theorycheck.solvers.logic import TRUE, both, either, implies, leaves
from theorycheck.solvers.orders import logarithms
from theorycheck.solvers.orders.recheck.certificate import POLYLOG, Linear
from theorycheck.solvers.orders.statements import OrderComparison
from theorycheck.solvers.orders.vocabulary import (
    TINY,
    Fact,
    at_most,
    big_o,
    compare_alike,
    equal,
    little_o,
    logs_agree,
    nonzero,
    ordered,
    positive,
    theta,
    within,
)
from theorycheck.terms.normal.holding import ProductReader, approximately, common_factor
from theorycheck.terms.normal.products import ONE, Product, ProductAtom, atoms_within
from theorycheck.terms.normal.sums import TooLarge

_DIGITS = Fraction(1, 10**30)
_MOST_SIGNS = 6
_MOST_LOGS = 24


def facts(comparisons: Sequence[OrderComparison], reader: ProductReader) -> Callable[[int], list[Fact]]:
    """Facts about every part of these comparisons, the plainest first, for any power k."""
    terms = [term for comparison in comparisons for term in comparison.terms]
    sides = [(c.small, c.large) for c in comparisons if c.small.coefficient and c.large.coefficient]
    ratios = [small.size * large.size**-1 for small, large in sides]
    ratios = [r for r in ratios if len(r.atoms) > 1 and any(atom.kind == "exp" for atom in r.atoms)]
    gaps = list(logarithms.gaps(atoms_within(terms), reader))
    products = [(ratio, reader.log(ratio)) for ratio in ratios] + [(u, log) for u, log, _ in gaps]
    terms += [*(term for gap in gaps for term in gap), *(log for _, log in products)]
    atoms = atoms_within(terms)
    logs = [(a.parts[0], a.term) for a in atoms if a.kind == "log"]
    logs += [(a.term, a.parts[0]) for a in atoms if a.kind == "exp"]
    if len(logs) > _MOST_LOGS:
        raise TooLarge("the statement has too many logarithms for the order solver")
    tilde = any(c.tilde for c in comparisons)
    hidden = [(x, reader.log(x)) for x in reader.variables() if tilde]
    everything = list(dict.fromkeys([*logs, *hidden]))

    first = [fact for atom in atoms if atom.kind == "sum" for fact in _of_sum(atom, reader)]
    first += [fact for atom in atoms if atom.kind in ("max", "min") for fact in _of_extreme(atom, reader)]
    first += [logarithms.bounded_together(*pair) for pair in dict.fromkeys([*everything, *products])]
    last = [logarithms.near_one(*gap) for gap in gaps] + [logarithms.vanishing(*pair) for pair in logs]
    last += logarithms.of_exponentials(comparisons, atoms)
    last += [_of_comparison(c, reader) for c in comparisons]
    last += _of_values(terms, atoms, first + last, reader)

    def with_power(k: int) -> list[Fact]:
        slow = [logarithms.slower_than_powers(u, log, k) for u, log in logs]
        slow += logarithms.of_polylog(hidden, reader.polylog(POLYLOG), k) if tilde else []
        slow += [logarithms.compared_logs(*a, *b, k) for a, b in permutations(everything, 2) if a in logs]
        return [fact for fact in (*first, *slow, *last) if fact.formula is not TRUE]

    return with_power


def _of_sum(atom: ProductAtom, reader: ProductReader) -> Iterator[Fact]:
    total, parts = atom.term, atom.parts
    reached = (
        implies(positive(total * way), either(*(both(positive(p * way), big_o(total, p)) for p in parts)))
        for way in (1, -1)
    )
    yield Fact(f"{total} is of the order of its largest term at most", both(*reached))
    for part in parts:
        rivals = [both(_opposed(part, other), big_o(part, other)) for other in parts if other != part]
        unless = "" if atom.positive else ", unless another term cancels it"
        yield Fact(f"{part} = O{total}{unless}", either(big_o(part, total), *rivals))
    yield Fact(f"{total} is the sum of its terms", equal([total], list(parts)), routine=True)
    if atom.positive:
        for part in parts:
            yield Fact(f"log{total} >= log({part})", logs_agree(part, total, reader), routine=True)
        return
    for part in parts:
        text = f"if {total} = o({part}) then it is a tiny fraction of it"
        yield Fact(text, implies(little_o(total, part), within(total, part * TINY)), routine=True)
    for one, other in combinations(parts, 2):
        yield _as_their_logs(one, -other, reader)
        if (factor := common_factor([one, other])) != ONE:
            alike = compare_alike(([one], [-other]), ([one * factor**-1], [-other * factor**-1]))
            yield Fact(f"{factor} cancels between {one} and {-other}", alike, routine=True)
    if len(parts) == 2:
        first, second = map(reader.log_parts, parts)
        close = both(at_most(first, [*second, ONE * TINY]), at_most(second, [*first, ONE * TINY]))
        text = f"the terms of {total} cancel only if their ratio tends to 1"
        yield Fact(text, implies(either(*(little_o(total, part) for part in parts)), close))


def _of_extreme(atom: ProductAtom, reader: ProductReader) -> Iterator[Fact]:
    best, way = atom.term, 1 if atom.kind == "max" else -1
    for part in atom.parts:
        small, large = (part, best)[::way]
        yield Fact(f"{small} <= {large}", both(at_most([small], [large]), ordered(small, large)))
        yield _as_their_logs(part, best, reader)
    chosen = either(*(both(equal([best], [part]), theta(best, part)) for part in atom.parts))
    yield Fact(f"{best} is one of its terms", chosen)


def _as_their_logs(one: Product, other: Product, reader: ProductReader) -> Fact:
    return Fact(f"{one} and {other} compare as their logs do", logs_agree(one, other, reader), routine=True)


def _opposed(one: Product, other: Product) -> Linear:
    return either(both(positive(one), positive(-other)), both(positive(-one), positive(other)))


def _of_values(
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
    valued = [unknown for unknown in unknowns if isinstance(unknown, Product)]
    units = dict.fromkeys([*(term.unit for term in spoken if term.atoms), *valued])
    found += [fact for unit in units for fact in _constant_factor(unit)]
    return [*(Fact(f"the sign of {unit}", _signs(unit), routine=True) for unit in units), *found]


def _of_comparison(c: OrderComparison, reader: ProductReader) -> Fact:
    if c.plain:
        return _as_their_logs(c.small, c.large, reader)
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
