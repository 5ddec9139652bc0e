"""The stages of a selftest: survey the checks, judge the mutants and the faults, and try the known truths."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from theorycheck.auditing.selftest.bench import Bench, Trial
from theorycheck.auditing.selftest.cost import affordable
from theorycheck.auditing.selftest.in_formulas import named_hypotheses
from theorycheck.auditing.selftest.model import MutantResult, TruthResult
from theorycheck.auditing.selftest.mutant import Mutant, Subject, kind_of
from theorycheck.auditing.selftest.room import surveyed
from theorycheck.auditing.selftest.seeds import Stage
from theorycheck.auditing.suite.claim import Claim
from theorycheck.auditing.suite.fault import Fault
from theorycheck.checks.check import Judgement
from theorycheck.checks.rules.ruling import all_of
from theorycheck.profiles import PROFILES
from theorycheck.terms.symbols import Constant

TRUTH_SEEDS = 25


@dataclass(frozen=True)
class Survey:
    """By id: the judgement of each check that passes, why each other is left out, and what crashed."""

    passing: Mapping[str, Judgement]
    left_out: Mapping[str, str]
    errors: Mapping[str, str]


def _obstacle(subject: Subject, bench: Bench) -> str | None:
    kind = kind_of(subject.check)
    if kind is None:
        return "no operator applies to this kind of check"
    # What only the quick profile cannot afford is left to the limit on work.
    if PROFILES[subject.check.needs].runs > max(bench.profile.runs, PROFILES["standard"].runs):
        return "it needs a larger profile"
    if kind == "probe" and subject.relation.has(Constant):
        return "it has a constant of ours, so by rule it cannot fail"
    return None


def survey(subjects: Sequence[Subject], bench: Bench, max_work: float) -> Survey:
    left_out = {each.id: reason for each in subjects if (reason := _obstacle(each, bench))}
    trained = [
        each for each in subjects if each.id not in left_out and kind_of(each.check) in ("probe", "ladder")
    ]
    ask = partial(affordable, max_work=max_work)
    costs = bench.judge([Trial(each.id, each.check, each.assumes, Stage.SURVEY, ask) for each in trained])
    for subject, cost in zip(trained, costs, strict=True):
        if cost.verdict == "skipped":
            left_out[subject.id] = "its runs are over the limit on work"
    kept = [each for each in subjects if each.id not in left_out]
    found = bench.judge([Trial(each.id, each.check, each.assumes, Stage.SURVEY, surveyed) for each in kept])
    judgements = {subject.id: judgement for subject, judgement in zip(kept, found, strict=True)}
    for subject, cost in zip(trained, costs, strict=True):
        if kind_of(subject.check) == "ladder" and (judgement := judgements.get(subject.id)):
            evidence = {**judgement.evidence, "affordable": cost.evidence.get("ladders", ())}
            judgements[subject.id] = replace(judgement, evidence=evidence)
    return Survey(
        {name: each for name, each in judgements.items() if each.verdict == "pass"},
        left_out
        | {
            name: "it does not pass under this profile"
            for name, each in judgements.items()
            if each.verdict != "pass"
        },
        {name: each.summary for name, each in judgements.items() if each.verdict == "error"},
    )


def _given_the_original(mutant: Mutant) -> Trial:
    given = named_hypotheses(mutant.check) | {"the original goal": mutant.subject.check.goal}
    return Trial(mutant.subject.id, replace(mutant.check, given=given), mutant.subject.assumes, Stage.MUTANTS)


def judge_mutants(mutants: Sequence[Mutant], bench: Bench) -> list[MutantResult]:
    """A step's mutant passes only by a proof: outright, or from the goal that it was made of."""
    trials = [Trial(each.subject.id, each.check, each.subject.assumes, Stage.MUTANTS) for each in mutants]
    judgements = dict(zip(mutants, bench.judge(trials), strict=True))
    open_steps = [
        each
        for each in mutants
        if judgements[each].verdict == "inconclusive"
        and each.kind == "step"
        and each.check.goal != each.subject.check.goal
    ]
    for mutant, again in zip(
        open_steps, bench.judge(list(map(_given_the_original, open_steps))), strict=True
    ):
        if again.verdict == "pass":
            judgements[mutant] = again
    return [
        MutantResult(
            check=mutant.subject.id,
            kind=mutant.kind,
            operator=mutant.operator,
            change=mutant.change,
            formula=mutant.check.formula(),
            verdict=judgement.verdict,
            summary=judgement.summary,
        )
        for mutant, judgement in judgements.items()
    ]


def _under(fault: Fault, subject: Subject) -> Trial:
    on = replace(subject.check.on, trainer=fault.instead_of(subject.check.on.trainer))
    early = {"lasting": 1} if kind_of(subject.check) == "probe" else {}
    return Trial(subject.id, replace(subject.check, on=on, **early), subject.assumes, Stage.MUTANTS)


def _name(trainer: object) -> str:
    return getattr(trainer, "__name__", None) or repr(trainer)


def judge_faults(watched: Mapping[Fault, Sequence[Subject]], bench: Bench) -> list[MutantResult]:
    """A fault is one planted error, however many checks notice it. With no check to notice, it survives."""
    trials = {fault: [_under(fault, each) for each in subjects] for fault, subjects in watched.items()}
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
            for number in range(1 if kind_of(entry.check) in ("step", "tail") else TRUTH_SEEDS)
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
