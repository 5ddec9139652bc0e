"""What a verdict rule returns, the levels that all rules share, and how rulings add up."""

from collections.abc import Iterable
from dataclasses import dataclass

from theorycheck.verdicts import Leaning, Verdict

FAIL_LEVEL = 1e-4
"""A report of a hundred checks then raises a false alarm under 1% of the time."""
PASS_LEVEL = 0.05

MORE_RUNS = "more runs, as under a larger --profile"
DEEPER_RUNS = "more runs at the deeper points, as under a larger --profile"
LONGER_RUNS = "runs that reach every time that the formula names"
SOUND_RUNS = "a setting at which every run gives a usable value"


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    reason: str
    leans: Leaning | None = None
    settled_by: str = ""


def unsettled(reason: str, *, by: str, leans: Leaning | None = None) -> Ruling:
    """An inconclusive ruling always says what would settle it."""
    return Ruling("inconclusive", reason, leans, by)


def all_settled_by(remedies: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, remedies)))


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    """Of parts that must all hold. With no parts nothing has passed."""
    found = set(verdicts)
    if "fail" in found:
        return "fail"
    if "error" in found:
        return "error"
    return found.pop() if len(found) == 1 else "inconclusive"


def any_of(verdicts: Iterable[Verdict]) -> Verdict:
    """Of fair readings of one text: it fails only if all of them do."""
    found = set(verdicts)
    if "error" in found:
        return "error"
    if "pass" in found:
        return "pass"
    return found.pop() if len(found) == 1 else "inconclusive"
