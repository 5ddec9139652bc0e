"""Statements that hold "with probability at least 1 - delta", judged by exact binomial bounds."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scipy.special import betainc, betaincinv

from theorycheck.checks.rules.depth import DEPTHS_NEEDED, Sighting, across_depths
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import (
    FAIL_LEVEL,
    LONGER_RUNS,
    MORE_RUNS,
    PASS_LEVEL,
    SOUND_RUNS,
    Ruling,
    unsettled,
)


@dataclass(frozen=True)
class Tally:
    """Independent runs at one setting. The seed is the unit: a run counts once, however many steps it has."""

    delta: float
    runs: int
    violations: int
    cut_short: int = 0
    """Runs with no violation that ended too early to show that there is none."""
    spoilt: int = 0
    """Runs that gave no answer for another reason, such as divergence."""
    close: int = 0
    """Those of them that were too close to call."""
    depth: int = 1
    certain: bool = False
    """The trainer has no randomness, so its one run is every run."""
    gaps: Sequence[float] = ()
    """The size of each violation."""
    equation: bool = False

    @property
    def sighting(self) -> Sighting:
        gaps = [each for each in self.gaps if math.isfinite(each)] or [math.nan]
        error = Mean.plain(gaps).error if len(gaps) > 1 else 0
        violated = self.p_value <= PASS_LEVEL
        return Sighting(
            self.depth, violated, self.violations, self.runs, statistics.median(gaps), error, self.equation
        )

    @property
    def p_value(self) -> float:
        """The chance of this many violations, or more, at a rate of delta."""
        if self.violations == 0:
            return 1.0
        if self.certain:
            return 0.0
        return float(betainc(self.violations, self.runs - self.violations + 1, self.delta))

    @property
    def rate_bound(self) -> float:
        """The one-sided Clopper-Pearson bound on the rate, at 95%."""
        if self.violations == self.runs:
            return 1.0
        return float(betaincinv(self.violations + 1, self.runs - self.violations, 1 - PASS_LEVEL))


def judge_frequency(tally: Tally, resolution: float, level: float = FAIL_LEVEL) -> Ruling:
    if not tally.runs:
        return unsettled("there were no runs", by=MORE_RUNS)
    if tally.certain and not (tally.spoilt or tally.cut_short):
        return Ruling(
            "fail" if tally.violations else "pass", "the trainer has no randomness, so one run decides"
        )
    if tally.p_value <= level:
        return Ruling("fail", f"the rate exceeds delta = {tally.delta:.2g} at level {level:.2g}")
    at_worst = replace(tally, violations=tally.violations + tally.close)
    if 0 < tally.close == tally.spoilt + tally.cut_short and at_worst.rate_bound <= tally.delta:
        against = f"even if the {tally.close} that were too close to call are violations"
        return Ruling("pass", f"at 95% the rate is at most delta = {tally.delta:.2g}, {against}")
    if tally.spoilt or tally.cut_short:
        return unsettled(
            f"{tally.spoilt + tally.cut_short} of {tally.runs} runs gave no answer",
            by=SOUND_RUNS if tally.spoilt else LONGER_RUNS,
        )
    if tally.rate_bound > max(tally.delta, resolution):
        return unsettled(f"the rate could be up to {tally.rate_bound:.2g}", by=MORE_RUNS)
    if tally.rate_bound <= tally.delta:
        return Ruling("pass", f"at 95% the rate is at most delta = {tally.delta:.2g}")
    unresolved = f"; delta = {tally.delta:.2g} is finer than these runs resolve" if tally.delta else ""
    return Ruling("pass", f"at 95% the rate is at most {resolution:g}{unresolved}")


def judge_under_assumption(tallies: Sequence[Tally], resolution: float, level: float = FAIL_LEVEL) -> Ruling:
    """The first tally has the full count of runs. Deeper ones can show a failure, or withhold a pass."""
    first, *deeper = tallies
    ruling = judge_frequency(first, resolution, level)
    sightings = [each.sighting for each in tallies]
    if ruling.verdict != "fail" and all(each.violated for each in sightings[-DEPTHS_NEEDED:]):
        deepest = judge_frequency(tallies[-1], resolution, level)
        ruling = deepest if deepest.verdict == "fail" else ruling
    if ruling.verdict == "fail" and deeper and deeper[-1].cut_short == deeper[-1].runs:
        return unsettled(
            f"the runs at depth {deeper[-1].depth} ended too early to confirm it", by=LONGER_RUNS
        )
    if ruling.verdict == "fail":
        return across_depths(sightings, ruling)
    if seen := [each for each in sightings[1:] if each.violated]:
        return unsettled(f"violations appear at depth {seen[0].depth}, but not at three depths", by=MORE_RUNS)
    if ruling.verdict == "pass" and (spoilt := [each for each in deeper if each.spoilt]):
        return unsettled(f"{spoilt[0].spoilt} runs at depth {spoilt[0].depth} gave no answer", by=SOUND_RUNS)
    return ruling
