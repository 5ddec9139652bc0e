"""A quantity over the length of a run: when it is read, and its mean over seeds with an interval."""

import math
from collections.abc import Sequence

from theorycheck.checks.check import Asking, Datum, together
from theorycheck.checks.intervals import estimate
from theorycheck.checks.sampling.samples import measure
from theorycheck.settings.setting import Setting
from theorycheck.terms.formula import Quantity
from theorycheck.terms.operators import at

READINGS = 20
TAIL = 0.025
"""Left out at each end of an interval."""


def reading_times(length: int) -> list[int]:
    """Spaced as cubes, so that a quick start and a long tail both get several. The last is `length`."""
    return sorted({-(-length * k**3 // READINGS**3) for k in range(1, READINGS + 1)})


class Curve(Datum):
    """At each time of reading. A time at which any seed has no value has no mean."""

    mean: Sequence[float]
    reach: Sequence[float]
    """Half of the 95% interval."""


def follow(
    quantity: Quantity, setting: Setting, run_seeds: Sequence[int], times: Sequence[int]
) -> Asking[Curve]:
    readings = yield from together([measure(at(quantity, time), setting, run_seeds, None) for time in times])
    found = [estimate([math.nan if x.doubt else x.value for x in seeds], TAIL) for seeds in readings]
    return Curve(mean=[float(f"{x.mean:.4g}") for x in found], reach=[float(f"{x.reach:.2g}") for x in found])
