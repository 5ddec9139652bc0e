"""Whether a check's runs are within the limit on work. This is settled before any error is planted."""

import math
from collections.abc import Sequence
from typing import Any

from theorycheck.auditing.selftest.room import every_sample
from theorycheck.checks.check import Asking, Context, Judgement, together
from theorycheck.checks.probe.check import Probe
from theorycheck.checks.sampling.samples import measure, steps
from theorycheck.checks.scaling.check import Scaling
from theorycheck.errors import InputError
from theorycheck.runs.length import most_steps, waits_for_an_event
from theorycheck.settings.ladder import Ladder
from theorycheck.settings.setting import Setting


def _longest(formula: Any, horizon: Any, setting: Setting) -> float:
    return most_steps(formula, steps(horizon, setting), setting.point)


def _work(formula: Any, horizon: Any, setting: Setting) -> float:
    return _longest(formula, horizon, setting) * setting.trainer.step_cost(setting.point)


def _within(formula: Any, horizon: Any, settings: Sequence[Setting], max_work: float) -> Asking[bool]:
    """Of one run at each setting. If they may stop early, the costliest is tried, up to its share."""
    total = sum(_work(formula, horizon, each) for each in settings)
    if total <= max_work:
        return True
    if not waits_for_an_event(formula):
        return False
    costliest = max(settings, key=lambda each: _work(formula, horizon, each))
    cap = math.floor(_longest(formula, horizon, costliest) * max_work / total)
    (pilot,) = yield from measure(formula, costliest, [0], cap)
    return pilot.steps < cap


def _climbable(check: Scaling, ladder: Ladder, depth: int, max_work: float) -> Asking[bool]:
    try:
        on, factors = check.on, ladder.steps
        rungs = ladder.climb(on, factors) if isinstance(on, Setting) else ladder.inside(on, depth, factors)
    except InputError:  # That is a weakness of the check, which its mutants are to show.
        return True
    return (yield from _within(check.quantity, check.horizon, rungs, max_work))


def affordable(check: Probe | Scaling, context: Context, *, max_work: float) -> Asking[Judgement]:
    """Passes, or is skipped. The evidence says on which `ladders` a failure could be confirmed."""
    ladders: list[bool] = []
    if isinstance(check, Probe):
        settings = [sample.setting for sample in every_sample(check, context)]
        costliest = max(settings, key=lambda each: _work(check.relation, check.horizon, each))
        within = yield from _within(check.relation, check.horizon, [costliest], max_work)
    else:
        ends = context.profile.depths[0], context.profile.depths[-1]
        climbable = yield from together(
            [_climbable(check, ladder, depth, max_work) for ladder in check.ladders for depth in ends]
        )
        ladders = climbable[1::2]
        within = all(climbable[::2]) and any(ladders)
    return Judgement("pass" if within else "skipped", "", evidence={"ladders": ladders})
