"""What a pair of heat maps says: that one arm succeeds over more of the map than the other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theorycheck.checks.figures.cases import OUTCOME, Case
from theorycheck.checks.figures.paired.check import PairedCheck
from theorycheck.checks.figures.paired.evidence import ARMS, Arm
from theorycheck.checks.figures.paired.experiment import Pairs
from theorycheck.checks.figures.panels import GridPoint
from theorycheck.checks.figures.rule import PerSeed
from theorycheck.checks.sampling.sweep import Sweep
from theorycheck.errors import InputError
from theorycheck.terms.printing.phrase import Mark, NewLine, Phrase, Written, joined, one_of, sign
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

    def _shares(self, found: Sequence[Pairs], arm: Arm, outcome: str) -> PerSeed:
        values = np.array([pairs.numbers(arm, outcome) for pairs in found])
        level = float(read_number("level", self.level))
        reached = values <= level if self.lower else values >= level
        return PerSeed(reached.mean(axis=0).tolist())

    def _case(self, at: GridPoint, outcome: str, found: Sequence[Pairs]) -> Case:
        control, treatment = (self._shares(found, arm, outcome) for arm in ARMS)
        detail = f"{treatment.mean.value:.3f} against {control.mean.value:.3f}"
        return self._ruled(at, outcome, treatment - control, detail)
