"""The selftest: survey the checks, judge the mutants and the faults, try the known truths, and score."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

from theorycheck.auditing.audit import context_for
from theorycheck.auditing.environment import environment
from theorycheck.auditing.lacking import lacked_by
from theorycheck.auditing.options import Options, at_work
from theorycheck.auditing.selftest.bench import Bench, Stage, Trial
from theorycheck.auditing.selftest.headlines import Headlines
from theorycheck.auditing.selftest.model import MutantResult, Score, Selftest, TruthResult, Untested
from theorycheck.auditing.selftest.planting import (
    kind_of,
    plant,
    subjects_of,
    truths_of,
    typical_point,
)
from theorycheck.auditing.selftest.surveying import Surveyed, distinct, judge_mutants, survey
from theorycheck.auditing.suite.claim import Claim
from theorycheck.auditing.suite.suite import Fault, Suite
from theorycheck.checks.check import Judgement
from theorycheck.checks.planting.plantable import Ground, Plantable
from theorycheck.checks.rules.ruling import all_of
from theorycheck.errors import InputError
from theorycheck.verdicts import Mutation

TRUTH_SEEDS = 25
MAX_WORK = 1e11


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


def _score(name: str, results: Sequence[MutantResult]) -> Score:
    proved = sum(each.is_still_true for each in results)
    verdicts = Counter(each.verdict for each in results)
    return Score(
        name=name,
        planted=len(results) - proved,
        caught=verdicts["fail"],
        withheld=len(results) - verdicts["fail"] - verdicts["pass"],
        passed=verdicts["pass"] - proved,
        still_true=proved,
    )


def _scores(results: Sequence[MutantResult], field: str, names: Sequence[str]) -> list[Score]:
    groups = {name: [each for each in results if getattr(each, field) == name] for name in names}
    return [_score(name, group) for name, group in groups.items() if group]


def _stand_ins(suite: Suite, wanting: Iterable[Surveyed], sound: Iterable[Surveyed]) -> list[Trial]:
    """The truths of each kind that is `wanting`, and of which no check has an error to plant."""
    kinds = {kind_of(x.subject) for x in wanting} - {kind_of(x.subject) for x in sound if x.mutants}
    return [each for each in truths_of(suite) if kind_of(each) in kinds - {None}]


def _unable(watchers: Iterable[Surveyed]) -> str:
    return next((each.why_skipped for each in watchers if lacked_by([each.judgement])), "")


def _why_untested(found: Surveyed, sound: Sequence[Surveyed], mutated: set[str]) -> str:
    if found.judgement.verdict == "skipped":
        return found.why_skipped
    if not found.passes:
        return "it does not pass under this profile"
    if found not in sound:
        return "it repeats another check"
    return "" if found.subject.id in mutated else "no operator has a site in it"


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
    headlines = Headlines.among(suite, selected)
    needed = {x.id: x for group in (selected, *watched.values(), headlines.repairs) for x in group}
    ground = Ground(max_work, typical_point(suite))
    with at_work(options) as (workers, machine):
        bench = Bench(context_for(suite, options, workers, machine), workers)
        announce(f"Judging {len(needed)} checks as they are")
        found = survey(list(needed.values()), bench, ground)
        found |= survey(headlines.at_the_first_depth(found), bench, ground)
        sound = distinct((found[each.id] for each in selected), headlines.ids)
        wanting = [found[each.id] for each in selected if not ids or each.id in headlines.ids]
        stand_ins = survey(_stand_ins(suite, wanting, sound), bench, ground)
        subjects = [*sound, *distinct(stand_ins.values())]
        mutants = plant([(each.subject, each.mutants) for each in subjects], options.seed)

        # A fault would seem to survive if the check that is there to notice it could not run.
        unwatched = {
            fault: why
            for fault, group in watched.items()
            if (why := _unable(found[each.id] for each in group))
        }
        watchers = {
            fault: [each for each in group if found[each.id].passes]
            for fault, group in watched.items()
            if fault not in unwatched
        }
        announce(f"Judging {len(mutants)} mutants and {len(watchers)} faults of the trainer")
        results = judge_mutants(mutants, bench) + _judge_faults(watchers, bench)
        announce("Judging the known truths")
        truths, crashed_truths = _try_truths(suite.truths, bench)
        coverage = headlines.covered(
            found, [each for each in results if each.check in stand_ins], results, bench
        )

    scored = [each for each in results if each.operator != "reversal"]
    counted = [each for each in scored if not each.is_still_true]
    mutated = {each.subject.id for each in mutants if each.mutant.operator != "reversal"}
    reasons = {x.id: why for x in selected if (why := _why_untested(found[x.id], sound, mutated))}
    reasons |= {f"the fault “{fault.about}”": why for fault, why in unwatched.items()}
    crashed = {name: x.judgement.summary for name, x in found.items() if x.judgement.verdict == "error"}
    crashed |= coverage.errors
    on_truths = [*(each.verdicts for each in truths), *coverage.on_truths]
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
        false_alarms=sum(each.get("fail", 0) for each in on_truths),
        trials=sum(sum(each.values()) - each.get("skipped", 0) for each in on_truths),
        checks=len(mutated),
        operators=_scores(scored, "operator", get_args(Mutation)),
        kinds=_scores(scored, "kind", sorted({each.kind for each in scored})),
        survivors=[each for each in counted if each.verdict != "fail"],
        still_true=[each for each in scored if each.is_still_true],
        catches=[each for each in counted if each.verdict == "fail"],
        reversals=[each for each in results if each.operator == "reversal"],
        truths=truths,
        untested=_untested(reasons),
        errors=crashed | crashed_truths,
        headlines=coverage.headlines,
    )
