"""Which pictures a report shows, and the words about each that keep it from being misread."""

from dataclasses import replace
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


class Plate(NamedTuple):
    """A picture as a report shows it. It is passed around without its table, so it states its verdict."""

    title: str
    picture: Picture

    @property
    def caption(self) -> str:
        return " ".join(self.picture.caption)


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
