"""Facts about sums, maxima and minima."""

from collections.abc import Iterator
from itertools import combinations

from theorycheck.solvers.logic import both, either, implies
from theorycheck.solvers.orders.recheck.certificate import Linear
from theorycheck.solvers.orders.vocabulary import (
    TINY,
    Fact,
    at_most,
    big_o,
    compare_alike,
    equal,
    little_o,
    logs_agree,
    ordered,
    positive,
    theta,
    within,
)
from theorycheck.terms.normal.holding import ProductReader, common_factor
from theorycheck.terms.normal.products import ONE, Product, ProductAtom


def of_sum(atom: ProductAtom, reader: ProductReader) -> Iterator[Fact]:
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
        yield Fact(
            f"{one} and {-other} compare as their logs do", logs_agree(one, -other, reader), routine=True
        )
        if (factor := common_factor([one, other])) != ONE:
            alike = compare_alike(([one], [-other]), ([one * factor**-1], [-other * factor**-1]))
            yield Fact(f"{factor} cancels between {one} and {-other}", alike, routine=True)
    if len(parts) == 2:
        first, second = map(reader.log_parts, parts)
        close = both(at_most(first, [*second, ONE * TINY]), at_most(second, [*first, ONE * TINY]))
        text = f"the terms of {total} cancel only if their ratio tends to 1"
        yield Fact(text, implies(either(*(little_o(total, part) for part in parts)), close))


def of_extreme(atom: ProductAtom, reader: ProductReader) -> Iterator[Fact]:
    best, way = atom.term, 1 if atom.kind == "max" else -1
    for part in atom.parts:
        small, large = (part, best)[::way]
        yield Fact(f"{small} <= {large}", both(at_most([small], [large]), ordered(small, large)))
        yield Fact(
            f"{part} and {best} compare as their logs do", logs_agree(part, best, reader), routine=True
        )
    chosen = either(*(both(equal([best], [part]), theta(best, part)) for part in atom.parts))
    yield Fact(f"{best} is one of its terms", chosen)


def _opposed(one: Product, other: Product) -> Linear:
    return either(both(positive(one), positive(-other)), both(positive(-one), positive(other)))
