"""Which errors are planted: for each passing check, one by each operator that has a site in it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast, get_args

from theorycheck.auditing.selftest.bench import Trial
from theorycheck.auditing.suite.suite import Suite
from theorycheck.checks.check import Check
from theorycheck.checks.planting.plantable import Mutant, Plantable
from theorycheck.checks.readings import Readings
from theorycheck.digests import digest
from theorycheck.settings.setting import Family
from theorycheck.solvers.feasible.solve import NoPoint
from theorycheck.terms.values import Point
from theorycheck.verdicts import Mutation


@dataclass(frozen=True, eq=False)
class Planted:
    subject: Trial
    mutant: Mutant
    check: Plantable


def subjects_of(suite: Suite, ids: Sequence[str]) -> list[Trial]:
    """Each reading stands alone, since an error in one is hidden while another passes."""
    selected = set(suite.select(ids))
    return [
        Trial(name, check, entry.check.assumes or entry.claim.assumes)
        for entry in suite.entries.values()
        if selected & {entry.id, entry.claim.id}
        for name, check in _readings(entry.id, entry.check, entry.check.needs)
    ]


def truths_of(suite: Suite) -> list[Trial]:
    return [
        Trial(name, check, entry.check.assumes or claim.assumes)
        for claim in suite.truths
        for entry in claim.entries()
        for name, check in _readings(entry.id, entry.check, entry.check.needs)
    ]


def _readings(name: str, check: Check, needs: str) -> Iterator[tuple[str, Check]]:
    if isinstance(check, Readings):
        for reading in check.readings:
            yield from _readings(f"{name}[{reading.id}]", reading, needs)
        return
    yield name, replace(check, repair=(), needs=needs)


def kind_of(subject: Trial) -> str | None:
    return subject.check.planted_as if isinstance(subject.check, Plantable) else None


def typical_point(suite: Suite) -> Point:
    for family in suite.settings:
        with suppress(NoPoint):
            if isinstance(family, Family):
                return family.at(1).point
    return {}


def identity(check: Check) -> str:
    """The same for two checks that claim the same thing at the same settings."""
    on = getattr(check, "on", None)
    place = on and (on.trainer, on.point, getattr(on, "given", None))
    return repr((check.formula(), place, getattr(check, "sweep", None)))


def plant(surveys: Sequence[tuple[Trial, Sequence[Mutant]]], seed: int) -> list[Planted]:
    """A hash of the seed and the mutant's formula picks among the sites. Nothing is planted twice."""
    seen = {identity(subject.check) for subject, _ in surveys}
    planted = []
    for subject, mutants in surveys:
        sound = cast(Plantable, subject.check)  # No other kind has mutants.
        candidates = [Planted(subject, each, sound.mutated(each)) for each in mutants]
        candidates.sort(key=lambda each: digest(str(seed), each.check.formula()))
        for operator in get_args(Mutation):
            fresh = (x for x in candidates if x.mutant.operator == operator and identity(x.check) not in seen)
            if chosen := next(fresh, None):
                seen.add(identity(chosen.check))
                planted.append(chosen)
    return planted
