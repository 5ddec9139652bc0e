"""A mean over seeds with its interval, as a table or a picture gives it."""

import math
from collections.abc import Sequence

from theorycheck.account.picture import Marks, Tile, band
from theorycheck.account.words import cell
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import PASS_LEVEL

INTERVAL = "95% interval of the mean (Student's t)"
ONE_SIDED = "with ± to the one-sided 95% bounds"


def estimate(values: Sequence[float], level: float = PASS_LEVEL / 2) -> Tile:
    """A value that is not finite leaves no mean: the caller decides which seeds to leave out."""
    if not values or not all(map(math.isfinite, values)):
        return Tile(math.nan, math.nan)
    mean = Mean.plain(values)
    return Tile(mean.value, mean.reach(level) if len(values) > 1 else math.nan)


def averaged(name: str, xs: Sequence[float], seeds: Sequence[Sequence[float]]) -> Marks:
    found = [estimate(each) for each in seeds]
    return band(name, xs, [each.mean for each in found], [each.reach for each in found])


def mean_and_reach(values: Sequence[float]) -> str:
    """One-sided, as a check's summary quotes it."""
    if lost := sum(not math.isfinite(each) for each in values):
        return f"no value in {lost} of {len(values)}"
    found = estimate(values, PASS_LEVEL)
    return cell(found.mean) + f" ± {found.reach:.2g}" * (min(values) < max(values))
