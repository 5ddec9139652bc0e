"""A relation's outcomes on runs at one setting: counted for the verdict rules, and described as evidence."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from theorycheck.account.words import counted
from theorycheck.checks.check import Context
from theorycheck.checks.places import runs_of
from theorycheck.checks.probe.batch import Batch, Closest, EachRun, Spread, relative_margin
from theorycheck.checks.probe.rule import Tally, judge_frequency, judge_under_assumption
from theorycheck.checks.rules.depth import gap_between
from theorycheck.checks.rules.ruling import FAIL_LEVEL, LONGER_RUNS, Ruling, unsettled
from theorycheck.checks.sampling.samples import Sample, doubts_of
from theorycheck.runs.request import Measured
from theorycheck.runs.trainer import is_seeded
from theorycheck.terms.printing.plain import figure

_ALIKE = "every seed gave the same values, so this is one run"
ONE_RUN = unsettled(_ALIKE, by="a trainer that uses its seed")
_NO_SEED = unsettled(
    "the trainer takes no seed, so this is one run, which says nothing of a probability",
    by="a trainer that takes `seed`, or the claim with no probability if nothing in it is random",
)


def _span(values: Sequence[float]) -> str:
    low, high = figure(min(values)), figure(max(values))
    return low if low == high else f"{low} to {high}"


def _relative_margin(result: Measured) -> float:
    return relative_margin(result.margin, result.lhs, result.rhs)


def _column(numbers: Sequence[float]) -> list[float]:
    """One number if every run has the same. Otherwise each run's, to the digits that a picture needs."""
    if len({each for each in numbers if not math.isnan(each)}) == 1:
        return [next(each for each in numbers if not math.isnan(each))]
    return [float(f"{each:.4g}") for each in numbers]


@dataclass(frozen=True)
class Outcomes:
    sample: Sample
    delta: float
    results: Sequence[Measured]
    shown: Mapping[str, Sequence[Measured]] = field(default_factory=dict)
    equation: bool = False
    gap: float | None = None
    """The size of a violation, where the sides of a run do not give it."""

    @property
    def alike(self) -> bool:
        """Whether a function gave the same values under every seed, as one that ignores its seed does."""
        own = not self.sample.setting.traits.declared and len(self.results) > 1
        return own and len(set(map(repr, self.results))) == 1

    @cached_property
    def tally(self) -> Tally:
        cut_short = sum(each.doubt in ("censored", "uncovered") for each in self.results)
        gaps = [gap_between(x.lhs, x.rhs, x.margin) for x in self.results if x.holds is False]
        return Tally(
            self.delta,
            runs=len(self.results),
            violations=sum(each.holds is False for each in self.results),
            cut_short=cut_short,
            spoilt=sum(each.doubt is not None for each in self.results) - cut_short,
            depth=self.sample.depth,
            certain=self.alike or not is_seeded(self.sample.setting.trainer),
            gaps=gaps if self.gap is None else [self.gap],
            equation=self.equation,
        )

    @property
    def blurred(self) -> bool:
        """Whether some run has no answer for want of digits, or holds only as a tie."""
        return bool(self.tally.spoilt) or any(each.holds and each.margin < 0 for each in self.results)

    def closest(self) -> tuple[int, Measured] | None:
        """The seed with the worst violation, or else the smallest margin."""
        pairs = [
            pair
            for pair in zip(self.sample.seeds, self.results, strict=True)
            if math.isfinite(pair[1].margin)
        ]
        return min(
            pairs, key=lambda pair: (pair[1].holds is not False, _relative_margin(pair[1])), default=None
        )

    def _shown_values(self, name: str) -> list[float]:
        return [each.value for each in self.shown[name] if each.doubt is None]

    def _each_run(self) -> EachRun:
        pairs = list(zip(self.sample.seeds, self.results, strict=True))
        return EachRun(
            lhs=_column([each.lhs for each in self.results]),
            rhs=_column([each.rhs for each in self.results]),
            margin=[float(f"{each.margin:.4g}") for each in self.results],
            violated_seeds=[seed for seed, each in pairs if each.holds is False],
            undecided_seeds=[seed for seed, each in pairs if each.holds is None],
        )

    def evidence(self, context: Context) -> Batch:
        tally, closest = self.tally, self.closest()
        shown = {name: values for name in self.shown if (values := self._shown_values(name))}
        return Batch(
            **runs_of(self.sample, context),
            runs=tally.runs,
            violations=tally.violations,
            undecided=tally.cut_short + tally.spoilt,
            delta=self.delta,
            steps=max(each.steps for each in self.results),
            closest=Closest(seed=closest[0], **vars(closest[1])) if closest else None,
            each_run=self._each_run() if closest else None,
            shows={
                name: Spread(mean=statistics.fmean(x), min=min(x), max=max(x)) for name, x in shown.items()
            },
        )

    @staticmethod
    def _count(batches: Sequence["Outcomes"]) -> str:
        results = [result for batch in batches for result in batch.results]
        violations = sum(result.holds is False for result in results)
        runs = counted(len(results), "run")
        if not any(math.isfinite(result.margin) for result in results):
            return f"not reached in {runs}"
        if unfinished := sum(result.doubt is not None for result in results):
            runs += f", {'all' if unfinished == len(results) else unfinished} of them unfinished"
        return f"violated in {violations} of {runs}" if violations else f"0 violations in {runs}"

    @staticmethod
    def _shows(batches: Sequence["Outcomes"]) -> list[str]:
        pooled = {
            name: [v for batch in batches for v in batch._shown_values(name)] for name in batches[0].shown
        }
        return [f"{name} {_span(values)}" for name, values in pooled.items() if values]

    @staticmethod
    def headline(batches: Sequence["Outcomes"]) -> str:
        return "; ".join([*Outcomes._shows(batches), Outcomes._count(batches)])

    @staticmethod
    def account(batches: Sequence["Outcomes"]) -> list[str]:
        """What was run, for how long, and how close it came."""
        results = [result for batch in batches for result in batch.results]
        depths = ", ".join(str(batch.sample.depth) for batch in batches)
        place = batches[0].sample.setting.name + (f", depths {depths}" if len(batches) > 1 else "")
        steps = _span([each.steps for each in results])
        clauses = [f"{Outcomes._count(batches)} ({place}; {steps} step{'s' * (steps != '1')})"]
        if found := [pair[1] for batch in batches if (pair := batch.closest())]:
            worst = min(found, key=lambda each: (each.holds is not False, _relative_margin(each)))
            when = f" at t = {worst.time:,.0f}" if math.isfinite(worst.time) else ""
            label = "worst margin" if worst.holds is False else "smallest margin"
            clauses.append(
                f"{label} {figure(worst.margin + 0.0)}{when} "
                f"({figure(worst.lhs)} against {figure(worst.rhs)})"
            )
        lasting = [each for each in results if each.first_violation is not None and each.violated_for > 1]
        if lasting:
            clauses.append(
                f"when {len(lasting)} of the runs stopped, the violation had lasted "
                f"{_span([each.violated_for for each in lasting])} steps without a break"
            )
        if doubts := doubts_of(results):
            ends = [each.window[1] for each in results if each.doubt == "uncovered" and each.window]
            clauses.append(doubts + (f" (it ends at t = {_span(ends)})" if ends else ""))
        return [*clauses, "; ".join(Outcomes._shows(batches))]


def rule_on(
    batches: Sequence[Outcomes], context: Context, *, needs_depths: bool, level: float = FAIL_LEVEL
) -> Ruling:
    """No violation on part of a window leans towards a pass, and is no more than that."""
    tallies, resolution = [batch.tally for batch in batches], context.profile.resolution
    if needs_depths:
        ruling = judge_under_assumption(tallies, resolution, level)
    else:
        pooled = [judge_frequency(tally, resolution, level / len(tallies)) for tally in tallies]
        ruling = next((each for each in pooled if each.verdict == "fail"), pooled[0])
    if ruling.verdict != "inconclusive" and batches[0].alike:
        ruling = ONE_RUN if batches[0].delta else replace(ruling, reason=_ALIKE)
    if batches[0].delta and not is_seeded(batches[0].sample.setting.trainer):
        return _NO_SEED
    results = [result for batch in batches for result in batch.results]
    unfinished = [each for each in results if not each.holds]
    cut_short = all(each.doubt in ("uncovered", "censored") for each in unfinished)
    if ruling.verdict == "inconclusive" and unfinished and cut_short:
        so_far = all(each.margin >= -each.tolerance for each in unfinished)
        return unsettled("", by=LONGER_RUNS, leans="pass" if so_far else None)
    return ruling


def resolution_of(batches: Sequence[Outcomes], context: Context) -> float | None:
    """The rate of violations that a pass rules out, if the claim allows less. A batch for each case."""
    coarse = any(not x.tally.certain and x.tally.rate_bound > x.delta for x in batches)
    return context.profile.resolution if coarse else None
