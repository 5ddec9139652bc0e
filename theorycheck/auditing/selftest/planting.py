"""Which errors are planted: for each passing check, one by each operator that has a site in it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse
from typing import Any, get_args

import sympy

from theorycheck.auditing.selftest import in_formulas
from theorycheck.auditing.selftest.in_bounds import past_the_truth
from theorycheck.auditing.selftest.in_ladders import in_ladders
from theorycheck.auditing.selftest.model import Operator
from theorycheck.auditing.selftest.mutant import Mutant, Subject, kind_of
from theorycheck.auditing.selftest.sites import comparisons
from theorycheck.auditing.suite.suite import Suite
from theorycheck.checks.check import Judgement
from theorycheck.checks.readings import Readings
from theorycheck.errors import InputError
from theorycheck.runs.store.fingerprint import digest
from theorycheck.settings.cheapest import NoPoint
from theorycheck.settings.setting import Family
from theorycheck.terms.symbols import Parameter
from theorycheck.terms.values import Point


def subjects_of(suite: Suite, ids: Sequence[str]) -> list[Subject]:
    """Each reading stands alone, since an error in one is hidden while another passes."""
    selected = set(suite.select(ids))
    return [
        Subject(name, check, entry.check.assumes or entry.claim.assumes)
        for entry in suite.entries.values()
        if selected & {entry.id, entry.claim.id}
        for name, check in _readings(entry.id, entry.check, entry.check.needs)
    ]


def _readings(name: str, check: Any, needs: str) -> Iterator[tuple[str, Any]]:
    if isinstance(check, Readings):
        for reading in check.readings:
            yield from _readings(f"{name}[{reading.id}]", reading, needs)
        return
    # What is only shown has no part in a verdict, and would cost time.
    empty: dict[str, Any] = {"shows": {}, "scan": None}
    unshown = {field: nothing for field, nothing in empty.items() if hasattr(check, field)}
    yield name, replace(check, repair=(), needs=needs, **unshown)


def typical_point(suite: Suite) -> Point:
    """Says which parameters are large inside the assumption, and which small."""
    for family in suite.settings:
        with suppress(NoPoint):
            if isinstance(family, Family):
                return family.at(1).point
    return {}


def _operators(subject: Subject, survey: Judgement, typical: Point) -> Iterator[Iterator[Mutant]]:
    kind = kind_of(subject.check)
    if kind == "ladder":
        yield in_ladders(subject, survey.evidence["ladders"], survey.evidence["affordable"])
        return
    everywhere = getattr(subject.check, "on", None) is None
    if room := survey.evidence["room"]:
        yield past_the_truth(subject, room)
    for comparison in comparisons(subject.relation):
        if everywhere or isinstance(comparison.part, sympy.Eq):
            yield in_formulas.constants(subject, comparison)
            yield in_formulas.powers(subject, comparison, sympy.Symbol if everywhere else Parameter, typical)
    yield in_formulas.for_alls(subject, of_terms=everywhere)
    if kind == "step":
        yield in_formulas.hypotheses(subject, survey.evidence["hypotheses"])
    yield in_formulas.alternatives(subject)
    yield in_formulas.reversals(subject)


def _is_bare(mutant: Mutant) -> bool:
    """Whether it lost its last symbol, as 1 - 2*p > 0 does without its p."""
    if mutant.kind == "ladder":
        return False
    mutated = replace(mutant.subject, check=mutant.check)
    return bool(mutant.subject.relation.free_symbols) and not mutated.relation.free_symbols


def _candidates(subject: Subject, survey: Judgement, typical: Point) -> Iterator[Mutant]:
    for operator in _operators(subject, survey, typical):
        with suppress(InputError):  # Sympy folded the mutant to False, so no check is needed to see it.
            yield from filterfalse(_is_bare, operator)


def identity(check: Any) -> str:
    """The same for two checks that claim the same thing at the same settings."""
    on = getattr(check, "on", None)
    place = on and (on.trainer, on.point, getattr(on, "given", None))
    return repr((check.formula(), place, getattr(check, "sweep", None)))


def plant(surveys: Sequence[tuple[Subject, Judgement]], seed: int, typical: Point) -> list[Mutant]:
    """A hash of the seed and the mutant's formula picks among the sites. Nothing is planted twice."""
    seen = {identity(subject.check) for subject, _ in surveys}
    planted = []
    for subject, survey in surveys:
        candidates = [(identity(each.check), each) for each in _candidates(subject, survey, typical)]
        candidates.sort(key=lambda pair: digest(str(seed), pair[1].check.formula()))
        for operator in get_args(Operator):
            for key, mutant in candidates:
                if mutant.operator == operator and key not in seen:
                    seen.add(key)
                    planted.append(mutant)
                    break
    return planted
