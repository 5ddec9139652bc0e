"""What a verdict rule returns, the levels that all rules share, and how rulings add up."""

from collections.abc import Iterable
from dataclasses import dataclass

from theorycheck.verdicts import Leaning, Verdict

FAIL_LEVEL = 1e-4
"""A report of a hundred checks then raises a false alarm under 1% of the time."""
PASS_LEVEL = 0.05


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    reason: str
    leans: Leaning | None = None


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
