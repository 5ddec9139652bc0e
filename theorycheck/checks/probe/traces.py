"""A probe over time: both sides and the margin along the run that came closest, beside every run's margin."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from theorycheck.account.picture import ACROSS, Chart, Marks, Picture, in_rows
from theorycheck.checks.probe.batch import Closest, Sides
from theorycheck.checks.probe.picture import BELOW_ZERO, Scatter, margin_label

_FEW_STEPS = 16
_ALIKE = 1e-3
"""Sides that move by less than this share of their size would need ticks of too many digits."""


@dataclass(frozen=True)
class _Trace:
    """Rows are (steps since the window opened, least margin, greatest margin), and perhaps both sides."""

    run: Closest
    sides: Sides | None
    violated: bool

    @cached_property
    def start(self) -> float:
        return self.run.trace[0][0]

    @cached_property
    def rows(self) -> list[list[float]]:
        rows = [[time - self.start, *rest] for time, *rest in self.run.trace]
        tie = 0 if self.violated else self.run.tolerance
        return [[row[0], *(0 if -tie <= each < 0 else each for each in row[1:3]), *row[3:]] for row in rows]

    @cached_property
    def decided_at(self) -> float:
        return self.run.time - self.start

    @cached_property
    def end(self) -> float:
        last = min(self.run.window[1], self.run.steps) - self.start
        return max(self.rows[-1][0], last, self.decided_at)

    def _chart(self, title: str, y: str, series: list[Marks]) -> Chart:
        # Readings double their distance, which suits a logarithmic axis unless what matters comes late.
        linear = self.end <= _FEW_STEPS
        if self.violated and (first := self.run.first_violation) is not None:
            xs = [first - self.start] * 2
            linear |= xs[0] > self.end / 4
            series.append(Marks(f"first violation, t = {first:,}", xs, ACROSS, form="moment"))
        x = f"steps after t = {self.start:,.0f}" if self.start else "step t"
        return Chart(title, x, y, series, x_scale="linear" if linear else "signed log", shares_y=False)

    def _readings(self) -> list[tuple[float, float, float]]:
        """Time and both sides, with the deciding step among them."""
        found = {row[0]: (row[3], row[4]) for row in self.rows}
        if math.isfinite(self.decided_at):
            found[self.decided_at] = (self.run.lhs, self.run.rhs)
        return [(time, *found[time]) for time in sorted(found)]

    def _worst(self, y: float) -> list[Marks]:
        return [Marks("violated", [self.decided_at], [y], form="crosses")] * self.violated

    def sides_chart(self, sides: Sides) -> Chart:
        times, lhs, rhs = zip(*self._readings(), strict=True)
        known = [each for each in (*lhs, *rhs) if math.isfinite(each)]
        alike = bool(known) and 0 < max(known) - min(known) < _ALIKE * abs(known[0])
        less = known[0] if alike else 0
        series = [
            Marks(name, times, [each - less for each in side], form="band")
            for name, side in zip(sides.labels, (lhs, rhs), strict=True)
        ]
        y = f"each side, less the {less:.6g} at which the left one starts" if alike else "each side"
        return self._chart("both sides in one run", y, series + self._worst(self.run.lhs - less))

    def sentences(self, which: str) -> list[str]:
        chosen = "with the worst violation" if self.violated else "that came closest"
        stop, closes = self.start + self.end, self.run.window[1]
        window = f" of a window that ends at t = {closes:,.3g}" * (stop + 1 <= closes < math.inf)
        dips = not self.violated and any(row[1] < 0 for row in self.rows)
        return [
            f"The run over time is the one {chosen} ({which}), drawn to t = {stop:,.0f}{window}.",
            "It is chosen by its margin as a share of its sides.",
            "The sides are read at the marked steps, at whichever index is then closest." * bool(self.sides),
            "A negative margin at some steps is no violation here." * dips,
        ]

    def margin_chart(self) -> Chart:
        ends = [*(row[0] for row in self.rows[1:]), self.end]
        xs = [x for row, end in zip(self.rows, ends, strict=True) for x in (row[0], end)]
        low, high = ([row[k] for row in self.rows for _ in range(2)] for k in (1, 2))
        stairs = Marks(
            "least margin between readings, and its range", xs, low, low=low, high=high, form="stairs"
        )
        series = [*BELOW_ZERO, stairs, *self._worst(self.run.margin)]
        title = "the margin in that run" if self.sides else "the margin in one run"
        return replace(self._chart(title, margin_label(self.sides), series), y_scale="linear")


def over_time(scatter: Scatter) -> Picture | None:
    """None unless a run was followed over several steps."""
    traced = [
        (each, each.closest) for each in scatter.batches if each.closest and len(each.closest.trace) > 1
    ]
    if not traced:
        return None
    batch, run = min(traced, key=lambda pair: pair[0].closeness)
    case = batch.only(scatter.swept)
    trace = _Trace(run, scatter.sides if len(run.trace[0]) > 3 else None, bool(batch.violations))
    alongside = [each for each in scatter.batches if each.only(scatter.swept) == case]
    title = " at ".join(filter(None, ["the deciding margin of each run", case]))
    charts = [trace.margin_chart(), replace(scatter, batches=alongside).margins(title, alongside)]
    about = "The margin over time in one run, and the deciding margin of each run."
    if trace.sides:
        charts.insert(0, trace.sides_chart(trace.sides))
        about = "{} against {} over time, with the margin between them.".format(*trace.sides.labels)
    which = ", ".join(filter(None, [f"seed {run.seed}", f"depth {batch.depth}" * bool(batch.depth), case]))
    return Picture(about, [*trace.sentences(which), *scatter.caption()], in_rows(charts))
