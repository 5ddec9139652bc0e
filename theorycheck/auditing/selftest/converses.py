"""Statements of known truth, made from checks that can get no planted error, and their verdicts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pydantic import InstanceOf

from theorycheck.auditing.selftest.bench import Bench, Stage, Trial
from theorycheck.auditing.selftest.model import Attempt
from theorycheck.checks.check import Asking, Check, Context, Evidence, Judgement
from theorycheck.checks.planting.plantable import Known, LeftOut, Plantable
from theorycheck.checks.planting.sites import is_inequality
from theorycheck.checks.step.inequality import Inequality
from theorycheck.runs.workers.parcel import Parcel

DRAWS = 100
"""Of each simulated experiment."""


class _Made(Evidence):
    known: InstanceOf[Parcel[Known]]


def _converse(check: Plantable, context: Context) -> Asking[Known]:
    # On a family an inequality fails only if it is false at each of the first depths.
    if isinstance(check, Inequality) and check.on and is_inequality(check.goal):
        opposite = replace(check.hasty(), goal=check.goal.negated)
        return Known("the opposite inequality, which holds at the points that refute it", opposite)
    return (yield from check.converse(context))


def _made(check: Check, context: Context) -> Asking[Judgement]:
    assert isinstance(check, Plantable)  # No other kind is judged in a survey, so no other has failed.
    try:
        known = yield from _converse(check, context)
    except LeftOut as reason:
        return Judgement("skipped", str(reason))
    return Judgement("pass", "", evidence=_Made(known=Parcel(known)))


def _on_fresh_seeds(subject: Trial, known: Known) -> Trial:
    """It is known to be true only where it was gauged, which is at the first depth."""
    return replace(subject, check=known.check, stage=Stage.CONVERSES, shallow=known.check.trains)


def attempt(name: str, known: Known, found: Sequence[Judgement]) -> Attempt:
    return Attempt(
        check=name,
        about=known.about,
        true=known.true,
        formula=known.check.formula(),
        verdicts=dict(sorted(Counter(each.verdict for each in found).items())),
        summary=found[0].summary,
        leaning_fail=sum(each.leans == "fail" for each in found),
    )


def try_converses(failing: Sequence[Trial], bench: Bench) -> Mapping[str, Attempt | Judgement]:
    """By id. Where no converse could be made, the judgement says why."""
    made = bench.judge([replace(x, stage=Stage.SURVEY, ask=_made, shallow=x.trains) for x in failing])
    pairs = list(zip(failing, made, strict=True))
    known = {x: found.evidence.known.content for x, found in pairs if isinstance(found.evidence, _Made)}
    judgements = bench.judge([_on_fresh_seeds(subject, each) for subject, each in known.items()])
    tried = {x.id: attempt(x.id, known[x], [found]) for x, found in zip(known, judgements, strict=True)}
    return {subject.id: tried.get(subject.id, found) for subject, found in pairs}


def try_simulated(subject: Trial, simulations: Iterable[Known], bench: Bench) -> list[Attempt]:
    seeds = range(bench.context.seed * DRAWS, (bench.context.seed + 1) * DRAWS)
    return [
        attempt(subject.id, x, bench.judge([replace(subject, check=x.check, seed=seed) for seed in seeds]))
        for x in simulations
    ]
