"""What a pair of heat maps says: that one arm succeeds over more of the map than the other."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from theorycheck.checks.figures.experiment import ARMS, Case
from theorycheck.checks.figures.gap import Cell, PairedCheck
from theorycheck.checks.figures.gaps import Differences, judge_differences
from theorycheck.checks.figures.words import OUTCOME
from theorycheck.checks.sampling.sweep import Sweep
from theorycheck.errors import InputError
from theorycheck.terms.phrase import Mark, NewLine, Phrase, Written, joined, one_of, sign
from theorycheck.terms.symbols import Number, read_number


@dataclass(frozen=True, eq=False, kw_only=True)
class WiderRegion(PairedCheck):
    """Does the treatment reach `level` on a share of the sweep that beats the control's by over `effect`?

    The share is counted for each seed. With `lower`, a run reaches the level by being at most that.
    `experiment` and `of` are as for a `Gap`.
    """

    level: Number

    def __post_init__(self) -> None:
        super().__post_init__()
        read_number("level", self.level)
        if not self.experiment.sweep:
            raise InputError(f"{self.id} needs an experiment with a sweep, to take a share of")

    def _quantity(self) -> Phrase:
        return [Mark("gap in share", r"\text{gap in share}")]

    def _grid(self) -> Sweep:
        return self.experiment.left_out

    def _meaning(self) -> Phrase:
        names, sweep = self.experiment.arm_names, self.experiment.sweep
        points = joined(" and ", (one_of(each, values) for each, values in sweep.items()))
        reached = [OUTCOME, sign("<=" if self.lower else ">="), Written(self.level)]
        return [
            f"gap in share = mean over paired seeds of (share with {names['treatment']}) - ",
            *(f"(share with {names['control']})", NewLine()),
            *("share = the fraction of ", *points, " at which ", *reached),
        ]

    def _shares(self, cases: Sequence[Case], arm: str, outcome: str) -> list[float]:
        values, level = (
            np.array([case.numbers(arm, outcome) for case in cases]),
            read_number("level", self.level),
        )
        reached = values <= float(level) if self.lower else values >= float(level)
        return [float(share) for share in reached.mean(axis=0)]

    def _cells(self, cases: Sequence[Case], outcome: str, level: float) -> Iterator[Cell]:
        maps: dict[tuple[tuple[str, str], ...], list[Case]] = {}
        for case in cases:
            ours = tuple((each.name, case.values[each.name]) for each in self.experiment.left_out)
            maps.setdefault(ours, []).append(case)
        for ours, points in maps.items():
            control, treatment = (self._shares(points, arm, outcome) for arm in ARMS)
            gap = Differences(treatment) - Differences(control)
            detail = f"{statistics.fmean(treatment):.3f} against {statistics.fmean(control):.3f}"
            yield Cell(dict(ours), outcome, gap, judge_differences(gap, self._size, level), detail)
