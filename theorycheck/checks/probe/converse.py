"""A failing relation, weakened until it is known to hold on such runs. A selftest requires it not to fail.

Each comparison gives way by the worst violation in N runs. Whatever the law of the runs, a share q of fresh
ones is worse only with a chance of (1 - q)^N, so the probability that is claimed is true at `FAIL_LEVEL`.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import sympy

from theorycheck.checks.check import Asking, Check, Context
from theorycheck.checks.planting.plantable import Known, LeftOut
from theorycheck.checks.planting.sites import is_inequality
from theorycheck.checks.rules.ruling import FAIL_LEVEL
from theorycheck.checks.sampling.scope import judged
from theorycheck.runs.request import Measured, Request
from theorycheck.runs.trainer import is_seeded
from theorycheck.terms import operators as op
from theorycheck.terms.deadlines import with_whole_deadlines
from theorycheck.terms.exact import exact
from theorycheck.terms.formula import Amount, Quantity, Relation
from theorycheck.terms.printing.plain import text

if TYPE_CHECKING:
    from theorycheck.checks.probe.check import Probe

_ROUNDED_UP = 1.002
"""More than four digits can take away."""


def _each_bound(
    relation: Relation, tolerance: Amount | None, restate: Callable[[Quantity, Quantity], Relation]
) -> Relation:
    """With `restate(small, large)` for each comparison."""
    if is_inequality(relation):
        return restate(relation.lts, relation.gts)
    if isinstance(relation, sympy.Eq):
        return restate(sympy.Abs(relation.lhs - relation.rhs), op.term(tolerance or 0))
    if isinstance(relation, op.Quantifier):
        return relation.func(_each_bound(relation.body, tolerance, restate), *relation.args[1:])
    if isinstance(relation, sympy.Implies):
        return _each_bound(~relation.args[0] | relation.args[1], tolerance, restate)
    if isinstance(relation, sympy.And | sympy.Or):
        return relation.func(*(_each_bound(each, tolerance, restate) for each in relation.args))
    raise LeftOut(f"{text(relation)} cannot be weakened by degrees")


def _gauge(small: Quantity, large: Quantity) -> Relation:
    """A run reports its worst violation relative to the sides. With a fixed side, that is its largest too."""
    return sympy.Le(sympy.Add(small - large, 1, evaluate=False), 1, evaluate=False)


def _overheard(check: Check, context: Context) -> Asking[list[tuple[Request, Measured]]]:
    """Every run on which `check` evaluates a relation, however its kind chooses them."""
    asker, heard = judged(check, context), []
    answers: Any = None
    while True:
        try:
            requests = asker.send(answers)
        except StopIteration:
            return [(asked, x) for asked, x in heard if not isinstance(asked.measurement.formula, sympy.Expr)]
        answers = yield requests
        heard += zip(requests, answers, strict=True)


def _assured(requests: Sequence[Request]) -> Amount:
    """The chance, at each of their settings, that a fresh run is no worse than the worst of these."""
    seeds: dict[Hashable, set[int]] = defaultdict(set)
    for each in requests:
        if is_seeded(each.run.trainer):
            seeds[frozenset(each.point.items())].add(each.run.seed)
    if not seeds:
        return 1
    chance = (FAIL_LEVEL / len(seeds)) ** (1 / min(map(len, seeds.values())))
    return exact(f"{chance / _ROUNDED_UP:.4g}")


def weakened(probe: "Probe", context: Context) -> Asking[Known]:
    whole = replace(probe, lasting=None, shows={}, tolerance=None)
    gauge = _each_bound(with_whole_deadlines(probe.relation), probe.tolerance, _gauge)
    heard = yield from _overheard(replace(whole, relation=gauge), context)
    if not all(isinstance(each, Measured) and math.isfinite(each.margin) for _, each in heard):
        raise LeftOut("some runs do not show by how much they violate it")
    worst = max((each.tolerance - each.margin for _, each in heard if each.holds is False), default=None)
    if worst is None:
        raise LeftOut("no run at the first depth violates it")
    slack = exact(f"{_ROUNDED_UP * worst:.4g}")
    relation = _each_bound(
        probe.relation, probe.tolerance, lambda small, large: sympy.Le(small, large + slack, evaluate=False)
    )
    probability = _assured([asked for asked, _ in heard])
    about = f"the bound gives way by {text(slack)}, which is the worst violation on other seeds"
    about += f", and is claimed with probability {text(probability)}" * (probability != 1)
    return Known(about, replace(whole, relation=relation, probability=probability))
