"""Judging checks as they are, and then with the errors that were planted in those that pass."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

from pydantic import InstanceOf

from theorycheck.auditing.lacking import lacked_by
from theorycheck.auditing.selftest.bench import Bench, Stage, Trial
from theorycheck.auditing.selftest.model import MutantResult
from theorycheck.auditing.selftest.planting import Planted, identity
from theorycheck.checks.check import Asking, Check, Context, Evidence, Judgement
from theorycheck.checks.planting.cost import TOO_COSTLY
from theorycheck.checks.planting.plantable import Ground, LeftOut, Mutant, Plantable
from theorycheck.missing import not_installed
from theorycheck.profiles import PROFILES
from theorycheck.runs.workers.parcel import Parcel


class _Candidates(Evidence):
    mutants: InstanceOf[Parcel[list[Mutant]]]


@dataclass(frozen=True, eq=False)
class Surveyed:
    subject: Trial
    judgement: Judgement

    @property
    def passes(self) -> bool:
        return self.judgement.verdict == "pass"

    @property
    def too_costly(self) -> bool:
        return (self.judgement.verdict, self.judgement.summary) == ("skipped", TOO_COSTLY)

    @property
    def why_skipped(self) -> str:
        """To follow "because"."""
        lacked = lacked_by([self.judgement])
        return f"it needs {not_installed(lacked[0])}" if lacked else self.judgement.summary

    @property
    def mutants(self) -> list[Mutant]:
        evidence = self.judgement.evidence
        return evidence.mutants.content if isinstance(evidence, _Candidates) else []


def _surveyed(check: Check, context: Context, *, ground: Ground) -> Asking[Judgement]:
    """A check that is left out is skipped, and its summary says why."""
    if not isinstance(check, Plantable):
        return Judgement("skipped", "no operator applies to this kind of check")
    # What only the quick profile cannot afford is left to the limit on work.
    if PROFILES[check.needs].runs > max(context.profile.runs, PROFILES["standard"].runs):
        return Judgement("skipped", "it needs a larger profile")
    try:
        judgement, mutants = yield from check.survey(context, ground)
    except LeftOut as reason:
        return Judgement("skipped", str(reason))
    passes = judgement.verdict == "pass"
    return replace(judgement, evidence=_Candidates(mutants=Parcel(list(mutants))) if passes else Evidence())


def survey(subjects: Sequence[Trial], bench: Bench, ground: Ground) -> dict[str, Surveyed]:
    """By id: how each check fares as it is."""
    ask = partial(_surveyed, ground=ground)
    judgements = bench.judge([replace(each, stage=Stage.SURVEY, ask=ask) for each in subjects])
    return {each.id: Surveyed(each, found) for each, found in zip(subjects, judgements, strict=True)}


def distinct(surveys: Iterable[Surveyed], preferred: Container[str] = ()) -> list[Surveyed]:
    """Of passing checks that claim the same, the first that is `preferred`, or else the first."""
    passing = [each for each in surveys if each.passes]
    ranked = sorted(passing, key=lambda each: each.subject.id not in preferred)
    kept = {identity(each.subject.check): each for each in reversed(ranked)}.values()
    return [each for each in passing if each in kept]


def judge_mutants(planted: Sequence[Planted], bench: Bench) -> list[MutantResult]:
    """A step's mutant passes only by a proof: outright, or from the goal that it was made of."""
    trials = [replace(each.subject, check=each.check) for each in planted]
    judgements = dict(zip(planted, bench.judge(trials), strict=True))
    again = {
        each: replace(each.subject, check=check)
        for each in planted
        if judgements[each].verdict == "inconclusive"
        and (check := each.check.given_that(cast(Plantable, each.subject.check)))
    }
    answers = zip(again, bench.judge(list(again.values())), strict=True)
    judgements |= {each: judgement for each, judgement in answers if judgement.verdict == "pass"}
    return [
        MutantResult(
            check=each.subject.id,
            kind=each.check.planted_as,
            operator=each.mutant.operator,
            change=each.mutant.change,
            formula=each.check.formula(),
            verdict=judgement.verdict,
            summary=judgement.summary,
        )
        for each, judgement in judgements.items()
    ]
