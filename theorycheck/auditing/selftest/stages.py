"""The stages of a selftest: survey the checks, judge the mutants and the faults, and try the known truths."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pydantic import InstanceOf

from theorycheck.auditing.selftest.bench import Bench, Trial
from theorycheck.auditing.selftest.model import MutantResult, TruthResult
from theorycheck.auditing.selftest.planting import Planted, Subject
from theorycheck.auditing.selftest.seeds import Stage
from theorycheck.auditing.suite.claim import Claim
from theorycheck.auditing.suite.fault import Fault
from theorycheck.checks.check import Asking, Check, Context, Evidence, Judgement
from theorycheck.checks.planting.plantable import Ground, LeftOut, Mutant, Plantable
from theorycheck.checks.rules.ruling import all_of
from theorycheck.profiles import PROFILES

TRUTH_SEEDS = 25


class _Candidates(Evidence):
    mutants: Sequence[InstanceOf[Mutant]]


@dataclass(frozen=True)
class Surveyed:
    """By id: the mutants of each check that passes, why each other is left out, and what crashed."""

    passing: Mapping[str, Sequence[Mutant]]
    left_out: Mapping[str, str]
    errors: Mapping[str, str]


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
    return replace(judgement, evidence=_Candidates(mutants=list(mutants)) if passes else Evidence())


def survey(subjects: Sequence[Subject], bench: Bench, ground: Ground) -> Surveyed:
    ask = partial(_surveyed, ground=ground)
    judgements = bench.judge([Trial(x.id, x.check, x.assumes, Stage.SURVEY, ask) for x in subjects])
    found = {subject.id: each for subject, each in zip(subjects, judgements, strict=True)}
    return Surveyed(
        {name: x.evidence.mutants for name, x in found.items() if isinstance(x.evidence, _Candidates)},
        {
            name: each.summary if each.verdict == "skipped" else "it does not pass under this profile"
            for name, each in found.items()
            if each.verdict != "pass"
        },
        {name: each.summary for name, each in found.items() if each.verdict == "error"},
    )


def _trial(subject: Subject, check: Check) -> Trial:
    return Trial(subject.id, check, subject.assumes, Stage.MUTANTS)


def judge_mutants(planted: Sequence[Planted], bench: Bench) -> list[MutantResult]:
    """A step's mutant passes only by a proof: outright, or from the goal that it was made of."""
    judgements = dict(zip(planted, bench.judge([_trial(x.subject, x.check) for x in planted]), strict=True))
    undecided = (each for each in planted if judgements[each].verdict == "inconclusive")
    again = {x: _trial(x.subject, check) for x in undecided if (check := x.check.given_that(x.subject.check))}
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


def under(fault: Fault, subject: Subject) -> Trial | None:
    """With the faulty trainer for its own, if it runs on one that the fault replaces."""
    check = subject.check
    on = getattr(check, "on", None) if isinstance(check, Plantable) and check.trains else None
    if on is None or not (faulty := fault.instead_of(on.trainer)):
        return None
    return _trial(subject, replace(check.hasty(), on=replace(on, trainer=faulty)))


def _name(trainer: object) -> str:
    return getattr(trainer, "__name__", None) or repr(trainer)


def judge_faults(watched: Mapping[Fault, Sequence[Subject]], bench: Bench) -> list[MutantResult]:
    """A fault is one planted error, however many checks notice it. With no check to notice, it survives."""
    trials = {
        fault: [x for each in subjects if (x := under(fault, each))] for fault, subjects in watched.items()
    }
    judgements = iter(bench.judge([trial for each in trials.values() for trial in each]))
    results = []
    for fault, of_fault in trials.items():
        verdicts = [(trial.id, next(judgements)) for trial in of_fault]
        told = [
            f"{name}: {each.verdict}" + f" ({each.summary})" * (each.verdict == "error")
            for name, each in verdicts
        ]
        results.append(
            MutantResult(
                check=", ".join(fault.checks),
                kind="trainer",
                operator="trainer",
                change=fault.about,
                formula="; ".join(
                    f"{_name(faulty)} for {_name(sound)}" for sound, faulty in fault.trainers.items()
                ),
                verdict=all_of(each.verdict for _, each in verdicts),
                summary="; ".join(told) or "No check that passes runs on this trainer.",
            )
        )
    return results


def try_truths(truths: Sequence[Claim], bench: Bench) -> tuple[list[TruthResult], dict[str, str]]:
    """Their verdicts, and what crashed. A solver's verdict has no seed, so it is counted once."""
    trials = {
        entry.id: [
            Trial(entry.id, entry.check, claim.assumes, Stage.TRUTHS, seed=bench.seed * TRUTH_SEEDS + number)
            for number in range(TRUTH_SEEDS if entry.check.trains else 1)
        ]
        for claim in truths
        for entry in claim.entries()
    }
    judgements = iter(bench.judge([trial for each in trials.values() for trial in each]))
    results, errors = [], {}
    for name, repeats in trials.items():
        found = [next(judgements) for _ in repeats]
        if crashes := [each.summary for each in found if each.verdict == "error"]:
            errors[name] = crashes[0]
        verdicts = dict(sorted(Counter(each.verdict for each in found).items()))
        results.append(TruthResult(check=name, formula=repeats[0].formula(), verdicts=verdicts))
    return results, errors
