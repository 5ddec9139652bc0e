"""Facts about logarithms, written or hidden by a tilde. An exponential is a logarithm read backwards."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import lcm, prod

from theorycheck.solvers.logic import both, either, implies
from theorycheck.solvers.orders.statements import OrderComparison
from theorycheck.solvers.orders.vocabulary import (
    TINY,
    Fact,
    at_most,
    big_o,
    compare_alike,
    little_o,
    no_faster,
    nonzero,
    positive,
    regular,
    theta,
)
from theorycheck.terms.normal.holding import ProductReader, expanded
from theorycheck.terms.normal.products import ONE, Product, ProductAtom, merged

_MOST_SCALINGS = 12
POLYLOG_IS_SLOW = "the hidden logarithms grow more slowly than any power of the most extreme parameter"

_HIGHEST_ROOT = 4


def bounded_together(u: Product, log: Product) -> Fact:
    formula = implies(
        both(regular(u), nonzero(u)),
        implies(little_o(ONE, u), positive(log), little_o(ONE, log)),
        implies(little_o(u, ONE), positive(-log), little_o(ONE, log)),
        implies(theta(u, ONE), big_o(log, ONE)),
    )
    return Fact(f"{log} is bounded exactly when {u} = Theta(1)", formula)


def vanishing(u: Product, log: Product) -> Fact:
    close = both(at_most([abs(u)], [ONE * (1 + TINY)]), at_most([ONE * (1 - TINY)], [abs(u)]))
    return Fact(
        f"{log} tends to 0 only if {u} tends to 1", implies(both(nonzero(u), little_o(log, ONE)), close)
    )


def slower_than_powers(u: Product, log: Product, k: int) -> Fact:
    slow = either(big_o(log.size**k, u), big_o(log.size**k, u**-1))
    formula = implies(both(nonzero(u), nonzero(log)), slow)
    return Fact(f"{log} grows more slowly than any power of {u} or of {u**-1}", formula)


def compared_logs(u: Product, log_u: Product, w: Product, log_w: Product, k: int) -> Fact:
    between = (both(no_faster(u, w.size**power), no_faster(w.size**-power, u)) for power in (k, -k))
    formula = implies(
        both(nonzero(u), nonzero(w), either(*between)), either(big_o(log_u, ONE), big_o(log_u, log_w))
    )
    return Fact(f"if {u} lies between two powers of {w} then {log_u} = O(1 + {abs(log_w)})", formula)


def of_polylog(logs: Sequence[tuple[Product, Product]], polylog: Product, k: int) -> list[Fact]:
    slow = either(*(no_faster(polylog**k, x**way) for x, _ in logs or [(ONE, ONE)] for way in (1, -1)))
    return [
        Fact(f"1 = O({polylog})", big_o(ONE, polylog), routine=True),
        *(Fact(f"{log} = O({polylog})", big_o(log, polylog)) for _, log in logs),
        Fact(POLYLOG_IS_SLOW, slow),
    ]


def near_one(u: Product, log: Product, gap: Product) -> Fact:
    formula = implies(both(regular(u), positive(u), theta(u, ONE)), theta(log, gap))
    return Fact(f"{log} = Theta({gap}) while {u} = Theta(1)", formula)


def gaps(atoms: Sequence[ProductAtom], reader: ProductReader) -> Iterator[tuple[Product, Product, Product]]:
    """Terms u that may come close to 1: each with its logarithm, and a power of it less 1."""
    for atom in atoms:
        if atom.kind == "log" and (inner := atom.parts[0].atoms[0]).kind == "sum":
            yield inner.term, atom.term, reader.sum([inner.term, -ONE])
        if atom.kind != "sum" or len(atom.parts) != 2:
            continue
        first, second = atom.parts
        if (first.sign, second.sign) == (1, -1):
            u = -second * first**-1
            yield u, reader.log(u), atom.term * first**-1
            # Roots cancel once they are raised, as in sqrt(n + 1) - sqrt(n).
            if 1 < (root := lcm(*(p.denominator for a, p in u.powers if a.kind == "sum"))) <= _HIGHEST_ROOT:
                yield u, reader.log(u), reader.sum([u**root, -ONE])
        if all(term.is_atom and term.atoms[0].kind == "log" for term in (first, -second)):
            u = first.atoms[0].parts[0] * second.atoms[0].parts[0] ** -1
            if any(inner.kind == "sum" for inner in u.atoms):
                yield u, atom.term, reader.sum([u, -ONE])


def of_exponentials(comparisons: Sequence[OrderComparison], atoms: Sequence[ProductAtom]) -> Iterator[Fact]:
    """Facts that bound an exponent by explicit values, since a constant factor there is no constant factor.

    From m >= log(n)/eps^2 they lead to m*eps^2 >= log(n), and then to exp(-m*eps^2) = O(1/n).
    """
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


def _tangents(exponent: Product) -> Iterator[tuple[Fact, list[Product]]]:
    """1 - 1/u <= log(u) <= u - 1, times the rest of the exponent."""
    for atom, power in exponent.powers:
        if atom.kind == "log" and power == 1:
            u, rest = atom.parts[0].atoms[0].term, exponent * atom.term**-1
            low, high = [rest, *expanded(-rest * u**-1)], [-rest, *expanded(rest * u)]
            usable = both(positive(rest), positive(u), regular(exponent))
            formula = implies(usable, at_most(low, [exponent]), at_most([exponent], high))
            yield Fact(f"1 - 1/{u} <= {atom} <= {u} - 1, each times {rest}", formula), high


def _scalings(c: OrderComparison, targets: Sequence[Product]) -> list[Product]:
    """Factors that clear the denominators, or turn one side into a target."""
    divisors = (atom.term ** -int(p) for side in (c.small, c.large) for atom, p in side.powers if p <= -1)
    factors = [ONE, prod(divisors, start=ONE)]
    for target, side in product(targets, (c.small, c.large)):
        if set(target.atoms) & set(side.atoms) and any(
            other.atoms for other in (c.small, c.large) if other != side
        ):
            factors.append(target * side.unit**-1)
    return list(dict.fromkeys(factors))[:_MOST_SCALINGS]


def _exponentiated(
    small: list[Product], large: list[Product], antilogs: dict[Product, ProductAtom]
) -> Iterator[Fact]:
    """Sums of logarithms compare as the products do."""
    terms = [term for term in (*small, *(-term for term in large)) if term.size.atoms or term.signed]
    if all(term.unit in antilogs for term in terms):
        ratio = Product(Fraction(1), merged((antilogs[term.unit], term.coefficient) for term in terms))
        if any(atom.kind == "exp" for atom in ratio.atoms):
            ways = (
                implies(at_most(small, large), big_o(ratio, ONE)),
                implies(at_most(large, small), big_o(ONE, ratio)),
            )
            formula = implies(both(*(nonzero(antilogs[term.unit].term) for term in terms)), *ways)
            yield Fact(f"a bound on log({ratio}) bounds its order", formula)
