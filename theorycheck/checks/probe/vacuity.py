"""Bounds that could not have failed where they were tried."""

from sympy.core.relational import Relational

from theorycheck.checks.probe.outcomes import Outcomes
from theorycheck.checks.probe.ranges import range_of
from theorycheck.terms.formula import Relation
from theorycheck.terms.operators import Quantifier, expanded
from theorycheck.terms.values import Point

LOOSE = 1000
"""A bound is vacuous if it stays this many times away from what was measured, in every run."""


def _beyond_range(relation: Relation, point: Point) -> bool:
    if isinstance(relation, Quantifier):
        return _beyond_range(relation.body, point)
    if not isinstance(relation, Relational) or relation.rel_op in ("==", "!="):
        return False
    return range_of(relation.lts, point)[1] <= range_of(relation.gts, point)[0]


def is_vacuous(relation: Relation, batch: Outcomes) -> bool:
    if batch.tally.violations or batch.tally.spoilt:
        return False
    sizes = [sorted((abs(each.lhs), abs(each.rhs))) for each in batch.results]
    far = all(0 < LOOSE * smaller < larger for smaller, larger in sizes)
    return far or _beyond_range(expanded(relation), batch.sample.setting.point)
