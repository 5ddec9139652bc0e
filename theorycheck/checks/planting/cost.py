"""Whether a check's runs are within the limit on work. This is settled before any error is planted."""

import math
from collections.abc import Sequence

from theorycheck.checks.check import Asking
from theorycheck.checks.sampling.samples import measure, steps
from theorycheck.runs.following.plan import most_steps, waits_for_an_event
from theorycheck.settings.setting import Setting
from theorycheck.terms.formula import Amount, Formula

TOO_COSTLY = "its runs are over the limit on work"


def _longest(formula: Formula, horizon: Amount | None, setting: Setting) -> float:
    return most_steps(formula, steps(horizon, setting), setting.point)


def work(formula: Formula, horizon: Amount | None, setting: Setting) -> float:
    return _longest(formula, horizon, setting) * setting.trainer.step_cost(setting.point)


def within(
    formula: Formula, horizon: Amount | None, settings: Sequence[Setting], max_work: float
) -> Asking[bool]:
    """Of one run at each setting. If they may stop early, the costliest is tried, up to its share."""
    total = sum(work(formula, horizon, each) for each in settings)
    if total <= max_work or not waits_for_an_event(formula):
        yield []  # Runs are shared only within a round, so every check takes one here.
        return total <= max_work
    costliest = max(settings, key=lambda each: work(formula, horizon, each))
    cap = math.floor(_longest(formula, horizon, costliest) * max_work / total)
    (pilot,) = yield from measure(formula, costliest, [0], cap)
    return pilot.steps < cap
