"""A probe's runs at greater depths than the profile's own, as far as they can be afforded."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from theorycheck.checks.check import Asking, Context
from theorycheck.checks.probe.outcomes import Outcomes
from theorycheck.checks.probe.rule import judge_frequency
from theorycheck.checks.rules.depth import greater_depths, holds_from, with_that_constant
from theorycheck.checks.rules.ruling import Ruling
from theorycheck.checks.sampling import budget
from theorycheck.checks.sampling.samples import FAR, Sample, Undecidable, moved_far, seeds, steps
from theorycheck.errors import InputError
from theorycheck.runs.following.plan import most_steps
from theorycheck.runs.trainer import is_seeded
from theorycheck.settings.setting import Family
from theorycheck.terms.formula import Amount, Relation


@dataclass
class Deepener:
    family: Family
    context: Context
    relation: Relation
    horizon: Amount | None
    batch: Callable[[Sample, int], Asking[Outcomes]]
    """Makes the runs of a sample, each for at most so many steps."""
    left: float = 0

    def _count(self, wanted: int) -> int:
        return wanted if is_seeded(self.family.trainer) else 1

    def _at(
        self, family: Family, depth: int, counts: Sequence[int], expected: float
    ) -> Asking[Outcomes | None]:
        """With the first of `counts` that is affordable. None if there is no sound answer to be had."""
        with suppress(InputError, Undecidable):
            setting = family.with_constants(self.context.constants).at(depth)
            most = most_steps(self.relation, steps(self.horizon, setting), setting.point)
            for count in map(self._count, counts):
                for length in most, min(most, budget.SPARE_STEPS * expected):
                    if (cost := count * budget.work(setting, length)) <= self.left:
                        self.left -= cost
                        sample = Sample(setting, depth, seeds(self.context, count))
                        found = yield from self.batch(sample, math.ceil(length))
                        return found if found.sample.inside and not found.blurred else None
        return None

    def onwards(self, batches: Sequence[Outcomes], *, passes: bool) -> Asking[list[Outcomes]]:
        """What `passes` so far gets a few runs at each depth, and a small share of the budget."""
        profile, batches = self.context.profile, list(batches)
        self.left = profile.work * (budget.SECOND_LOOK if passes else 1)
        for depth in greater_depths(lambda: batches[-1].tally.sighting.violated):
            results = [each.results for each in batches]
            distances = [math.log(each) for each in (*(x.sample.depth for x in batches), depth)]
            expected = budget.next_steps(results, distances)
            least = self._count(profile.deep_runs) * budget.work(batches[-1].sample.setting, expected)
            if least > self.left or not budget.bearable(
                self.family.trainer, results, distances, profile.deep_runs, profile
            ):
                break
            last = batches[-1].tally
            doubted = last.sighting.violated if passes else last.violations > 0
            if doubted and passes:
                passes, self.left = False, profile.work
            counts = [profile.runs] * doubted + [profile.deep_runs]
            found = yield from self._at(self.family, depth, counts, expected)
            if not found or (found.tally.cut_short and not doubted):
                break
            batches.append(found)
        return batches

    def from_its_depth(self, batches: Sequence[Outcomes]) -> Asking[tuple[list[Outcomes], Ruling] | None]:
        """A pass from some depth on counts if that depth is a constant, and not a power of a held value."""
        profile = self.context.profile
        clean = holds_from([each.tally.sighting for each in batches]) or math.inf
        self.left = profile.work
        for known in (each for each in batches if each.sample.depth >= clean):
            depth, expected = known.sample.depth, budget.longest(known.results)
            if not (full := (yield from self._at(self.family, depth, [profile.runs], expected))):
                return None
            if (ruling := judge_frequency(full.tally, profile.resolution)).verdict != "pass":
                continue
            for family in moved_far(self.family, self.relation):
                far = yield from self._at(family, 4 * depth, [profile.runs], FAR * expected)
                if not far or judge_frequency(far.tally, profile.resolution).verdict != "pass":
                    return None
            return [full, *(x for x in batches if x.sample.depth > depth)], with_that_constant(depth, ruling)
        return None
