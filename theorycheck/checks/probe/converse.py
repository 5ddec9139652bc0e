"""A failing relation, weakened until it is known to hold on such runs. A selftest requires it not to fail.

Each comparison gives way by the worst violation in N runs. Whatever the law of the runs, a share q of fresh
ones is worse only with a chance of (1 - q)^N, so the probability that is claimed is true at `FAIL_LEVEL`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import sympy

from theorycheck.checks.check import Asking, Context, Evidence
from theorycheck.checks.planting.plantable import Known, LeftOut
from theorycheck.checks.planting.sites import is_inequality
from theorycheck.checks.probe.batch import Batch
from theorycheck.checks.probe.evidence import Probed
from theorycheck.checks.rules.ruling import FAIL_LEVEL
from theorycheck.checks.sampling.scope import judged
from theorycheck.runs.trainer import is_seeded
from theorycheck.terms import operators as op
from theorycheck.terms.exact import exact
from theorycheck.terms.formula import Amount, Quantity, Relation
from theorycheck.terms.printing.plain import text

if TYPE_CHECKING:
    from theorycheck.checks.probe.check import Probe

_NEVER_REFUTED = sympy.Rational(1, 1000)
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


def _batches(evidence: Evidence) -> Sequence[Batch]:
    """A subclass of `Probe` may keep a probe's evidence as a field of its own."""
    probed = (each for each in (evidence, *vars(evidence).values()) if isinstance(each, Probed))
    return [batch for each in probed for batch in each.runs]


def _worst(batches: Sequence[Batch]) -> float:
    if not batches or not all(x.each_run and all(map(math.isfinite, x.each_run.margin)) for x in batches):
        raise LeftOut("its runs do not show by how much they violate it")
    violated = [each.closest for each in batches if each.violations and each.closest]
    if not violated:
        raise LeftOut("no run at the first depth violates it")
    return max(each.tolerance - each.margin for each in violated)


def _assured(batches: Sequence[Batch]) -> Amount:
    """The chance, at each of their settings, that a fresh run is no worse than the worst of these."""
    runs = min(each.runs for each in batches)
    return exact(f"{(FAIL_LEVEL / len(batches)) ** (1 / runs) / _ROUNDED_UP:.4g}")


def weakened(probe: "Probe", context: Context) -> Asking[Known]:
    whole = replace(probe, lasting=None, shows={}, tolerance=None)
    # No count of violations refutes so small a probability, so none of the runs is spared.
    gauge = replace(
        whole, relation=_each_bound(probe.relation, probe.tolerance, _gauge), probability=_NEVER_REFUTED
    )
    batches = _batches((yield from judged(gauge, context)).evidence)
    slack = exact(f"{_ROUNDED_UP * _worst(batches):.4g}")
    relation = _each_bound(
        probe.relation, probe.tolerance, lambda small, large: sympy.Le(small, large + slack, evaluate=False)
    )
    probability = _assured(batches) if is_seeded(probe.on.trainer) else 1
    about = f"the bound gives way by {text(slack)}, the worst violation that was seen"
    about += f", and is claimed of fresh seeds with probability {text(probability)}" * (probability != 1)
    return Known(about, replace(whole, relation=relation, probability=probability))
