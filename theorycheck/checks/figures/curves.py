"""A quantity over the length of a run: when it is read, and its mean over seeds with an interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from theorycheck.checks.check import Asking, together
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.sampling.samples import measure, steps
from theorycheck.runs.request import Measured
from theorycheck.settings.setting import Setting
from theorycheck.terms.operators import at

READINGS = 20
TAIL = 0.025
"""Left out at each end of an interval."""


def reading_times(length: int) -> list[int]:
    """Spaced as cubes, so that a quick start and a long tail both get several. The last is `length`."""
    return sorted({-(-length * k**3 // READINGS**3) for k in range(1, READINGS + 1)})


def _rounded(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")


@dataclass(frozen=True)
class Curve:
    """`readings[k]` has each seed's value at `times[k]`."""

    times: Sequence[int]
    readings: Sequence[Sequence[Measured]]

    def evidence(self) -> dict[str, Any]:
        """`reach` is half of the 95% interval. A time at which any seed has no value has no mean."""
        means = [
            Mean(math.nan, math.nan, 0)
            if any(each.doubt for each in seeds)
            else Mean.plain([each.value for each in seeds])
            for seeds in self.readings
        ]
        return {
            "mean": [_rounded(each.value, 4) for each in means],
            "reach": [_rounded(each.reach(TAIL), 2) for each in means],
        }


def follow(quantity: Any, setting: Setting, run_seeds: Sequence[int]) -> Asking[Curve]:
    times = reading_times(steps(None, setting))
    wanted = [measure(at(quantity, time), setting, run_seeds, None) for time in times]
    return Curve(times, (yield from together(wanted)))
