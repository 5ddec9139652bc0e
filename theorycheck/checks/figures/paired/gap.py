"""What a figure says in words: that one arm of an experiment beats the other, or by more and more."""

import itertools
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

from theorycheck.checks.figures.cases import Case
from theorycheck.checks.figures.paired.check import GAP, PairedCheck
from theorycheck.checks.figures.paired.evidence import ARMS
from theorycheck.checks.figures.paired.experiment import Pairs
from theorycheck.checks.figures.panels import GridPoint
from theorycheck.checks.rules.ruling import unsettled
from theorycheck.checks.sampling.sweep import Sweep
from theorycheck.errors import InputError
from theorycheck.terms.printing.phrase import Mark, Phrase, Written, joined, sign
from theorycheck.terms.symbols import Parameter


@dataclass(frozen=True, eq=False)
class Gap(PairedCheck):
    """Does the treatment of `experiment` beat the control by more than `effect`, at every point?

    It is said of every outcome, unless `of` names one outcome or shown quantity, or several fair readings.
    With `lower`, it says that the treatment has the smaller value.
    """

    def _quantity(self) -> Phrase:
        return [GAP]

    def _case(self, at: GridPoint, outcome: str, found: Sequence[Pairs]) -> Case:
        (pairs,) = found
        control, treatment = (statistics.fmean(pairs.numbers(arm, outcome)) for arm in ARMS)
        detail = f"{treatment:.3f} against {control:.3f}" + ", where lower is claimed" * self.lower
        return self._ruled(at, outcome, self._gap(pairs, outcome), detail)


@dataclass(frozen=True, eq=False, kw_only=True)
class GapGrowth(PairedCheck):
    """Does the gap grow by more than `effect` from the first value of `along` to the last?

    It does not pass if the gap is seen, at 95%, to shrink between two neighbouring values. `experiment`,
    `of` and `lower` are as for a `Gap`.
    """

    along: Parameter

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.experiment.grid.get(self.along, ())) < 2:
            raise InputError(f"{self.id} needs two or more values of {self.along} in its experiment's grid")

    def _quantity(self) -> Phrase:
        first, *_, last = self.experiment.grid[self.along]
        ends = (
            [GAP, Mark("(", "("), self.along, sign("="), Written(end), Mark(")", ")")]
            for end in (last, first)
        )
        return joined(sign("-"), ends)

    def _grid(self) -> Sweep:
        return {each: values for each, values in self.experiment.grid.items() if each != self.along}

    def _untried(self) -> Sequence[str]:
        ours = [f"the range of {self.along}"] * (self.along in self.experiment.left_out)
        return [*ours, *self.experiment.untried]

    def _case(self, at: GridPoint, outcome: str, found: Sequence[Pairs]) -> Case:
        gaps = [self._gap(pairs, outcome) for pairs in found]
        detail = "gaps " + ", ".join(f"{gap.mean.value:+.3f}" for gap in gaps)
        case = self._ruled(at, outcome, gaps[-1] - gaps[0], detail)
        if case.ruling.verdict == "pass" and any((b - a).below(0) for a, b in itertools.pairwise(gaps)):
            shrinks = unsettled("but it shrinks on the way", by=f"the authors' values of {self.along}")
            return replace(case, ruling=shrinks)
        return case
