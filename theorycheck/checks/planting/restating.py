"""Every error that can be planted in a check's one relation."""

from collections.abc import Iterator

import sympy

from theorycheck.checks.planting import in_formulas
from theorycheck.checks.planting.in_bounds import Room, past_the_truth
from theorycheck.checks.planting.plantable import Ground, Mutant, Plantable
from theorycheck.checks.planting.sites import Restated, comparisons
from theorycheck.terms.formula import Relation
from theorycheck.terms.symbols import Parameter


def _operators(
    relation: Relation, room: Room | None, ground: Ground, *, everywhere: bool
) -> Iterator[Iterator[Restated]]:
    if room:
        yield past_the_truth(room)
    for comparison in comparisons(relation):
        if everywhere or isinstance(comparison.part, sympy.Eq):
            yield in_formulas.constants(comparison)
            yield in_formulas.powers(comparison, sympy.Symbol if everywhere else Parameter, ground.typical)
    yield in_formulas.for_alls(relation, of_terms=everywhere)
    yield in_formulas.alternatives(relation)
    yield in_formulas.reversals(relation)


def restated(
    check: Plantable, field: str, room: Room | None, ground: Ground, *, everywhere: bool = False
) -> Iterator[Mutant]:
    """The relation is the check's `field`. It is claimed `everywhere`, or at settings with this `room`."""
    relation = getattr(check, field)
    for operator in _operators(relation, room, ground, everywhere=everywhere):
        # Without its p, 1 - 2*p > 0 is no statement at all.
        kept = (each for each in operator if each.relation.free_symbols or not relation.free_symbols)
        yield from check.well_formed(
            Mutant(each.operator, each.change, {field: each.relation}) for each in kept
        )
