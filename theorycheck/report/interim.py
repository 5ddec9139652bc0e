"""An audit that is under way, as a terminal shows it."""

from collections.abc import Sequence
from dataclasses import dataclass

from theorycheck.report import wording
from theorycheck.report.columns import Tinted, table
from theorycheck.report.model import CheckResult

_TITLE = 40


@dataclass(frozen=True)
class Interim:
    rows: Sequence[tuple[str, CheckResult | None]]
    """Each headline's title, with its result once that and its impact are settled."""
    settled: int
    checks: int
    shares: tuple[float, float]
    """How far it has got, before the next batch of runs and after it. A check may yet ask for more."""


def render_interim(interim: Interim, most_rows: int) -> str:
    """In colour, and in the words of the finished table."""
    rows = [
        [title, Tinted(wording.with_reach(check), check.verdict) if check else Tinted("...", "skipped")]
        for title, check in interim.rows[:most_rows]
    ]
    return table([], rows, [_TITLE], fit=True) if rows else ""
