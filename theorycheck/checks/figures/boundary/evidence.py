"""What the searches found: on logarithmic axes, with the printed slope beside the fitted one."""

import math
import statistics
from collections.abc import Mapping, Sequence

from theorycheck.account.account import Account, Section, Table
from theorycheck.account.picture import Chart, Marks, Picture, in_rows
from theorycheck.account.words import assignments, between, cell
from theorycheck.checks.check import Datum, Judgement, Maybe
from theorycheck.checks.figures.evidence import OnSeeds
from theorycheck.checks.intervals import INTERVAL, averaged
from theorycheck.verdicts import Verdict


class Crossings(Datum):
    """At one choice of what the paper leaves out. If a search has no answer, there are no exponents."""

    at: Mapping[str, str]
    found: Sequence[Sequence[float]]
    """For each rung, each seed's boundary, or NaN."""
    verdict: Verdict
    exponent: Maybe[float] = None
    reach: Maybe[float] = None
    """The distance to the exponent's one-sided 95% bounds."""
    printed_exponent: Maybe[float] = None

    @property
    def middles(self) -> list[float]:
        return [math.exp(statistics.fmean(map(math.log, seeds))) for seeds in self.found]

    @property
    def fit(self) -> str:
        if self.exponent is None:
            searches = [each for seeds in self.found for each in seeds]
            return f"no fit: {sum(map(math.isnan, searches))} of {len(searches)} searches had no answer"
        return f"fitted slope {self.exponent:.2f} ± {self.reach:.2f}, printed {self.printed_exponent:.2f}"


class Sought(Datum):
    """The value of `of`, `between` two ends, at each of the `rungs` of `along`."""

    of: str
    along: str
    rungs: Sequence[float]
    between: Sequence[float]
    cases: Sequence[Crossings]

    def chart(self, case: Crossings) -> Chart:
        rungs = self.rungs
        logs = averaged("", rungs, [list(map(math.log, seeds)) for seeds in case.found])
        low, high = (list(map(math.exp, each)) for each in (logs.low, logs.high))
        series = [Marks("measured", rungs, case.middles, low=low, high=high, seeds=case.found, form="points")]
        centre, height = statistics.geometric_mean(rungs), math.exp(statistics.fmean(logs.ys))
        for name, slope in (("fitted slope", case.exponent), ("printed slope", case.printed_exponent)):
            if slope is not None:
                line = [height * (x / centre) ** slope for x in rungs]
                series.append(Marks(name, rungs, line, form="guide"))
        return Chart(
            f"{assignments(case.at)}\n{case.fit}",
            self.along,
            f"{self.of} at the boundary",
            series,
            ticks={rung: f"{rung:g}" for rung in rungs},
            x_scale="log",
            y_scale="log",
        )

    def section(self, case: Crossings) -> Section:
        rows = []
        for rung, middle, seeds in zip(self.rungs, case.middles, case.found, strict=True):
            answers = [each for each in seeds if not math.isnan(each)]
            lost = len(seeds) - len(answers)
            ends = [cell(end(answers)) if answers else "" for end in (min, max)]
            rows.append([cell(rung), "" if lost else cell(middle), *ends, str(lost or "")])
        low, high = map(cell, self.between)
        return Section(
            f"The boundary in {self.of}{f' at {assignments(case.at)}' * bool(case.at)}: {case.verdict}",
            [
                f"Sought between {low} and {high}; {case.fit}.",
                Table([self.along, "geometric mean", "least", "most", "no answer"], rows),
            ],
        )

    def decisive(self) -> str:
        fitted = [(x.exponent, x.printed_exponent) for x in self.cases if x.exponent is not None]
        if not fitted:
            return f"No boundary in {self.of} was found."
        found, printed = between(round(x, 2) for x, _ in fitted), f"{fitted[0][1]:.2g}"
        return f"The boundary in {self.of} has exponent {found} in {self.along}, where {printed} is printed."

    def witness(self, case: Crossings) -> str:
        at = f"With {assignments(case.at)}, as" if case.at else "As"
        return (
            f"{at} {self.along} goes from {cell(self.rungs[0])} to {cell(self.rungs[-1])}, the boundary in "
            f"{self.of} goes from {cell(case.middles[0])} to {cell(case.middles[-1])}: {case.fit}."
        )


class Boundaries(OnSeeds):
    shape = "boundary"

    boundary: Sought

    def _picture(self) -> Picture:
        charts = list(map(self.boundary.chart, self.boundary.cases))
        titles = [each.title.strip().replace("\n", ": ") for each in charts]
        caption = [
            f"Setting: {self.setting}. Both axes are logarithmic.",
            f"A marker is the geometric mean over {len(self.seeds)} seeds, and a dot is one seed.",
            f"A bar is the {INTERVAL}, in the logarithm. ± reaches the slope's one-sided 95% bounds.",
            "Both lines go through the centre of the points, since an order of magnitude gives no constant.",
        ]
        about = f"A boundary against {self.boundary.along}: {'; '.join(titles)}."
        return Picture(about, caption, in_rows(charts), telling=True)

    def account(self, judgement: Judgement) -> Account:
        cases, failed = self.boundary.cases, judgement.verdict == "fail"
        return Account(
            decisive=self.boundary.decisive(),
            place=self.start() if failed else "",
            witness=list(map(self.boundary.witness, cases)) if failed else [],
            sections=[self.setting_section(), *map(self.boundary.section, cases)],
            pictures=[self._picture()],
        )
