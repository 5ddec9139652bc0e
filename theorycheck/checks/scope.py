"""How far a check reached: the parameters that its runs varied, and those that they held."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from theorycheck.checks.check import Asking, Judgement
from theorycheck.runs.request import Measured


def over(points: Iterable[Mapping[str, Fraction]], judgement: Judgement) -> Judgement:
    """`judgement`, with the scope of these points. A ladder has said its own reach."""
    distinct = {frozenset(each.items()) for each in points}
    if not distinct or judgement.scope:
        return judgement
    held = {name for name, _ in frozenset.intersection(*distinct)}
    varied = {name for each in distinct for name, _ in each} - held
    where = f"at {len(distinct)} settings" if varied else "at one setting"
    parts = [where * (judgement.basis != "scaling"), judgement.reach] * (judgement.verdict == "pass")
    scope = {"varied": sorted(varied), "held": sorted(held)}
    return replace(judgement, scope=scope, reach=", ".join(filter(None, parts)).lstrip(", "))


def with_scope(asker: Asking[Judgement]) -> Asking[Judgement]:
    points: dict[int, Mapping[str, Fraction]] = {}
    answers: Any = None
    try:
        while True:
            requests = asker.send(answers)
            answers = yield requests
            pairs = zip(requests, answers, strict=True)
            points |= {id(each.point): each.point for each, answer in pairs if isinstance(answer, Measured)}
    except StopIteration as finished:
        return over(points.values(), finished.value)
