"""Facts about logarithms, written or hidden by a tilde. An exponential is a logarithm read backwards."""

from collections.abc import Iterator, Sequence
from math import lcm

from theorycheck.solvers.orders.logic import both, either, implies
from theorycheck.solvers.orders.reading import Reader
from theorycheck.solvers.orders.terms import ONE, Atom, Term
from theorycheck.solvers.orders.vocabulary import (
    TINY,
    Fact,
    at_most,
    big_o,
    little_o,
    no_faster,
    nonzero,
    positive,
    regular,
    theta,
)

POLYLOG_IS_SLOW = "the hidden logarithms grow more slowly than any power of the most extreme parameter"

_HIGHEST_ROOT = 4


def bounded_together(u: Term, log: Term) -> Fact:
    formula = implies(
        both(regular(u), nonzero(u)),
        implies(little_o(ONE, u), positive(log), little_o(ONE, log)),
        implies(little_o(u, ONE), positive(-log), little_o(ONE, log)),
        implies(theta(u, ONE), big_o(log, ONE)),
    )
    return Fact(f"{log} is bounded exactly when {u} = Theta(1)", formula)


def vanishing(u: Term, log: Term) -> Fact:
    close = both(at_most([abs(u)], [ONE * (1 + TINY)]), at_most([ONE * (1 - TINY)], [abs(u)]))
    return Fact(
        f"{log} tends to 0 only if {u} tends to 1", implies(both(nonzero(u), little_o(log, ONE)), close)
    )


def slower_than_powers(u: Term, log: Term, k: int) -> Fact:
    slow = either(big_o(log.size**k, u), big_o(log.size**k, u**-1))
    formula = implies(both(nonzero(u), nonzero(log)), slow)
    return Fact(f"{log} grows more slowly than any power of {u} or of {u**-1}", formula)


def compared_logs(u: Term, log_u: Term, w: Term, log_w: Term, k: int) -> Fact:
    between = (both(no_faster(u, w.size**power), no_faster(w.size**-power, u)) for power in (k, -k))
    formula = implies(
        both(nonzero(u), nonzero(w), either(*between)), either(big_o(log_u, ONE), big_o(log_u, log_w))
    )
    return Fact(f"if {u} lies between two powers of {w} then {log_u} = O(1 + {abs(log_w)})", formula)


def of_polylog(logs: Sequence[tuple[Term, Term]], polylog: Term, k: int) -> list[Fact]:
    slow = either(*(no_faster(polylog**k, x**way) for x, _ in logs or [(ONE, ONE)] for way in (1, -1)))
    return [
        Fact(f"1 = O({polylog})", big_o(ONE, polylog), routine=True),
        *(Fact(f"{log} = O({polylog})", big_o(log, polylog)) for _, log in logs),
        Fact(POLYLOG_IS_SLOW, slow),
    ]


def near_one(u: Term, log: Term, gap: Term) -> Fact:
    formula = implies(both(regular(u), positive(u), theta(u, ONE)), theta(log, gap))
    return Fact(f"{log} = Theta({gap}) while {u} = Theta(1)", formula)


def gaps(atoms: Sequence[Atom], reader: Reader) -> Iterator[tuple[Term, Term, Term]]:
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
