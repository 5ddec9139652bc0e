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
    if all(isinstance(each, Measured) and each.holds is False for each in early[0]):
        return replace(sample, seeds=firsts), early
    if any(SPARED in results for results in late):  # Whoever answers for a flow can withdraw a violation.
        late = yield from together(ask(rest))
    return sample, [a + b for a, b in zip(early, late, strict=True)]


def is_beyond_doubt(batches: Sequence[Outcomes], rule: Callable[[Sequence[Outcomes]], Ruling]) -> bool:
    """A failure across depths also turns on the size of the first violations, so any seen must give it."""
    first, *deeper = batches
    sizes = [each for each in first.tally.gaps if math.isfinite(each)] or [math.nan]
    return all(rule([replace(first, gap=x), *deeper]).verdict == "fail" for x in (min(sizes), max(sizes)))
