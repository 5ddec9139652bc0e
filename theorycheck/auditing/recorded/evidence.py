"""Telling from its evidence whether a result that was saved with no fingerprint is of this check.

A figure prints its grid, its arms and its thresholds in its formula, and its evidence has the setting and the
seeds. No other kind keeps enough.
"""

import math
from collections.abc import Mapping
from typing import Any

from theorycheck.auditing.suite.claim import Entry
from theorycheck.checks.figures.boundary.check import Bisection, Boundary
from theorycheck.checks.figures.level import Level
from theorycheck.checks.figures.paired.check import Gap, GapGrowth, WiderRegion
from theorycheck.checks.figures.paired.experiment import Experiment
from theorycheck.checks.readings import Readings
from theorycheck.report.model import CheckResult
from theorycheck.settings.setting import Setting

Kept = Mapping[str, Any]


def _ran_at(kept: Kept, setting: Setting, seeds: int | None) -> bool:
    """With `seeds` None, the profile chose their number."""
    same = (kept["setting"], kept["parameters"]) == (setting.name, setting.written())
    return same and seeds in (None, len(kept["seeds"]))


def _is_of_experiment(kept: Kept, design: Experiment) -> bool:
    # The earliest reports do not say which values were left out by the paper.
    if kept.get("left_out") and set(kept["left_out"]) != {each.name for each in design.left_out}:
        return False
    if not kept["reduced"]:
        return _ran_at(kept, design.on, design.seeds)
    small = design.on_cpu
    return small is not None and _ran_at(kept, design.on.but(small.changes), small.seeds)


def _was_sought_as(summary: str, check: Boundary) -> bool:
    """Only the summary tells the number of halvings, and nothing tells the tolerance."""
    short, reaching = map(check.of.read, check.between)
    factor = math.exp(abs(Bisection(short, reaching, check.halvings).width))
    return f"bisected to a factor of {factor:.2f}," in summary and check.tolerance == Boundary.tolerance


def _is_of(kept: Kept, summary: str, check: Any) -> bool:
    """A kind of the suite's own may have settings of which its evidence says nothing."""
    kind = type(check)
    if kind is Readings:
        pairs = zip(kept["readings"], check.readings, strict=True)
        return all(not x.assumes and _is_of(read["evidence"], read["summary"], x) for read, x in pairs)
    if kind in (Gap, GapGrowth, WiderRegion):
        return _is_of_experiment(kept, check.experiment)
    if kind is Boundary and not _was_sought_as(summary, check):
        return False
    return kind in (Level, Boundary) and _ran_at(kept, check.on, check.seeds)


def shows_the_same_check(saved: CheckResult, entry: Entry) -> bool:
    """Their formulas are known to agree.

    A failure turns on the choices that were `untried`, and a run inside an assumption on that assumption.
    The evidence has neither.
    """
    assumed = entry.check.assumes or entry.claim.assumes
    if saved.verdict == "fail" or saved.regime != ("outside" if assumed else None):
        return False
    return _is_of(saved.evidence, saved.summary, entry.check)
