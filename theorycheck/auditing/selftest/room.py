"""The survey: does a check pass, and how much room does its bound leave?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import sympy

from theorycheck.auditing.selftest.sites import Site, comparisons, is_inequality
from theorycheck.checks.check import Asking, Check, Context, Judgement, together
from theorycheck.checks.probe.check import Probe
from theorycheck.checks.sampling.samples import Sample, calibration_round, measure, samples
from theorycheck.checks.sampling.scope import judged
from theorycheck.checks.sampling.sweep import cases_of
from theorycheck.checks.step.inequality import Inequality
from theorycheck.checks.tail_bound.check import TailBound
from theorycheck.errors import InputError
from theorycheck.runs.store.fingerprint import digest
from theorycheck.solvers.tails.decide import log_probability
from theorycheck.terms.operators import Where, expanded
from theorycheck.terms.printing import text
from theorycheck.terms.symbols import Constant
from theorycheck.terms.values import Point, symbols_at, value


@dataclass(frozen=True)
class Clearance:
    """Between the two sides of a bound at one setting, in the run that left most room.

    `log_ratio` is of the large side over the small, and infinite unless both are positive.
    """

    point: Point
    log_ratio: float
    difference: float


@dataclass(frozen=True)
class Room:
    bound: Site
    clearances: Sequence[Clearance]


def every_sample(check: Any, context: Context) -> list[Sample]:
    cases = cases_of(getattr(check, "sweep", {}))
    return [sample for case in cases for sample in samples(check.on.but(case), context)]


def _bound(relation: Any, seed: int) -> Site | None:
    """Of several inequalities joined by "and", a hash picks one."""
    bounds = [site for site in comparisons(relation) if is_inequality(site.part)]
    return min(bounds, key=lambda site: digest(str(seed), text(site.part)), default=None)


def _clearance_on_runs(probe: Probe, bound: Site, sample: Sample) -> Asking[Clearance | None]:
    """The ratio is followed by itself, since the bound's own deciding point may be a tie of 0 with 0."""
    yield from calibration_round()
    small, large = bound.part.lts, bound.part.gts
    gauges = [bound.part]
    if large.is_Number:  # Sympy would decide the condition on its sign as soon as it is rebuilt.
        gauges += [sympy.Le(small / large, 1, evaluate=False)] if large > 0 else []
    else:
        ratio = Where(sympy.Gt(large, 0, evaluate=False), small / large, sympy.S.Zero)
        gauges.append(sympy.Le(ratio, 1, evaluate=False))
    as_stated, *ratios = yield from together(
        [
            measure(bound.alone(each), sample.setting, sample.seeds, probe.horizon, probe.lasting)
            for each in gauges
        ]
    )
    by_ratio = ratios[0] if ratios else []
    margins = [each.margin for each in as_stated if math.isfinite(each.margin)]
    if not margins:
        return None
    least = min((each.lhs for each in by_ratio if math.isfinite(each.lhs)), default=0)
    return Clearance(sample.setting.point, -math.log(least) if least > 0 else math.inf, max(margins))


def _clearance_in_tails(bound: Any, point: Point) -> Clearance:
    sides = [expanded(side) for side in (bound.lts, bound.gts)]
    try:
        small, large = (log_probability(side, symbols_at(side, point)) for side in sides)
    except InputError:  # A side is negative.
        return Clearance(point, math.inf, math.nan)
    return Clearance(point, large - small, math.nan)


def _clearance_at(bound: Any, point: Point) -> Clearance:
    small, large = value(bound.lts, point), value(bound.gts, point)
    log_ratio = math.log(large) - math.log(small) if min(small, large) > 0 else math.inf
    return Clearance(point, log_ratio, value(bound.gts - bound.lts, point))


def surveyed(check: Check, context: Context) -> Asking[Judgement]:
    """The check's own judgement. The evidence of a bound that is tried at settings gains its `room`."""
    if isinstance(check, Probe) and not check.relation.has(Constant):
        bound = _bound(check.relation, context.seed)
        gauges = (
            [_clearance_on_runs(check, bound, each) for each in every_sample(check, context)] if bound else []
        )
        askers: list[Asking[Any]] = [judged(check, context), *gauges]
        judgement, *clearances = yield from together(askers)
    else:
        judgement, bound, clearances = (yield from judged(check, context)), None, []
    if judgement.verdict == "pass" and isinstance(check, TailBound | Inequality) and check.on is not None:
        tail = isinstance(check, TailBound)
        bound = _bound(check.relation if isinstance(check, TailBound) else check.goal, context.seed)
        points = [sample.setting.point for sample in every_sample(check, context)]
        clearances = (
            [(_clearance_in_tails if tail else _clearance_at)(bound.part, point) for point in points]
            if bound
            else []
        )
    found = [clearance for clearance in clearances if clearance]
    room = Room(bound, found) if bound and found else None
    return replace(judgement, evidence={**judgement.evidence, "room": room})
