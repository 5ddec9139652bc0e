"""An assumption may hide larger constants than ours, so a violation counts only if it outlasts depth."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from theorycheck.checks.rules.ruling import DEEPER_RUNS, PASS_LEVEL, Ruling, unsettled

DEPTHS_NEEDED = 3
DEEPER = (16, 64, 256, 1024, 4096)
"""The depths past a profile's own, which are tried while they are affordable."""

_DEEPEST = (2**16, 2**20, 2**24)
"""For what is still violated. A true claim may need such a constant, as w(1000) >= 0.99 does of its step."""

CONSTANTS = "the values of the assumption's hidden constants, which --constant then sets"

_AGREED, _STEEP = 1e-3, 5
_DEEP_ENOUGH = 64
"""From here on, the depths lie far enough apart to show where a gap is heading."""


@dataclass(frozen=True)
class Sighting:
    """Whether the statement was violated at one depth, and in how many of the runs."""

    depth: int
    violated: bool
    violations: int = 1
    runs: int = 1
    gap: float = math.nan
    """How large the violation is; see `gap_between`."""
    gap_error: float = 0
    equation: bool = False
    """Its sides may well near each other without ever being equal."""


def greater_depths(still_violated: Callable[[], bool]) -> Iterator[int]:
    """Those past a profile's own. The question is put once all of `DEEPER` have been tried."""
    yield from DEEPER
    if still_violated():
        yield from _DEEPEST


def gap_between(lhs: float, rhs: float, margin: float) -> float:
    """The log of the larger side over the smaller, or if their signs differ, the distance between them."""
    same_sign = (lhs > 0 < rhs) or (lhs < 0 > rhs)
    return math.log1p(abs(margin) / min(abs(lhs), abs(rhs))) if same_sign else abs(margin)


def _fades(shallow: Sighting, deep: Sighting) -> bool:
    """Either sign is enough: with a few deep runs, the test alone would miss much."""
    table = [[each.violations, each.runs - each.violations] for each in (shallow, deep)]
    halved = 2 * deep.violations * shallow.runs < shallow.violations * deep.runs
    if halved or deep.violations == deep.runs:
        return halved
    from scipy.stats import fisher_exact  # It takes a second to import.

    return bool(fisher_exact(table, alternative="greater").pvalue <= PASS_LEVEL)


def _closes(last_three: Sequence[Sighting]) -> bool:
    """Whether its size is on the way to 0, and through it, at depths that were not tried."""
    a, b, c = (each.gap for each in last_three)
    first, _, last = (each.depth for each in last_three)
    steep = _STEEP ** math.log(last / first, 4)
    if not c < min(a, b):
        return False
    if last < _DEEP_ENOUGH and a < _AGREED and a > steep * b > steep**2 * c:
        # The sides share a leading term, and the rest of each is shrinking away together.
        return False
    noise = 2 * math.hypot(last_three[0].gap_error, last_three[-1].gap_error)
    if b - c >= 1.5 * (a - b) > 0 and a - c > noise + c / DEEPER[-1]:
        return True
    if c > 0.99 * a:
        return False
    if last >= _DEEP_ENOUGH or last_three[-1].equation:
        # Aitken's limit of the three, which is 0 for a gap that only shrinks in proportion.
        return b - c >= a - b or (b - c) ** 2 / (a - 2 * b + c) > 1.05 * c + 2 * last_three[-1].gap_error
    return c < 0.98 * b and (a - c) / math.log(last / first) * math.log(DEEPER[-1] / last) >= c


def holds_from(sightings: Sequence[Sighting]) -> int | None:
    """The first depth after the last violation, if there was one and no run broke it at the deepest."""
    violated = [each.depth for each in sightings if each.violated]
    if not violated or sightings[-1].violated or sightings[-1].violations:
        return None
    return next(each.depth for each in sightings if each.depth > violated[-1] and not each.violations)


def with_that_constant(depth: int, ruling: Ruling) -> Ruling:
    needs = f"it is violated at lower depths, so it needs hidden constants of up to {depth}"
    return Ruling("pass", f"{needs}, which also do far from each value that is held; there {ruling.reason}")


def across_depths(sightings: Sequence[Sighting], failure: Ruling) -> Ruling:
    """What becomes of a `failure` at one depth, given all depths in rising order."""
    violated = [each for each in sightings if each.violated]
    depths = ", ".join(str(each.depth) for each in violated)
    deepest = sightings[-1]
    if clean := holds_from(sightings):
        return unsettled(f"it holds from depth {clean}, as far as was run there", by=CONSTANTS)
    if len(violated) < DEPTHS_NEEDED or not deepest.violated:
        needed = f"a fail needs {DEPTHS_NEEDED} depths, the deepest among them"
        return unsettled(f"it is violated at depth {depths} only, and {needed}", by=DEEPER_RUNS)
    if _fades(violated[0], deepest):
        return unsettled("the share of runs that violate it fades with depth", by=CONSTANTS)
    if _closes(violated[-3:]):
        closing = f"it is violated at depths {depths}, but by less and less, so a larger constant may mend it"
        return unsettled(closing, by=CONSTANTS)
    return Ruling("fail", f"{failure.reason}; the violation persists at depths {depths}")
