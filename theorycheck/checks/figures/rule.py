"""A mean over seeds against limits that were declared beforehand, and one verdict from many such cases."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import FAIL_LEVEL, PASS_LEVEL, Ruling, all_settled_by, unsettled

REFUTED = "refuted"
_ROUNDING = 1e-12


@dataclass(frozen=True)
class PerSeed:
    """A value, or a difference between paired runs, for each seed. Their mean is bounded by Student's t."""

    values: Sequence[float]

    @property
    def mean(self) -> Mean:
        return Mean.plain(self.values)

    def _resolves(self, level: float) -> bool:
        """Equal values, as when every run scores 1, leave t no spread. A sign test stands in."""
        return self.mean.error > _ROUNDING or 0.5 ** len(self.values) <= level

    def above(self, size: float, level: float = PASS_LEVEL) -> bool:
        return self._resolves(level) and self.mean.above(size + _ROUNDING, level)

    def below(self, size: float, level: float = PASS_LEVEL) -> bool:
        return self._resolves(level) and self.mean.at_most(size - _ROUNDING, level)

    def __neg__(self) -> "PerSeed":
        return PerSeed([-each for each in self.values])

    def __sub__(self, other: "PerSeed") -> "PerSeed":
        return PerSeed([a - b for a, b in zip(self.values, other.values, strict=True)])


def judge_mean(
    found: PerSeed, above: float, below: float = math.inf, *, level: float = FAIL_LEVEL, by: str
) -> Ruling:
    """A side with no limit is infinite. It fails at `level`, and what is in doubt is settled `by` that."""
    sides = math.isfinite(above) + math.isfinite(below)

    def outside(level: float) -> bool:
        return found.below(above, level / sides) or found.above(below, level / sides)

    if outside(level):
        return Ruling("fail", REFUTED)
    if found.above(above) and found.below(below):
        return Ruling("pass", "holds")
    if outside(PASS_LEVEL):
        return unsettled("falls short", by=by, leans="fail")
    return unsettled("undecided", by=by)


def _against(ruling: Ruling) -> bool:
    return "fail" in (ruling.verdict, ruling.leans)


def _turns_on(rulings: Sequence[tuple[Mapping[str, str], Ruling]]) -> list[str]:
    """The choices that differ between the nearest two cases of which one holds and the other does not."""
    differing = [
        [name for name in first if first[name] != second[name]]
        for (first, one), (second, other) in combinations(rulings, 2)
        if "pass" in (one.verdict, other.verdict) and (_against(one) or _against(other))
    ]
    fewest = min(map(len, differing), default=0)
    return list(dict.fromkeys(name for names in differing if len(names) == fewest for name in names))


def judge_over_choices(rulings: Sequence[tuple[Mapping[str, str], Ruling]], untried: Sequence[str]) -> Ruling:
    """One ruling from those at each combination of the values that a paper leaves out.

    A verdict needs all to agree, so neither level needs a correction. The `untried` choices were made one
    way only. The authors may have made them otherwise, so they stand in the way of a failure.
    """
    found = [ruling for _, ruling in rulings]
    theirs = f"the authors' choice of {', '.join(untried)}" if untried else ""
    if all(each.verdict == "pass" for each in found):
        return Ruling("pass", "it holds in every case")
    if all(each.verdict == "fail" for each in found):
        if not untried:
            return Ruling("fail", "it is refuted in every case")
        reason = "it is refuted in every case that we ran, but that may turn on what the paper leaves out"
        return unsettled(reason, by=theirs, leans="fail")
    if names := _turns_on(rulings):
        listed = " and ".join(names)
        reason = f"the verdict turns on {listed}, which the paper leaves out"
        return unsettled(reason, by=f"the authors' choice of {listed}")
    remedy = all_settled_by([*(each.settled_by for each in found), theirs * any(map(_against, found))])
    if all(map(_against, found)):
        return unsettled(
            "it falls short in every case, without being refuted in all", by=remedy, leans="fail"
        )
    return unsettled("these seeds do not settle every case", by=remedy)
