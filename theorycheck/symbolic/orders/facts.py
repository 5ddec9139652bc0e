"""What is true of sums, maxima, logarithms and products along every sequence of points.

A proof may use these and nothing else. Each holds whatever the hypotheses say, and for any power k > 0.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations, product
from math import prod

import sympy

from theorycheck.symbolic.orders.logic import TRUE, Formula, both, either, iff, implies, inequalities, negated
from theorycheck.symbolic.orders.reading import Reader, UnsupportedError, approximately
from theorycheck.symbolic.orders.statements import Statement
from theorycheck.symbolic.orders.terms import ONE, Atom, Term, atoms_within
from theorycheck.symbolic.orders.vocabulary import (
    at_most,
    big_o,
    equal,
    little_o,
    logs_agree,
    no_faster,
    nonzero,
    ordered,
    positive,
    theta,
)

POLYLOG_IS_SLOW = "the hidden logarithms grow more slowly than any power of the most extreme parameter"

_TINY = Fraction(1, 10**15)
_DIGITS = Fraction(1, 10**30)
_MOST_SIGNS = 6
_MOST_LOGS = 24


@dataclass(frozen=True)
class Fact:
    text: str
    formula: Formula
    routine: bool = False
    """Bookkeeping of signs and explicit values, which a certificate need not spell out."""


def facts(statements: Sequence[Statement], reader: Reader, k: int) -> list[Fact]:
    """Facts about every part of these statements, the plainest first."""
    terms = [term for statement in statements for term in statement.terms]
    comparisons = [part for statement in statements for part in statement.comparisons]
    ratios = [
        c.small.size * c.large.size**-1 for c in comparisons if c.small.coefficient and c.large.coefficient
    ]
    ratios = [r for r in ratios if len(r.atoms) > 1 and any(atom.kind == "exp" for atom in r.atoms)]
    near_one = list(_near_one(atoms_within(terms), reader))
    terms += [term for pair in near_one for term in pair] + [reader.log(ratio) for ratio in ratios]
    atoms = atoms_within(terms)
    logs = [(a.parts[0], a.term) for a in atoms if a.kind == "log"]
    logs += [(a.term, a.parts[0]) for a in atoms if a.kind == "exp"]
    if len(logs) > _MOST_LOGS:
        raise UnsupportedError("the statement has too many logarithms for the order solver")
    variables = [atom.term for atom in atoms if atom.kind == "variable"]
    hidden = [(x, reader.log(x)) for x in variables if any(c.tilde for c in comparisons)]
    everything = list(dict.fromkeys([*logs, *hidden]))

    found = [fact for atom in atoms if atom.kind == "sum" for fact in _sum(atom, reader)]
    found += [fact for atom in atoms if atom.kind in ("max", "min") for fact in _extreme(atom, reader)]
    found += [_bounded_together(u, log) for u, log in (*everything, *((r, reader.log(r)) for r in ratios))]
    found += [fact for u, log in logs for fact in _logarithm(u, log, k)]
    found += _polylog(hidden, reader.polylog(), k) if hidden else []
    found += [_compared_logs(*one, *other, k) for one, other in permutations(everything, 2) if one in logs]
    for u, log, gap in near_one:
        text = f"{log} = Theta({gap}) while {u} = Theta(1)"
        found.append(Fact(text, implies(both(positive(u), theta(u, ONE)), theta(log, gap))))
    for c in comparisons:
        if c.plain:
            text = f"{c.small} and {c.large} compare as their logarithms do"
            found.append(Fact(text, logs_agree(c.small, c.large, reader), routine=True))
    found += _values(terms, atoms, found, reader)
    return [fact for fact in found if fact.formula is not TRUE]


def _sum(atom: Atom, reader: Reader) -> Iterator[Fact]:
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
        yield Fact(text, implies(little_o(total, part), _within(total, part * _TINY)), routine=True)
    for one, other in combinations(parts, 2):
        yield Fact(
            f"{one} and {-other} compare as their logs do", logs_agree(one, -other, reader), routine=True
        )
    if len(parts) == 2:
        first, second = map(reader.log_parts, parts)
        close = both(at_most(first, [*second, ONE * _TINY]), at_most(second, [*first, ONE * _TINY]))
        text = f"the terms of {total} cancel only if their ratio tends to 1"
        yield Fact(text, implies(either(*(little_o(total, part) for part in parts)), close))


def _extreme(atom: Atom, reader: Reader) -> Iterator[Fact]:
    best, way = atom.term, 1 if atom.kind == "max" else -1
    for part in atom.parts:
        small, large = (part, best)[::way]
        yield Fact(f"{small} <= {large}", both(at_most([small], [large]), ordered(small, large)))
        yield Fact(
            f"{part} and {best} compare as their logs do", logs_agree(part, best, reader), routine=True
        )
    chosen = either(*(both(equal([best], [part]), theta(best, part)) for part in atom.parts))
    yield Fact(f"{best} is one of its terms", chosen)


def _bounded_together(u: Term, log: Term) -> Fact:
    formula = implies(
        nonzero(u),
        implies(little_o(ONE, u), positive(log), little_o(ONE, log)),
        implies(little_o(u, ONE), positive(-log), little_o(ONE, log)),
        implies(theta(u, ONE), big_o(log, ONE)),
    )
    return Fact(f"{log} is bounded exactly when {u} = Theta(1)", formula)


def _logarithm(u: Term, log: Term, k: int) -> Iterator[Fact]:
    slow = either(big_o(log.size**k, u), big_o(log.size**k, u**-1))
    yield Fact(f"{log} grows more slowly than any power of {u} or of {u**-1}", implies(nonzero(u), slow))
    close = both(at_most([abs(u)], [ONE * (1 + _TINY)]), at_most([ONE * (1 - _TINY)], [abs(u)]))
    yield Fact(
        f"{log} tends to 0 only if {u} tends to 1", implies(both(nonzero(u), little_o(log, ONE)), close)
    )


def _compared_logs(u: Term, log_u: Term, w: Term, log_w: Term, k: int) -> Fact:
    between = (both(no_faster(u, w.size**power), no_faster(w.size**-power, u)) for power in (k, -k))
    formula = implies(
        both(nonzero(u), nonzero(w), either(*between)), either(big_o(log_u, ONE), big_o(log_u, log_w))
    )
    return Fact(f"if {u} lies between two powers of {w} then {log_u} = O(1 + {abs(log_w)})", formula)


def _polylog(logs: Sequence[tuple[Term, Term]], polylog: Term, k: int) -> list[Fact]:
    slow = either(*(no_faster(polylog**k, x**way) for x, _ in logs for way in (1, -1)))
    return [
        Fact(f"1 = O({polylog})", big_o(ONE, polylog)),
        *(Fact(f"{log} = O({polylog})", big_o(log, polylog)) for _, log in logs),
        Fact(POLYLOG_IS_SLOW, slow),
    ]


def _near_one(atoms: Sequence[Atom], reader: Reader) -> Iterator[tuple[Term, Term, Term]]:
    """Terms u whose logarithm may be compared with u - 1: each with its logarithm and that gap."""
    for atom in atoms:
        if atom.kind == "log" and (inner := atom.parts[0].atoms[0]).kind == "sum":
            yield inner.term, atom.term, reader.sum([inner.term, -ONE])
        if (
            atom.kind == "sum"
            and len(atom.parts) == 2
            and (atom.parts[0].sign, atom.parts[1].sign) == (1, -1)
        ):
            inverse = atom.parts[0] ** -1
            yield -atom.parts[1] * inverse, reader.log(atom.parts[1] * inverse), atom.term * inverse


def _values(
    terms: Sequence[Term], atoms: Sequence[Atom], known: Sequence[Fact], reader: Reader
) -> list[Fact]:
    """What ties the value of each product to the signs of its factors, to its order and to its logarithm."""
    spoken = [*terms, *(atom.term for atom in atoms), *(part for atom in atoms for part in atom.parts)]
    found = []
    for unit in dict.fromkeys(term.unit for term in spoken if term.size.atoms):
        huge = implies(little_o(ONE, unit), _within(ONE, unit * _TINY))
        tiny = implies(little_o(unit, ONE), _within(unit, ONE * _TINY))
        found.append(Fact(f"an explicit bound on {unit} bounds its order", both(huge, tiny), routine=True))
        tangent = implies(positive(unit), at_most([*reader.log_parts(unit), ONE], [unit]))
        marks = (logs_agree(unit, ONE * mark, reader) for mark in (1, -1, 2, Fraction(1, 2)))
        found.append(Fact(f"log({unit}) rises with {unit}", both(tangent, *marks), routine=True))
    unknowns = (u for fact in (*known, *found) for i in inequalities(fact.formula) for u, _ in i.weights)
    units = list(
        dict.fromkeys([*(t.unit for t in spoken if t.atoms), *(u for u in unknowns if isinstance(u, Term))])
    )
    found += [fact for unit in units for fact in _constant_factor(unit)]
    return [*(Fact(f"the sign of {unit}", _signs(unit), routine=True) for unit in units), *found]


def _signs(unit: Term) -> Formula:
    above, below = at_most([], [unit], strict=True), at_most([unit], [], strict=True)
    if unit.sign is not None:
        return above
    if unit.is_atom or len(unit.signed) > _MOST_SIGNS:
        return TRUE
    patterns: dict[int, list[Formula]] = {1: [], -1: []}
    for ways in product((1, -1), repeat=len(unit.signed)):
        signs = (positive(atom.term * way) for atom, way in zip(unit.signed, ways, strict=True))
        patterns[prod(ways)].append(both(*signs, nonzero(unit)))
    formula = both(iff(above, either(*patterns[1])), iff(below, either(*patterns[-1])))
    if len(unit.atoms) == 1 and unit == abs(atom := unit.atoms[0].term):
        return both(formula, either(equal([unit], [atom]), equal([unit], [-atom])))
    return formula


def _constant_factor(unit: Term) -> Iterator[Fact]:
    rest = Term(Fraction(1), unit.size.powers, unit.signed)
    if rest != unit:
        constant = abs(unit * rest**-1)
        value = approximately(sympy.Mul(*(atom.leaf ** sympy.Rational(p) for atom, p in constant.powers)))
        low, high = rest * (value * (1 - _DIGITS)), rest * (value * (1 + _DIGITS))
        between = (both(at_most([a], [unit]), at_most([unit], [b])) for a, b in ((low, high), (high, low)))
        formula = next(between) if rest.sign == 1 else either(*between)
        yield Fact(f"the value of the constant in {unit}", formula, routine=True)


def _opposed(one: Term, other: Term) -> Formula:
    return either(both(positive(one), positive(-other)), both(positive(-one), positive(other)))


def _within(small: Term, large: Term) -> Formula:
    """|small| <= |large|"""
    sides = [side for side in (large, -large) if negated(positive(side)) is not TRUE]
    return either(*(both(at_most([small], [side]), at_most([-small], [side])) for side in sides))
