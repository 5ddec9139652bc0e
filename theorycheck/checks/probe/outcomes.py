"""A relation's outcomes on runs at one setting: counted for the verdict rules, and described as evidence."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

from theorycheck.account.words import counted, rounded
from theorycheck.checks.check import Context
from theorycheck.checks.places import runs_of
from theorycheck.checks.probe.batch import UNREACHED, Batch, Closest, EachRun, Spread, relative_margin
from theorycheck.checks.probe.rule import Tally, judge_frequency, judge_under_assumption
from theorycheck.checks.rules.depth import gap_between
from theorycheck.checks.rules.ruling import FAIL_LEVEL, LONGER_RUNS, Ruling, unsettled
from theorycheck.checks.sampling import budget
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


def _closeness(result: Measured) -> tuple[bool, float]:
    """Least for the worst violation, or else for the smallest margin."""
    return result.holds is not False, relative_margin(result.margin, result.lhs, result.rhs)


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
    shown: Mapping[str, Sequence[float]] = field(default_factory=dict)
    equation: bool = False
    gap: float | None = None
    """The size of a violation, where the sides of a run do not give it."""
    stopped: bool = False
    """Whether the rest of the planned runs were spared."""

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
            close=sum(each.doubt == "unresolved" for each in self.results),
            depth=self.sample.depth,
            certain=self.alike or not is_seeded(self.sample.setting.trainer),
            gaps=gaps if self.gap is None else [self.gap],
            equation=self.equation,
        )

    @property
    def blurred(self) -> bool:
        """Whether some run has no answer for want of digits, or holds only as a tie."""
        return bool(self.tally.spoilt) or any(each.holds and each.margin < 0 for each in self.results)

    @property
    def by_seed(self) -> dict[int, Measured]:
        return dict(zip(self.sample.seeds, self.results, strict=True))

    def closest(self) -> tuple[int, Measured] | None:
        valued = [(seed, each) for seed, each in self.by_seed.items() if math.isfinite(each.margin)]
        return min(valued, key=lambda pair: _closeness(pair[1]), default=None)

    def evidence(self, context: Context) -> Batch:
        tally, closest = self.tally, self.closest()
        each_run = EachRun(
            lhs=_column([each.lhs for each in self.results]),
            rhs=_column([each.rhs for each in self.results]),
            margin=[float(f"{each.margin:.4g}") for each in self.results],
            violated_seeds=[seed for seed, each in self.by_seed.items() if each.holds is False],
            undecided_seeds=[seed for seed, each in self.by_seed.items() if each.holds is None],
        )
        return Batch(
            **runs_of(self.sample, context),
            runs=tally.runs,
            violations=tally.violations,
            undecided=tally.cut_short + tally.spoilt,
            delta=self.delta,
            steps=budget.longest(self.results),
            closest=Closest(seed=closest[0], **vars(closest[1])) if closest else None,
            each_run=each_run if closest else None,
            shows={
                name: Spread(mean=fmean(x), min=min(x), max=max(x)) for name, x in self.shown.items() if x
            },
        )


def _count(results: Sequence[Measured]) -> str:
    violations, runs = sum(each.holds is False for each in results), counted(len(results), "run")
    if not any(math.isfinite(each.margin) for each in results):
        return f"not reached in {runs}"
    if unfinished := sum(each.doubt is not None for each in results):
        word = (
            "unfinished" if any(each.doubt in ("censored", "uncovered") for each in results) else "undecided"
        )
        runs += f", {'all' if unfinished == len(results) else unfinished} of them {word}"
    return f"violated in {violations} of {runs}" if violations else f"0 violations in {runs}"


def stopping(batches: Sequence[Outcomes]) -> list[str]:
    """A clause, if some runs were spared."""
    counts = dict.fromkeys(str(len(each.results)) for each in batches if each.stopped)
    told = f"once its first {' or '.join(counts)} runs had all failed, the rest were not made"
    return [told] * bool(counts)


def described(batches: Sequence[Outcomes]) -> tuple[str, list[str]]:
    """What was run, for how long, and how close it came: for a table's cell, and as a summary's clauses."""
    results = [result for batch in batches for result in batch.results]
    depths = ", ".join(str(batch.sample.depth) for batch in batches)
    place = batches[0].sample.setting.name + (f", depths {depths}" if len(batches) > 1 else "")
    steps = _span([each.steps for each in results])
    clauses = [f"{_count(results)} ({place}; {steps} step{'s' * (steps != '1')})"]
    if found := [pair[1] for batch in batches if (pair := batch.closest())]:
        worst = min(found, key=_closeness)
        when = f" at t = {rounded(round(worst.time))}" if math.isfinite(worst.time) else ""
        label = "worst margin" if worst.holds is False else "smallest margin"
        sides = f"{figure(worst.lhs)} against {figure(worst.rhs)}"
        clauses.append(f"{label} {figure(worst.margin + 0.0)}{when} ({sides})")
    clauses += stopping(batches)
    if late := sum(each.unreached for each in results):
        clauses.append(f"in {counted(late, 'run')}, {UNREACHED}")
    if lasted := [x.violated_for for x in results if x.first_violation is not None and x.violated_for > 1]:
        stopped = f"when {len(lasted)} of the runs stopped"
        clauses.append(f"{stopped}, the violation had lasted {_span(lasted)} steps without a break")
    if doubts := doubts_of(results):
        ends = [each.window[1] for each in results if each.doubt == "uncovered" and each.window]
        clauses.append(doubts + (f" (it ends at t = {_span(ends)})" if ends else ""))
    pooled = {name: [x for batch in batches for x in batch.shown[name]] for name in batches[0].shown}
    shows = [f"{name} {_span(values)}" for name, values in pooled.items() if values]
    return "; ".join([*shows, _count(results)]), [*clauses, "; ".join(shows)]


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
