"""The runs of a relation at one setting, as a report keeps them."""

from collections.abc import Mapping, Sequence

import sympy

from theorycheck.account.words import label
from theorycheck.checks.check import Datum, Maybe
from theorycheck.checks.places import Runs
from theorycheck.terms.formula import Relation
from theorycheck.terms.operators import Quantifier
from theorycheck.terms.printing.plain import text


class Sides(Datum):
    """What a run's `lhs` and `rhs` are."""

    lhs: str
    relation: str
    rhs: str

    @classmethod
    def of(cls, comparison: sympy.Rel) -> "Sides":
        return cls(lhs=text(comparison.lhs), relation=comparison.rel_op, rhs=text(comparison.rhs))

    @property
    def sign(self) -> int:
        """This times their difference is the margin. It is 0 unless the relation is an inequality."""
        return {">": 1, "<": -1}.get(self.relation[0], 0)

    @property
    def labels(self) -> tuple[str, str]:
        return label(self.lhs, "left side"), label(self.rhs, "right side")


def sides_of(relation: Relation) -> Sides | None:
    """None with `and` or `or`, where a run's sides are those of whichever part decides."""
    while isinstance(relation, Quantifier):
        relation = relation.body
    return Sides.of(relation) if isinstance(relation, sympy.Rel) else None


def relative_margin(margin: float, lhs: float, rhs: float) -> float:
    return margin / (max(abs(lhs), abs(rhs)) or 1)


UNREACHED = "the awaited step had not come when the run ended, so the earliest that it could be stands for it"


class Closest(Datum):
    """The run with the worst violation, or else the smallest margin. `Measured` describes the fields."""

    seed: int
    time: float
    lhs: float
    rhs: float
    margin: float
    tolerance: float
    window: Sequence[float]
    steps: int = 0
    first_violation: int | None
    unreached: bool = False
    violated_for: int
    trace: Sequence[Sequence[float]]


class EachRun(Datum):
    """In the order of the seeds. A side that is the same in every run has one number."""

    lhs: Sequence[float]
    rhs: Sequence[float]
    margin: Sequence[float]
    violated_seeds: Sequence[int]
    undecided_seeds: Sequence[int]


class Spread(Datum):
    mean: float
    min: float
    max: float


class Batch(Runs):
    runs: int
    violations: int
    undecided: int
    delta: float
    steps: int
    closest: Maybe[Closest] = None
    each_run: Maybe[EachRun] = None
    shows: Mapping[str, Spread]

    @property
    def closeness(self) -> tuple[bool, bool, float]:
        """Least for the worst violation."""
        if (run := self.closest) is None:
            return True, True, 0
        return False, not self.violations, relative_margin(run.margin, run.lhs, run.rhs)
