"""The selftest from end to end, and its score."""

from collections.abc import Callable, Mapping, Sequence
from typing import get_args

from theorycheck.auditing.environment import environment
from theorycheck.auditing.options import Options, at_work, profile_of
from theorycheck.auditing.selftest.bench import Bench
from theorycheck.auditing.selftest.model import MutantResult, Score, Selftest, Untested
from theorycheck.auditing.selftest.planting import Subject, identity, plant, subjects_of, typical_point
from theorycheck.auditing.selftest.stages import judge_faults, judge_mutants, survey, try_truths, under
from theorycheck.auditing.suite.fault import Fault
from theorycheck.auditing.suite.suite import Suite
from theorycheck.checks.planting.plantable import Ground
from theorycheck.errors import InputError
from theorycheck.verdicts import Mutation

MAX_WORK = 1e11


def _watched(suite: Suite, selected: Sequence[Subject], *, whole: bool) -> dict[Fault, list[Subject]]:
    """Each fault that a selected check should notice, with all the checks that should."""
    names, watched = {each.id for each in selected}, {}
    for fault in suite.faults:
        watchers = [each for each in subjects_of(suite, fault.checks) if under(fault, each)]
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
    with at_work(options) as (workers, machine):
        bench = Bench(profile_of(options), options.seed, machine, workers)
        return _selftest(suite, selected, watched, bench, max_work, announce)


def _selftest(
    suite: Suite,
    selected: Sequence[Subject],
    watched: Mapping[Fault, Sequence[Subject]],
    bench: Bench,
    max_work: float,
    announce: Callable[[str], None],
) -> Selftest:
    needed = {each.id: each for group in (selected, *watched.values()) for each in group}
    announce(f"Judging {len(needed)} checks as they are")
    found = survey(list(needed.values()), bench, Ground(max_work, typical_point(suite)))
    passing = [each for each in selected if each.id in found.passing]
    distinct = list({identity(each.check): each for each in reversed(passing)}.values())[::-1]
    mutants = plant([(each, found.passing[each.id]) for each in distinct], bench.seed)

    announce(f"Judging {len(mutants)} mutants and {len(watched)} faults of the trainer")
    results = judge_mutants(mutants, bench)
    sound = {fault: [each for each in group if each.id in found.passing] for fault, group in watched.items()}
    results += judge_faults(sound, bench)
    announce("Judging the known truths")
    truths, crashed_truths = try_truths(suite.truths, bench)

    scored = [each for each in results if each.operator != "reversal"]
    counted = [each for each in scored if not _is_still_true(each)]
    mutated = {each.subject.id for each in mutants if each.mutant.operator != "reversal"}
    reasons = {each.id: found.left_out[each.id] for each in selected if each.id in found.left_out}
    reasons |= {each.id: "it repeats another check" for each in passing if each not in distinct}
    reasons |= {each.id: "no operator has a site in it" for each in distinct if each.id not in mutated}
    crashed = {f"{each.check} ({each.change})": each.summary for each in results if each.verdict == "error"}
    total = _score("all", scored)
    return Selftest(
        suite=suite.name,
        profile=bench.profile.name,
        seed=bench.seed,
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
        errors={**found.errors, **crashed, **crashed_truths},
    )
