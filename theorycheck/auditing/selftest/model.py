"""The result of a selftest, as data. The renderer reads this and nothing else."""

from typing import Literal

from pydantic import Field

from theorycheck.account.data import Frozen
from theorycheck.verdicts import Mutation, Verdict

TARGET = 0.9
"""The share of planted errors that a suite should catch."""


class MutantResult(Frozen):
    check: str
    kind: str
    operator: Mutation
    change: str
    formula: str
    verdict: Verdict
    summary: str

    @property
    def is_still_true(self) -> bool:
        """A step passes only by a proof."""
        return self.kind == "step" and self.verdict == "pass"


class Score(Frozen):
    """Of one operator, or of one kind of check. `still_true` is not part of `planted`."""

    name: str
    planted: int
    caught: int
    still_true: int
    withheld: int = 0
    """Those that got no pass and no fail."""
    passed: int = 0


class TruthResult(Frozen):
    check: str
    formula: str
    verdicts: dict[Verdict, int]
    """How many seeds gave each verdict."""


class Untested(Frozen):
    """Checks that got no mutant, all for one reason."""

    reason: str
    checks: list[str]


class Attempt(Frozen):
    """A statement that is known to be `true`, or false, and what a headline's rule made of it."""

    check: str
    about: str
    true: bool
    formula: str
    verdicts: dict[Verdict, int]
    summary: str
    """Of the first of its verdicts."""
    leaning_fail: int = 0
    """Of those that are inconclusive. It is counted for converses and simulations."""


class HeadlineResult(Frozen):
    """It is covered if it has any `attempts`."""

    title: str
    check: str
    verdict: Verdict
    """On the selftest's own seeds."""
    attempts: list[Attempt]
    limits: list[str]
    """What was not tried, or tried only in part, and why."""


class Selftest(Frozen):
    """What `run_selftest` returns. Its fields are those of `selftest --json`."""

    schema_version: Literal[1] = Field(default=1, alias="schema")
    suite: str
    profile: str
    seed: int
    max_work: float
    environment: dict[str, str]
    planted: int
    caught: int
    false_alarms: int
    trials: int
    """Verdicts on known truths, with the true statements that were made from headlines and run."""
    checks: int
    """Passing checks that got a mutant."""
    operators: list[Score]
    kinds: list[Score]
    survivors: list[MutantResult]
    still_true: list[MutantResult]
    catches: list[MutantResult]
    reversals: list[MutantResult]
    truths: list[TruthResult]
    untested: list[Untested]
    errors: dict[str, str]
    headlines: list[HeadlineResult] = Field(default_factory=list)

    @property
    def meets_target(self) -> bool:
        return self.planted > 0 and self.caught >= TARGET * self.planted and not self.false_alarms
