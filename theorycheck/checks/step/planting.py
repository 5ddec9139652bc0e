"""Errors in a solver's step, beyond those that any relation can have."""

import math
from collections.abc import Iterator, Mapping, Sequence

import sympy

from theorycheck.checks.planting.in_bounds import Clearance
from theorycheck.checks.planting.plantable import Mutant
from theorycheck.checks.planting.sites import is_inequality
from theorycheck.settings.assumption import Assumption
from theorycheck.terms.formula import Relation
from theorycheck.terms.printing.plain import text
from theorycheck.terms.values import Point, value


def clearance(bound: Relation, point: Point) -> Clearance:
    small, large = value(bound.lts, point), value(bound.gts, point)
    log_ratio = math.log(large) - math.log(small) if min(small, large) > 0 else math.inf
    return Clearance(point, log_ratio, value(bound.gts - bound.lts, point))


def _is_a_sign(relation: Relation) -> bool:
    if isinstance(relation, sympy.And):
        return all(map(_is_a_sign, relation.args))
    return is_inequality(relation) and 0 in relation.args and any(side.is_Symbol for side in relation.args)


def without_a_hypothesis(
    given: Mapping[str, Relation], used: Sequence[str], assumption: Assumption | None
) -> Iterator[Mutant]:
    """One of those that the proof `used` is removed.

    A symbol's sign stays, as a negative size refutes anything. So does a condition on the assumption's
    parameters alone, which the assumption may go on supplying.
    """
    assumed = {
        symbol for item in (assumption.items if assumption else ()) for symbol in item.relation.free_symbols
    }
    for name, relation in given.items():
        if name in used and not _is_a_sign(relation) and not relation.free_symbols <= assumed:
            rest = {other: each for other, each in given.items() if other != name}
            yield Mutant("hypothesis", f"the hypothesis {text(relation)} is removed", {"given": rest})
