"""An experiment's own rule, seeds and grid, on outcomes that are simulated with a known effect."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from theorycheck.checks.check import Asking, Check, Context, Judgement
from theorycheck.checks.figures.check import written
from theorycheck.checks.figures.paired.check import PairedCheck
from theorycheck.checks.figures.paired.evidence import Arm
from theorycheck.checks.figures.paired.experiment import Pairs
from theorycheck.checks.planting.plantable import Known
from theorycheck.checks.sampling.sweep import Changes, cases_of
from theorycheck.runs.request import Measured
from theorycheck.terms.symbols import read_number

CLEAR = 20
"""A real effect, in standard deviations of one outcome. Five seeds refute nothing much smaller."""


@dataclass(frozen=True, eq=False)
class Simulated(Check):
    """Outcomes are Gaussian, with the claimed effect as their standard deviation.

    The true effect is `size` times that.
    """

    check: PairedCheck
    size: float

    def formula(self) -> str:
        return self.check.formula()

    def _pairs(self, point: Changes, generator: np.random.Generator) -> Pairs:
        design = self.check.experiment
        deviation = float(read_number("effect", self.check.effect)) or 1
        gap = self.size * (self.check.shape(point) or 0) * (-1 if self.check.lower else 1)

        def drawn(mean: float) -> list[Measured]:
            return [Measured(0, value=deviation * each) for each in generator.normal(mean, 1, design.seeds)]

        means: dict[Arm, float] = {"control": 0, "treatment": gap}
        results = {arm: {name: drawn(mean) for name in design.quantities} for arm, mean in means.items()}
        return Pairs(written(point), results, ())

    def judge(self, context: Context) -> Asking[Judgement]:
        yield []
        generator = np.random.default_rng(context.seed)
        found = [self._pairs(point, generator) for point in cases_of(self.check.experiment.grid)]
        ruling = self.check.ruling_on(found)
        return Judgement.of(ruling, ruling.reason)


def simulations(check: PairedCheck) -> Iterator[Known]:
    """None, if the size of an effect does not fix the outcomes."""
    design = check.experiment
    if check.shape(cases_of(design.grid)[0]) is None:
        return

    def known(about: str, size: float, of: PairedCheck = check) -> Known:
        return Known(about, Simulated(check.id, of, size), true=size > 0)

    yield known(f"an effect of {CLEAR} standard deviations", CLEAR)
    yield known("both arms are the same", 0)
    yield known(f"a reversed effect of {CLEAR} standard deviations", -CLEAR)
    if design.untried:
        settled = replace(check, experiment=replace(design, untried=()))
        yield known("the same, with no untried choice to rule out a fail", -CLEAR, settled)
