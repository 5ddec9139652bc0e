"""The drift of a squared distance against the state, with the band where it is positive shaded."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Literal

from pydantic import Field

from theorycheck.account.account import Account, Adverse, Section, Table
from theorycheck.account.picture import Chart, Form, Marks, Picture, band, in_rows
from theorycheck.account.words import counted, in_runs, label
from theorycheck.checks.check import Datum, Judgement
from theorycheck.checks.places import AtPlaces, Place, runs_by_depth
from theorycheck.checks.probe.batch import Batch
from theorycheck.checks.probe.evidence import sections_of, violations

Sign = Literal["negative", "unresolved", "positive"]

_LOOKS: dict[Sign, tuple[str, Form]] = {
    "negative": ("at most 0", "dots"),
    "unresolved": ("sign unresolved", "rings"),
    "positive": ("positive", "crosses"),
}
_OPEN_BIN = 0.5
"""The width, in units, at which the first and last bins are drawn."""


class Bin(Datum):
    start: float = Field(serialization_alias="from", validation_alias="from")
    end: float = Field(serialization_alias="to", validation_alias="to")
    visits: float
    drift: float
    reach: float
    sign: Sign


class DriftByBin(Place):
    """The drift at one setting, by the state's distance from rest in multiples of `unit`."""

    runs: int
    window: tuple[int, int]
    unit: float
    bins: Sequence[Bin]

    @property
    def times(self) -> str:
        return "t = {:,} to {:,}".format(*self.window)

    def _between(self, low: float, high: float) -> str:
        start, end = (f"{edge * self.unit:.2g}" for edge in (low, high))
        if math.isinf(low):
            return "everywhere" if math.isinf(high) else f"below {end}"
        return f"above {start}" if math.isinf(high) else f"from {start} to {end}"

    def where_it_is(self, sign: Sign) -> str:
        spans = [list(bins) for found, bins in groupby(self.bins, lambda x: x.sign) if found == sign]
        return " and ".join(self._between(bins[0].start, bins[-1].end) for bins in spans)

    def _drawn(self, each: Bin) -> tuple[float, float]:
        low = each.end - _OPEN_BIN if math.isinf(each.start) else each.start
        high = each.start + _OPEN_BIN if math.isinf(each.end) else each.end
        return self.unit * low, self.unit * high

    def chart(self, count: str, x: str, y: str) -> Chart:
        visited, series = [each for each in self.bins if each.visits], []
        for sign, (name, form) in _LOOKS.items():
            if bins := [each for each in visited if each.sign == sign]:
                xs, ys = [sum(self._drawn(each)) / 2 for each in bins], [each.drift for each in bins]
                series.append(replace(band(name, xs, ys, [each.reach for each in bins]), form=form))
        if xs := [x for each in visited if each.sign == "positive" for x in (*self._drawn(each), math.nan)]:
            low, high = [-math.inf] * len(xs), [math.inf] * len(xs)
            series.append(Marks("band of positive drift", xs, (), low=low, high=high, form="shade"))
        title = f"depth {self.depth}: " * bool(self.depth) + f"{count}\n{self.times}"
        return Chart(title, x, y, series, levels={"no drift": 0}, y_scale="signed log", shares_y=False)

    def section(self) -> Section:
        rows = [
            (
                f"{each.start * self.unit:.2g} to {each.end * self.unit:.2g}",
                f"{each.visits:,.0f}",
                f"{each.drift:+.3g} ± {each.reach:.2g}",
                Adverse(each.sign) if each.sign == "positive" else each.sign,
            )
            for each in self.bins
            if each.visits
        ]
        headers = ["distance from rest", "visits", "mean drift a step", "sign"]
        return Section(f"Drift: {self.title}, {self.times}", [Table(headers, rows)])

    def largest_rise(self) -> list[str]:
        if not (rising := [each for each in self.bins if each.sign == "positive"]):
            return []
        most = max(rising, key=lambda each: each.drift)
        return [
            f"With the centre at rest, the mean drift is {most.drift:+.3g} a step at distances from "
            f"{most.start * self.unit:.2g} to {most.end * self.unit:.2g}, where it should be at most 0."
        ]


class Drifts(AtPlaces):
    shape = "drift"

    runs: Sequence[Batch] = ()
    """Of the exact drift: in each of them a centre was sought."""
    state: str
    rest: str
    centre: str
    drift: Sequence[DriftByBin]

    def signs(self) -> tuple[str, str]:
        """At the first setting: in full, and without where it is negative if it is also positive."""
        signs: tuple[Sign, ...] = ("positive", "negative")
        found = [f"{sign} {where}" for sign in signs if (where := self.drift[0].where_it_is(sign))]
        opening = f"by {self.state} - {self.rest}, the drift is "
        return opening + ("; ".join(found) or "unresolved"), opening + next(iter(found), "unresolved")

    def _picture(self) -> Picture:
        state, centre = label(self.state, "state"), label(self.centre, "centre")
        x = f"{state} − {label(self.rest, 'rest')}"
        y = f"{'expected' if self.runs else 'average'} step of ({state}\xa0−\xa0{centre})^2"
        counts = [f"no centre works in {each.violations} of {each.runs} runs" for each in self.runs]
        counts = counts or [f"{each.runs} runs" for each in self.drift]
        caption = [
            f"{runs_by_depth([(each.runs, each) for each in self.drift])}.",
            "A mark is the mean over seeds in one bin of the state, and a bar reaches its one-sided 95% "
            "bounds, which decide its sign. The outermost bins have no end.",
            "The vertical axis is logarithmic on both sides of 0.",
            "The claim needs a drift of at most 0 everywhere.",
            "The picture has the centre at rest, and the verdict tries every centre."
            if self.runs
            else "A failure takes stronger evidence than 95%, at every depth.",
        ]
        charts = [each.chart(count, x, y) for each, count in zip(self.drift, counts, strict=True)]
        about = f"The {y} against {x}, shaded where it is positive."
        return Picture(about, caption, in_rows(charts), telling=True)

    def _decisive(self) -> str:
        state = label(self.state, "state")
        if self.runs:
            drift = f"drift of ({state} - c)^2"
            runs, broken = sum(x.runs for x in self.runs), sum(x.violations for x in self.runs)
            if broken:
                return f"Whatever c is, the {drift} is positive at some step, {in_runs(broken, runs)}."
            if not any(each.undecided for each in self.runs):
                return f"For some c, the {drift} is never positive, {in_runs(runs, runs)}."
        first, drift = self.drift[0], f"drift of ({state} - {label(self.centre, 'centre')})^2"
        over = f"over {counted(first.runs, 'run')}"
        if rises := [each.drift for each in first.bins if each.sign == "positive"]:
            return f"The mean {drift} reaches +{max(rises):.2g} a step, {over}."
        return f"The mean {drift} is nowhere clearly positive, {over}."

    def account(self, judgement: Judgement) -> Account:
        first, count = violations(self.runs) or (None, "")
        labels = ("the centre must be at least", "and at most")
        opening = sections_of(self, self.runs, labels) if self.runs else [self.setting(self.drift[0])]
        return Account(
            brief=judgement.measured.replace(*self.signs()),
            decisive=self._decisive(),
            place=self.take(first) if first else "",
            witness=[count, *self.drift[0].largest_rise()] if first else [],
            sections=[*opening, *(each.section() for each in self.drift)],
            pictures=[self._picture()],
        )
