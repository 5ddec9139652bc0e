"""What the evidence of every check of a figure has, and how that is told."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from theorycheck.account.account import Adverse, Cell, Section, Table
from theorycheck.account.words import Math, Sentence, assignments, between, cell, counted, say
from theorycheck.checks.check import Datum, Evidence, Maybe
from theorycheck.checks.figures.rule import REFUTED
from theorycheck.checks.intervals import ONE_SIDED
from theorycheck.checks.places import values
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import PASS_LEVEL
from theorycheck.settings.setting import Setting


class CaseMean(Datum):
    """Of one outcome at one point. It has no mean if a run gave no value, and no `ruling` if reduced."""

    at: Mapping[str, str]
    outcome: str
    values: Maybe[Sequence[float]] = None
    """For each seed, unless the evidence has its runs elsewhere."""
    mean: Maybe[float] = None
    standard_error: Maybe[float] = None
    ruling: Maybe[str] = None


class OnSeeds(Evidence):
    setting: str
    parameters: Mapping[str, str]
    """Before any is varied."""
    seeds: Sequence[int]

    @classmethod
    def at(cls, setting: Setting, seeds: range, **fields: Any) -> Self:
        return cls(setting=setting.name, parameters=setting.written(), seeds=list(seeds), **fields)

    def start(self) -> Sentence:
        return say("Start from ", values(self.parameters), ".")

    def setting_section(self, *more: str) -> Section:
        seeds = f"It is run on seeds {self.seeds[0]} to {self.seeds[-1]}."
        return Section(f"Setting: {self.setting}", [self.start(), seeds, *filter(None, more)])

    def _interval(self, case: CaseMean) -> str:
        if case.mean is None or case.standard_error is None:
            return "no value"
        mean = Mean(case.mean, case.standard_error, len(self.seeds))
        return f"{cell(mean.value)} ± {mean.reach(PASS_LEVEL):.2g}"

    def cases_section(self, title: str, cases: Sequence[CaseMean]) -> Section:
        rows: list[list[Cell]] = []
        for case in cases:
            ruling = Adverse(REFUTED) if case.ruling == REFUTED else case.ruling or ""
            rows.append([case.outcome, Math(assignments(case.at)), self._interval(case), ruling])
        return Section(f"{title}, {ONE_SIDED}", [Table(["outcome", "at", "mean", "ruling"], rows)])

    def means(self, quantity: str, cases: Sequence[CaseMean]) -> str:
        """Of the first outcome, and of the refuted cases if there are any. It lacks its full stop."""
        cases = [each for each in cases if each.ruling == REFUTED] or cases
        means = [x.mean for x in cases if x.outcome == cases[0].outcome and x.mean is not None]
        if not means:
            return "Some runs gave no value"
        return (
            f"The {quantity} {cases[0].outcome} is {between(means)}, over {counted(len(self.seeds), 'seed')}"
        )

    def refutation(self, quantity: str, cases: Sequence[CaseMean], claimed: str = "") -> list[str]:
        """`cases` are all our choices at one point that the paper states, and each is refuted."""
        first, *others = cases
        at = f"With {assignments(first.at)}, the" if first.at else "The"
        found = f"{at} {quantity} {first.outcome} is {self._interval(first)} over {len(self.seeds)} seeds"
        also = f"It is refuted at our {counted(len(others), 'other choice')} too."
        return [f"{found}{claimed}.", *[also] * bool(others)]
