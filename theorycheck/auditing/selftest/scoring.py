"""The selftest: survey the checks, judge the mutants and the faults, try the known truths, and score."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast, get_args

from pydantic import InstanceOf

from theorycheck.auditing.audit import context_for
from theorycheck.auditing.environment import environment
from theorycheck.auditing.options import Options, at_work
from theorycheck.auditing.selftest.bench import Bench, Stage, Trial
from theorycheck.auditing.selftest.model import MutantResult, Score, Selftest, TruthResult, Untested
from theorycheck.auditing.selftest.planting import Planted, identity, plant, subjects_of, typical_point
from theorycheck.auditing.suite.claim import Claim
from theorycheck.auditing.suite.suite import Fault, Suite
from theorycheck.checks.check import Asking, Check, Context, Evidence, Judgement
from theorycheck.checks.planting.plantable import Ground, LeftOut, Mutant, Plantable
from theorycheck.checks.rules.ruling import all_of
from theorycheck.errors import InputError
from theorycheck.profiles import PROFILES
from theorycheck.runs.workers.parcel import Parcel
from theorycheck.verdicts import Mutation

TRUTH_SEEDS = 25
MAX_WORK = 1e11


class _Candidates(Evidence):
    mutants: InstanceOf[Parcel[list[Mutant]]]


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


def _survey(
    subjects: Mapping[str, Trial], bench: Bench, ground: Ground
) -> tuple[dict[str, Judgement], dict[str, list[Mutant]]]:
    """By id: how each check fares as it is, and the mutants of each that passes."""
    ask = partial(_surveyed, ground=ground)
    judgements = bench.judge([replace(each, stage=Stage.SURVEY, ask=ask) for each in subjects.values()])
    found = dict(zip(subjects, judgements, strict=True))
    mutants = {
        name: x.evidence.mutants.content for name, x in found.items() if isinstance(x.evidence, _Candidates)
    }
    return found, mutants


def _judge_mutants(planted: Sequence[Planted], bench: Bench) -> list[MutantResult]:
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


def _under(fault: Fault, subject: Trial) -> Trial | None:
    """With the faulty trainer for its own, if it runs on one that the fault replaces."""
    check: Any = subject.check
    on = getattr(check, "on", None) if isinstance(check, Plantable) and check.trains else None
    if on is None or not (faulty := fault.instead_of(on.trainer)):
        return None
    return replace(subject, check=replace(check.hasty(), on=replace(on, trainer=faulty)))


def _name(trainer: object) -> str:
    return getattr(trainer, "__name__", None) or repr(trainer)


def _fault_result(fault: Fault, verdicts: Sequence[tuple[str, Judgement]]) -> MutantResult:
    told = (f"{name}: {x.verdict}" + f" ({x.summary})" * (x.verdict == "error") for name, x in verdicts)
    return MutantResult(
        check=", ".join(fault.checks),
        kind="trainer",
        operator="trainer",
        change=fault.about,
        formula="; ".join(f"{_name(faulty)} for {_name(sound)}" for sound, faulty in fault.trainers.items()),
        verdict=all_of(each.verdict for _, each in verdicts),
        summary="; ".join(told) or "No check that passes runs on this trainer.",
    )


def _judge_faults(watched: Mapping[Fault, Sequence[Trial]], bench: Bench) -> list[MutantResult]:
    """A fault is one planted error, however many checks notice it. With no check to notice, it survives."""
    trials = {fault: [x for each in group if (x := _under(fault, each))] for fault, group in watched.items()}
    judgements = iter(bench.judge([trial for each in trials.values() for trial in each]))
    return [_fault_result(fault, [(x.id, next(judgements)) for x in its]) for fault, its in trials.items()]


def _try_truths(truths: Sequence[Claim], bench: Bench) -> tuple[list[TruthResult], dict[str, str]]:
    """Their verdicts, and what crashed. A solver's verdict has no seed, so it is counted once."""
    first = bench.context.seed * TRUTH_SEEDS
    trials = {
        entry.id: [
            Trial(
                entry.id, entry.check, entry.check.assumes or claim.assumes, Stage.TRUTHS, seed=first + number
            )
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


def _watched(suite: Suite, selected: Sequence[Trial], *, whole: bool) -> dict[Fault, list[Trial]]:
    """Each fault that a selected check should notice, with all the checks that should."""
    names, watched = {each.id for each in selected}, {}
    for fault in suite.faults:
        watchers = [each for each in subjects_of(suite, fault.checks) if _under(fault, each)]
        if whole or any(each.id in names for each in watchers):
            watched[fault] = watchers
    return watched


def _is_still_true(result: MutantResult) -> bool:
    return result.kind == "step" and result.verdict == "pass"


def _score(name: str, results: Sequence[MutantResult]) -> Score:
    proved = sum(map(_is_still_true, results))
    caught = sum(each.verdict == "fail" for each in results)
    return Score(name=name, planted=len(results) - proved, caught=caught, still_true=proved)


def _scores(results: Sequence[MutantResult], field: str, names: Sequence[str]) -> list[Score]:
    groups = {name: [each for each in results if getattr(each, field) == name] for name in names}
    return [_score(name, group) for name, group in groups.items() if group]


def _untested(reasons: Mapping[str, str]) -> list[Untested]:
    return [
        Untested(reason=reason, checks=[name for name, each in reasons.items() if each == reason])
        for reason in sorted(set(reasons.values()))
    ]


def run_selftest(
    suite: Suite,
    ids: Sequence[str] = (),
    options: Options | None = None,
    *,
    max_work: float = MAX_WORK,
    announce: Callable[[str], None] = lambda stage: None,
) -> Selftest:
    """Could the checks of `suite` that match `ids` have failed? docs/selftest.md gives the rules.

    A check is left out if one of its runs would take over `max_work` operations. The profile is `quick`
    unless `options` are given. `announce` is told of each stage as it starts.
    """
    options = options or Options(profile="quick")
    if not max_work > 0:
        raise InputError(f"the limit on work must be positive, not {max_work:g}")
    if options.constants:
        raise InputError("a selftest takes the hidden constants as the suite gives them")
    selected = subjects_of(suite, ids)
    watched = _watched(suite, selected, whole=not ids)
    needed = {each.id: each for group in (selected, *watched.values()) for each in group}
    with at_work(options) as (workers, machine):
        bench = Bench(context_for(suite, options, workers, machine), workers)
        announce(f"Judging {len(needed)} checks as they are")
        found, candidates = _survey(needed, bench, Ground(max_work, typical_point(suite)))
        passing = [each for each in selected if each.id in candidates]
        distinct = list({identity(each.check): each for each in reversed(passing)}.values())[::-1]
        mutants = plant([(each, candidates[each.id]) for each in distinct], options.seed)

        announce(f"Judging {len(mutants)} mutants and {len(watched)} faults of the trainer")
        sound = {fault: [each for each in group if each.id in candidates] for fault, group in watched.items()}
        results = _judge_mutants(mutants, bench) + _judge_faults(sound, bench)
        announce("Judging the known truths")
        truths, crashed_truths = _try_truths(suite.truths, bench)

    scored = [each for each in results if each.operator != "reversal"]
    counted = [each for each in scored if not _is_still_true(each)]
    mutated = {each.subject.id for each in mutants if each.mutant.operator != "reversal"}
    reasons = {x.id: "it does not pass under this profile" for x in selected if x.id not in candidates}
    reasons |= {name: found[name].summary for name in reasons if found[name].verdict == "skipped"}
    reasons |= {each.id: "it repeats another check" for each in passing if each not in distinct}
    reasons |= {each.id: "no operator has a site in it" for each in distinct if each.id not in mutated}
    crashed = {name: each.summary for name, each in found.items() if each.verdict == "error"}
    crashed |= {f"{each.check} ({each.change})": each.summary for each in results if each.verdict == "error"}
    total = _score("all", scored)
    return Selftest(
        suite=suite.name,
        profile=bench.context.profile.name,
        seed=options.seed,
        max_work=max_work,
        environment=environment(),
        planted=total.planted,
        caught=total.caught,
        false_alarms=sum(each.verdicts.get("fail", 0) for each in truths),
        trials=sum(sum(each.verdicts.values()) for each in truths),
        checks=len(mutated),
        operators=_scores(scored, "operator", get_args(Mutation)),
        kinds=_scores(scored, "kind", sorted({each.kind for each in scored})),
        survivors=[each for each in counted if each.verdict != "fail"],
        still_true=list(filter(_is_still_true, scored)),
        catches=[each for each in counted if each.verdict == "fail"],
        reversals=[each for each in results if each.operator == "reversal"],
        truths=truths,
        untested=_untested(reasons),
        errors=crashed | crashed_truths,
    )
