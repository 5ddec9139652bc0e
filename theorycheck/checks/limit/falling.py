"""Whether a claim covers every smaller value of a flow's parameter, with all else held."""

from fractions import Fraction
from functools import lru_cache

import sympy

from theorycheck.checks.check import Context
from theorycheck.checks.sampling.samples import Undecidable
from theorycheck.settings.flow import Flow
from theorycheck.solvers.decide import decide
from theorycheck.terms.exact import rational
from theorycheck.terms.formula import Relation
from theorycheck.terms.operators import expanded, is_trained
from theorycheck.terms.printing.plain import text
from theorycheck.terms.symbols import Parameter
from theorycheck.terms.values import Point, pinned

_REAL_RUNS = "a Probe, on real runs"


@lru_cache(maxsize=1024)
def _holds_below(goal: Relation, falls: Parameter, size: Fraction) -> bool:
    """Not through the store, so that a dry run gets past this to the runs."""
    smaller = {"it is positive": falls > 0, "it falls": sympy.Le(falls, rational(size))}
    return decide(goal, smaller).outcome == "proved"


def items_that_let_it_fall(flow: Flow, point: Point, context: Context) -> list[str]:
    """Those of the assumption that name it, as text. A claim that names no range may be about one value."""
    falls, items = flow.falls, context.assumption.items if context.assumption else ()
    if path := [item.id for item in items if is_trained(item.relation)]:
        raise Undecidable(f"the assumption is about the path of each run ({path[0]})", by=_REAL_RUNS)
    naming = [item for item in items if item.relation.has(falls)]
    if not naming:
        raise Undecidable(
            f"no assumption gives a range for {falls}, so the claim may not cover small values",
            by=f"the paper's condition on {falls}, as an Item of the claim's assumption",
        )
    if falls.between and falls.between[0] > 0:
        raise Undecidable(f"{falls} is declared to be at least {falls.between[0]}", by=_REAL_RUNS)
    held = {name: number for name, number in point.items() if name != falls.name}
    for item in items:
        turns_on_it = item.when is not None and item.when.has(falls)
        if not (turns_on_it or (item in naming and item.applies(point) and not item.on_runs)):
            continue
        goal = pinned(expanded(item.at_depth(1)), held)
        if item.on_runs or not goal.has(falls) or not _holds_below(goal, falls, point[falls.name]):
            reason = f"the assumption may not let {falls} fall to 0 ({item.id}: {text(item.at_depth(1))})"
            raise Undecidable(reason, by=_REAL_RUNS)
    return [text(item.at_depth(1)) for item in naming]
