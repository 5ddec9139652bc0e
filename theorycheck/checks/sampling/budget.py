"""What the runs that the engine adds of its own accord may cost. It is counted in work, and not in time."""

import math
from collections.abc import Sequence

from theorycheck.profiles import Profile
from theorycheck.runs.request import Measured
from theorycheck.runs.trainer import PYTHON_STEP, Trainer, traits_of
from theorycheck.settings.setting import Setting

SECOND_LOOK = 1 / 16
"""The share of the budget that goes into making sure of what already passes."""

SPARE_STEPS = 4
"""An added run may take this many times the steps that it is expected to."""

_OVERHEAD = 500 * PYTHON_STEP
_MOST_SECONDS, _MOST_BYTES = 120, 1e9
"""Of one run. A function may cost far more than its parameters suggest, as one that inverts a matrix does."""
_SLOWEST = 8e8
"""Operations a second. A budget that goes by at under this, a thirtieth of the usual, was wrongly counted."""
_MEASURABLE = 0.01


def work(setting: Setting, steps: float, like: tuple[Setting, Sequence[Measured]] | None = None) -> float:
    """Of one run of so many steps. Runs that it is `like` may show that the trainer has no loop in Python."""
    traits = setting.traits
    loops = not like or traits.has_looped(like[0].point, longest(like[1]), like[1][0].lines)
    return _OVERHEAD + traits.work(setting.point, steps, loops=loops)


def longest(results: Sequence[Measured]) -> int:
    return max(each.steps for each in results)


def next_steps(earlier: Sequence[Sequence[Measured]], distances: Sequence[float]) -> float:
    """How long the runs will be at the last of `distances`, if they grow as they did between the others."""
    steps = [max(longest(each), 1) for each in earlier]
    if len(steps) < 2:
        return steps[-1] * math.exp(distances[-1] - distances[-2])
    power = (distances[-1] - distances[-2]) / (distances[-2] - distances[-3])
    return float(steps[-1] * max(steps[-1] / steps[-2], 1) ** min(power, 20))


def bearable(
    trainer: Trainer,
    earlier: Sequence[Sequence[Measured]],
    distances: Sequence[float],
    runs: int,
    profile: Profile,
) -> bool:
    """Whether the machine could make so many runs at the last of `distances`, from what the others cost.

    Only a function needs this. Any other trainer declares its cost and its memory.
    """
    known = [
        (at, min(each[0] for each in spent), max(each[1] for each in spent))
        for at, results in zip(distances, earlier, strict=False)
        if (spent := [each.spent for each in results if each.spent])
    ]
    if traits_of(trainer).declared or not known or known[-1][1] < _MEASURABLE:
        return True
    at, seconds, memory = known[-1]
    power = 1.0
    if len(known) > 1:
        power = min(max(math.log(seconds / max(known[-2][1], 0.001)) / (at - known[-2][0]), 0), 3)
    ahead = distances[-1] - at
    return (
        seconds * math.exp(power * ahead) <= min(_MOST_SECONDS, profile.work / _SLOWEST / runs)
        and memory * math.exp(min(round(power), 2) * ahead) <= _MOST_BYTES
    )
