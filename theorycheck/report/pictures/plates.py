"""Which pictures a report shows, with the words that keep each from being misread, and having them painted.

matplotlib is slow, so it is loaded late, and in several processes.
"""

import gc
import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from theorycheck.account.picture import Chart, Picture
from theorycheck.report import wording
from theorycheck.report.formulas import claimed
from theorycheck.report.model import CheckResult, Report

_FEW_CHECKS = 20
"""A report in which no more checks than this have pictures has room to draw them all."""
_LONGEST_FORMULA = 400
_REGIMES = {
    "inside": ", inside the assumption",
    "outside": "; these runs are outside the assumption, and do not count",
    None: "",
}

_WORTH_A_PROCESS = 8
"""About so many are painted in the time that one takes to start."""


class Plate(NamedTuple):
    """A picture as a report shows it. It is passed around without its table, so it states its verdict."""

    title: str
    picture: Picture

    @property
    def caption(self) -> str:
        return " ".join(self.picture.caption)


Images = Mapping[str, Mapping[str, Plate]]
"""By the id of their check, and then by their path from the folder of the document."""
Painter = Callable[[Sequence[Plate], str, bool], list[bytes]]
"""As `paint_all`."""


def _plate(check: CheckResult, picture: Picture) -> Plate:
    charts = (panel for row in picture.rows for panel in row if isinstance(panel, Chart))
    crossed = any(series.form == "crosses" for chart in charts for series in chart.series)
    unexplained = crossed and check.verdict != "fail" and not check.account.caveats
    formula, verdict = claimed(check), wording.verdict(check)
    sentences = [
        f"Claimed: {formula}" * (len(formula) <= _LONGEST_FORMULA),
        *picture.caption,
        f"Verdict: {verdict}{_REGIMES[check.regime]}.",
        "This is an extrapolation, which can only lean." * (check.basis == "extrapolation"),
        str(wording.summary(check)) * unexplained,
        wording.settled_by(check),
    ]
    marks = f" ({'; '.join(picture.marks)})" * bool(picture.marks)
    title = f"{': '.join(filter(None, [check.id, check.where]))} [{verdict}]{marks}"
    return Plate(title, replace(picture, caption=list(filter(None, dict.fromkeys(sentences)))))


def pictures_in(report: Report) -> dict[str, list[Plate]]:
    """By the id of their check: those that are telling, or of a headline, or of a failure that is no slip.

    A small report, or one claim, draws all.
    """
    pictured = [check for check in report.checks() if check.account.pictures]
    small = len(report.claims) == 1 or len(pictured) <= _FEW_CHECKS
    headlines = {row.check for row in report.headlines}
    chosen: dict[str, list[Plate]] = {}
    for check in pictured:
        for picture in check.account.pictures:
            if small or picture.telling or check.id in headlines or check.impact in ("gap", "result"):
                chosen.setdefault(check.id, []).append(_plate(check, picture))
    return chosen


def _begin() -> None:
    # Ctrl-C is for the command to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A figure is thousands of objects that live until it is done, so collecting often finds nothing.
    gc.set_threshold(100_000)


def _painted(plate: Plate, form: str, captioned: bool) -> bytes:
    from theorycheck.report.pictures.painting import paint

    return paint(plate.picture, form, plate.title, captioned=captioned)


def paint_all(plates: Sequence[Plate], form: str, captioned: bool) -> list[bytes]:
    import loky

    paint = partial(_painted, form=form, captioned=captioned)
    processes = min(loky.cpu_count(), len(plates) // _WORTH_A_PROCESS)
    if processes < 2:
        return list(map(paint, plates))
    with loky.ProcessPoolExecutor(processes, initializer=_begin) as pool:
        return list(pool.map(paint, plates))
