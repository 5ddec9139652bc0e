"""Leaving out the runs that could no longer change a test."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from theorycheck.checks.check import Asking, Context, rewritten, together
from theorycheck.checks.probe.outcomes import Outcomes
from theorycheck.checks.probe.rule import Tally
from theorycheck.checks.rules.ruling import Ruling
from theorycheck.checks.sampling.samples import Sample
from theorycheck.runs.request import SPARED, Measured, Request, Vote

_Found = list[list[Measured]]
"""By formula, and then by seed."""


def enough_to_refute(sample: Sample, delta: float, level: float, context: Context) -> int:
    """So many violations fail the test even if every other run holds, and show how large a violation is."""
    profile, runs = context.profile, len(sample.seeds)
    if sample.whole:
        return runs
    counts = range(profile.ladder_seeds if sample.depth == 1 else profile.deep_runs, runs)
    return next((each for each in counts if Tally(max(delta, 0), runs, each).p_value <= level), runs)


def until_refuted(
    ask: Callable[[Sequence[int]], list[Asking[list[Measured]]]], sample: Sample, few: int
) -> Asking[tuple[Sample, _Found]]:
    """`ask` measures the relation, then what is shown. If the first `few` all violate, they are the sample.

    All are asked for at once, so that they share runs with other checks, and `SPARED` stands for the others.
    """
    vote, firsts, rest = Vote(few), sample.seeds[:few], sample.seeds[few:]
    if not rest:
        return sample, (yield from together(ask(firsts)))

    def voting(seeds: Sequence[int], *, spare: bool) -> Asking[_Found]:
        def marked(request: Request) -> Request:
            return replace(request, vote=vote, spare=spare)

        return rewritten(together(ask(seeds)), marked)

    early, late = yield from together([voting(firsts, spare=False), voting(rest, spare=True)])
    stopped = Outcomes(replace(sample, seeds=firsts), 0, early[0])
    # Runs that are all alike would be taken for one.
    if all(isinstance(each, Measured) and each.holds is False for each in early[0]) and not stopped.alike:
        return stopped.sample, early
    if any(SPARED in results for results in late):
        late = yield from together(ask(rest))
    return sample, [a + b for a, b in zip(early, late, strict=True)]


def needs_the_rest(batches: Sequence[Outcomes], rule: Callable[[Sequence[Outcomes]], Ruling]) -> bool:
    """Across depths, a failure also turns on the share of violations at the first, and on their size.

    The share cannot matter if every run at the deepest violates too. The size is tried at both its ends.
    """
    first, *deeper = batches
    if not first.stopped:
        return False
    sizes = [each for each in first.tally.gaps if math.isfinite(each)] or [math.nan]
    deepest = batches[-1].tally
    rulings = (rule([replace(first, gap=each), *deeper]) for each in (min(sizes), max(sizes)))
    return deepest.violations < deepest.runs or any(each.verdict != "fail" for each in rulings)
