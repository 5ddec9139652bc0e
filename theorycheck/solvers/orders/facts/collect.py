"""Choose the facts that bear on a problem."""

from collections.abc import Callable, Sequence
from itertools import permutations

from theorycheck.solvers.logic import TRUE
from theorycheck.solvers.orders.facts import logarithms, sums, values
from theorycheck.solvers.orders.recheck.certificate import POLYLOG
from theorycheck.solvers.orders.statements import OrderComparison
from theorycheck.solvers.orders.vocabulary import Fact
from theorycheck.terms.normal.holding import ProductReader
from theorycheck.terms.normal.products import atoms_within
from theorycheck.terms.normal.sums import TooLarge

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

    first = [fact for atom in atoms if atom.kind == "sum" for fact in sums.of_sum(atom, reader)]
    first += [fact for atom in atoms if atom.kind in ("max", "min") for fact in sums.of_extreme(atom, reader)]
    first += [logarithms.bounded_together(*pair) for pair in dict.fromkeys([*everything, *products])]
    last = [logarithms.near_one(*gap) for gap in gaps] + [logarithms.vanishing(*pair) for pair in logs]
    last += logarithms.of_exponentials(comparisons, atoms)
    last += [values.of_comparison(c, reader) for c in comparisons]
    last += values.of_values(terms, atoms, first + last, reader)

    def with_power(k: int) -> list[Fact]:
        slow = [logarithms.slower_than_powers(u, log, k) for u, log in logs]
        slow += logarithms.of_polylog(hidden, reader.polylog(POLYLOG), k) if tilde else []
        slow += [logarithms.compared_logs(*a, *b, k) for a, b in permutations(everything, 2) if a in logs]
        return [fact for fact in (*first, *slow, *last) if fact.formula is not TRUE]

    return with_power
