"""How far a check reached: the parameters that its runs varied, and those that they held."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from theorycheck.checks.check import Asking, Check, Context, Judgement
from theorycheck.checks.sampling.samples import Sample, Undecidable
from theorycheck.runs.request import Measured
from theorycheck.solvers.feasible.solve import NoPoint


def from_depth(firsts: Iterable[Sample]) -> str:
    """The reach of a pass, given the shallowest sample that it rests on in each case."""
    depth = max(each.depth for each in firsts)
    return f"from depth {depth}" * (depth > 1)


def over(points: Iterable[Mapping[str, Fraction]], judgement: Judgement) -> Judgement:
    """`judgement`, with the scope of these points. A ladder has said its own reach."""
    distinct = {frozenset(each.items()) for each in points}
    if not distinct or judgement.scope:
        return judgement
    held = {name for name, _ in frozenset.intersection(*distinct)}
    varied = {name for each in distinct for name, _ in each} - held
    where = f"at {len(distinct)} settings" if varied else "at one setting"
    scope = {"varied": sorted(varied), "held": sorted(held)}
    if judgement.verdict != "pass":
        return replace(judgement, scope=scope, reach="", resolution=None)
    finest = f"to {judgement.resolution:.0%}" if judgement.resolution is not None else ""
    parts = [where * (judgement.basis != "scaling"), judgement.reach, finest]
    return replace(judgement, scope=scope, reach=", ".join(filter(None, parts)).lstrip(", "))


def judged(check: Check, context: Context) -> Asking[Judgement]:
    """`check.judge`, with its scope. A check that cannot reach its rule is inconclusive."""
    points: dict[int, Mapping[str, Fraction]] = {}
    answers: Any = None
    try:
        asker = check.judge(context)
        while True:
            requests = asker.send(answers)
            answers = yield requests
            pairs = zip(requests, answers, strict=True)
            points |= {id(each.point): each.point for each, answer in pairs if isinstance(answer, Measured)}
    except StopIteration as finished:
        return over(points.values(), finished.value)
    except (Undecidable, NoPoint) as reason:
        by = reason.by if isinstance(reason, Undecidable) else "a setting at which it can be run"
        return Judgement("inconclusive", f"No verdict: {reason}.", measured="nothing usable", settled_by=by)
