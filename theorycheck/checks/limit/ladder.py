"""Real runs beside the flow, along a ladder in its parameter. What they may cost is fixed beforehand."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
import sympy

from theorycheck.checks.check import Asking, Context, together
from theorycheck.checks.limit.clock import Clock
from theorycheck.checks.limit.evidence import Approached, Distance
from theorycheck.checks.limit.rule import judge_fall
from theorycheck.checks.places import place_of
from theorycheck.checks.sampling.samples import measure, seeds
from theorycheck.runs.flows.approach import PARTS, Approach
from theorycheck.runs.flows.trainer import FlowTrainer
from theorycheck.runs.trainer import is_seeded, traits_of
from theorycheck.settings.setting import Setting
from theorycheck.terms.operators import at, max_over
from theorycheck.terms.symbols import Observable
from theorycheck.terms.values import value

_SHARE = 1 / 8
"""Of the profile's budget."""
_FEWEST_RUNGS, _MOST_RUNGS = 5, 12
_FEWEST_STEPS = 8
"""In a unit of the flow's time, if the ladder has to start above the setting's own value."""
_LEAST_WINDOW = 8
_SEEDS = (3, 6, 12)


def _planned(
    setting: Setting, clock: Clock, window: float, context: Context, *, finer: int, longer: bool
) -> Approach:
    """As much of the window as can be afforded, from as near the setting's own value, and then more rungs."""
    flow: FlowTrainer = setting.trainer
    falls, point = clock.flow.falls.name, setting.point
    allowed = _SHARE * context.profile.work / (_SEEDS[0] if is_seeded(flow.real) else 1)
    real = traits_of(flow.real)

    def rungs(first: int, count: int) -> tuple[tuple[Fraction, float], ...]:
        sizes = (point[falls] / Fraction(2) ** k for k in range(first, first + count))
        return tuple((each, value(clock.flow.unit, {**point, falls: each})) for each in sizes)

    def is_affordable(first: int, count: int, times: float = 1) -> bool:
        return sum(real.work(point, window * unit) for _, unit in rungs(first, count)) <= times * allowed

    first = 0
    while rungs(first, 1)[0][1] * window < _FEWEST_STEPS:
        first += 1
    while not is_affordable(first, _FEWEST_RUNGS) and rungs(first - 1, 1)[0][1] >= _FEWEST_STEPS:
        first -= 1
    first += finer
    while window > _LEAST_WINDOW and not is_affordable(first, _FEWEST_RUNGS + 1):
        window = 2.0 ** math.ceil(math.log2(window) - 1)
    counts = range(_FEWEST_RUNGS, _MOST_RUNGS + 1)
    more = (count for count in counts if is_affordable(first, count, 1 / _SHARE if longer else 1))
    return Approach(flow, falls, setting.length_name, rungs(first, max(more, default=_FEWEST_RUNGS)), window)


def _distances(
    setting: Setting, approach: Approach, observable: Observable, run_seeds: Sequence[int], rate: float
) -> Asking[list[Distance]]:
    rows, sizes = len(approach.rungs) * len(PARTS), np.array([float(each) for each, _ in approach.rungs])
    one = max_over(observable, *observable.axes) if observable.axes else observable
    beside = replace(setting, trainer=approach)
    askers = [measure(at(one, row), beside, run_seeds, sympy.Integer(rows)) for row in range(rows)]
    table = np.array([[each.value for each in row] for row in (yield from together(askers))])
    found = []
    for index, part in enumerate(PARTS):
        fall = judge_fall(sizes, distances := table[index :: len(PARTS)], rate)
        typical = np.sqrt(np.mean(distances**2, axis=1)).tolist()
        found.append(Distance(observable=observable.name, part=part, distances=typical, **vars(fall)))
    return found


def _climbed(
    setting: Setting, approach: Approach, observables: Sequence[Observable], rate: float, context: Context
) -> Asking[Approached]:
    for count in _SEEDS if is_seeded(approach) else (1,):
        askers = [_distances(setting, approach, each, seeds(context, count), rate) for each in observables]
        distances = [each for of_one in (yield from together(askers)) for each in of_one]
        verdicts = {each.verdict for each in distances}
        if verdicts - {"pass"} != {"inconclusive"}:
            break
    return Approached(
        **place_of(setting, context),
        sizes=[float(each) for each, _ in approach.rungs],
        window=approach.window,
        seeds=count,
        distances=distances,
    )


def approached(
    setting: Setting,
    clock: Clock,
    window: float,
    observables: Sequence[Observable],
    context: Context,
    *,
    longer: bool,
) -> Asking[Approached]:
    """`setting` has a `FlowTrainer`. A `longer` ladder may have the whole budget.

    If its first rungs are too coarse to run, it starts lower.
    """
    for finer in (0, 4, 8):
        approach = _planned(setting, clock, window, context, finer=finer, longer=longer)
        found = yield from _climbed(setting, approach, observables, clock.flow.rate, context)
        if found.sizes[0] <= setting.point[approach.falls] or all(
            x.verdict != "error" for x in found.distances
        ):
            break
    return found
