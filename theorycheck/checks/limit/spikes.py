"""Runs can near a flow at each time, and still leave it at rare steps, which a claim on every step sees."""

import math
from dataclasses import replace
from fractions import Fraction

import sympy

from theorycheck.checks.check import Asking
from theorycheck.checks.limit.evidence import Approached
from theorycheck.checks.limit.ladder import Comparison
from theorycheck.checks.probe.batch import relative_margin
from theorycheck.checks.sampling.samples import measure, seeds
from theorycheck.runs.request import Measured
from theorycheck.runs.trainer import is_seeded
from theorycheck.terms import operators as op
from theorycheck.terms.formula import Relation
from theorycheck.terms.symbols import Observable
from theorycheck.terms.values import value

_FAR = 4
"""Times the least margin that counts. Ordinary noise does not go so far, even at its worst step."""


def reads_every_step(relation: Relation) -> bool:
    """An estimate is too costly to follow so."""
    extremes = relation.atoms(op.Quantifier, op.MaxOver, op.MinOver)
    every = relation.has(op.First) or any(each.window for each in extremes)
    return every and not any(each.uncertainty for each in relation.atoms(Observable))


def contradicted(
    relation: Relation, comparison: Comparison, ladder: Approached, finest: float, *, holds: bool
) -> Asking[bool]:
    """Whether most real runs on the last rung go far against what the flow says: that it `holds`, or not."""
    flow, setting = comparison.clock.flow, comparison.setting
    setting = replace(
        setting.but({flow.falls: Fraction(f"{ladder.sizes[-1]:.6g}")}), trainer=setting.trainer.real
    )
    last = math.ceil(ladder.window * value(flow.unit, setting.point)) + 1
    setting = setting.but({each: last for each in setting.values if each.name == setting.length_name})
    run_seeds = seeds(comparison.context, 3 if is_seeded(setting.trainer) else 1)
    requests = next(measure(relation, setting, run_seeds, sympy.Integer(last), optional=True))
    # They test the flow, and are no setting that the verdict reaches.
    results = yield [replace(each, point=comparison.setting.point) for each in requests]
    against = (each for each in results if isinstance(each, Measured) and each.holds is (not holds))
    far = [each for each in against if abs(relative_margin(each.margin, each.lhs, each.rhs)) > _FAR * finest]
    return 2 * len(far) > len(results)
