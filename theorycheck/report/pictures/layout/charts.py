"""Laying out a chart: its scales, its axes and their labels."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from theorycheck.account.picture import Chart, Marks
from theorycheck.report.pictures.layout import scales
from theorycheck.report.pictures.layout.drawing import FAINT_INK, Box, Mark, Shape, Spot, Text
from theorycheck.report.pictures.layout.lettering import LINE, sideways, stacked, width_of, wrapped
from theorycheck.report.pictures.layout.pens import Pen, shapes_of
from theorycheck.report.pictures.layout.scales import Scale, usable

_WIDE_RANGE = 8
_LEAST_LOG_SPAN = 3
"""A shorter axis would make noise look like a slope."""
_HEIGHT = 190
_TICK = 11


def everything_in(chart: Chart) -> list[Marks]:
    """Shades come first, so that they lie under the rest."""
    levels = [Marks(name, (-math.inf, math.inf), (y, y), form="rule") for name, y in chart.levels.items()]
    return sorted([*levels, *chart.series], key=lambda series: series.form != "shade")


def shared_scale(charts: Sequence[Chart]) -> Scale:
    """Charts of one quantity get one axis. By default it is logarithmic if the means span a wide range."""
    lines = [series for chart in charts for series in everything_in(chart)]
    means = usable(y for each in lines for y in each.ys)
    values = [*means, *usable(y for each in lines for seeds in each.seeds for y in seeds)]
    ends = usable(y for each in lines for y in (*each.low, *each.high))
    # Many quantities start near 0, which is no reason to squeeze where they end.
    late = usable(y for each in lines for y in each.ys[len(each.ys) // 2 * (each.form == "band") :])
    least, kind = min(values, default=0), charts[0].y_scale
    if kind == "signed log":
        # A violation that is drawn on 0 looks like a tie.
        crossed = [y for each in lines if each.form == "crosses" for y in each.ys]
        return scales.signed_logarithmic([*values, *ends], resolving=means, apart=crossed)
    wide = least > 0 and any(max(means) > _WIDE_RANGE * each for each in late)
    if kind == "log" or (kind is None and wide):
        # An interval may reach 0, which is off any such axis.
        shown = [*values, *(max(end, least / 4) for end in ends)]
        return scales.logarithmic(shown, least_span=_LEAST_LOG_SPAN)
    return scales.linear([*values, *ends])


def _x_scale(chart: Chart) -> Scale:
    xs = [*chart.ticks, *usable(x for series in chart.series for x in series.xs)]
    if chart.x_scale == "signed log":
        return scales.signed_logarithmic(xs, resolving=xs)
    if chart.x_scale == "log":
        scale = scales.logarithmic(xs)
        # Seeds are drawn to the right of their marker.
        scale = replace(scale, high=scale.high + 0.04 * (scale.high - scale.low))
    elif chart.ticks:
        scale = Scale(min(*xs, min(chart.ticks) - 0.5), max(*xs, max(chart.ticks) + 0.5), {})
    else:
        scale = scales.linear(xs, whole=all(x == int(x) for x in xs))
    return replace(scale, ticks=chart.ticks or scale.ticks)


def _uncrowded(labels: Sequence[tuple[float, str]]) -> Sequence[tuple[float, str]]:
    """Every label, or every second one, and so on."""
    for step in range(1, len(labels)):
        pairs = itertools.pairwise(labels[::step])
        if all(abs(b - a) >= width_of(left + right, _TICK) / 2 + 4 for (a, left), (b, right) in pairs):
            return labels[::step]
    return labels[:1]


@dataclass(frozen=True)
class PlacedChart:
    chart: Chart
    y: Scale
    pens: Mapping[str, Pen]
    width: float

    @cached_property
    def _y_label(self) -> list[str]:
        return wrapped(self.chart.y, _HEIGHT + 20)

    @cached_property
    def _indent(self) -> float:
        widest = max((width_of(label, _TICK) for label in self.y.ticks.values()), default=0)
        return LINE * len(self._y_label) + widest + 14

    @cached_property
    def title(self) -> list[str]:
        return wrapped(self.chart.title, self.width - 12)

    @cached_property
    def _x_label(self) -> list[str]:
        return wrapped(self.chart.x, self.width - self._indent)

    @property
    def height(self) -> float:
        """Without the title."""
        return _HEIGHT + 22 + LINE * len(self._x_label)

    def _axes(self, box: Box, x: Scale) -> Iterator[Mark]:
        across = [(box.at(x.share(tick), 0)[0], label) for tick, label in sorted(x.ticks.items())]
        up = [(box.at(0, self.y.share(tick))[1], label) for tick, label in self.y.ticks.items()]
        yield Shape([((box.left, at), (box.right, at)) for at, _ in up], stroke="#e6e6e6")
        ticks = [((at, box.bottom), (at, box.bottom + 4)) for at, _ in across]
        yield Shape([(box.at(0, 1), box.at(0, 0), box.at(1, 0)), *ticks], stroke=FAINT_INK)
        yield from (Text(at, box.bottom + 17, label, size=_TICK) for at, label in _uncrowded(across))
        yield from (Text(box.left - 6, at + 4, label, size=_TICK, anchor="end") for at, label in up)

    def marks(self, left: float, top: float) -> Iterator[Mark]:
        """The title goes above `top`."""
        box, x = Box(left + self._indent, top, left + self.width - 18, top + _HEIGHT), _x_scale(self.chart)
        widest = max(map(width_of, self.title), default=0)
        middle = min(box.centre[0], left + self.width - 6 - widest / 2)
        yield from stacked(middle, top - 6 - LINE * len(self.title), self.title)
        yield from self._axes(box, x)
        yield from stacked(box.centre[0], box.bottom + 22, self._x_label)
        yield from sideways(left, box, self._y_label)
        bars = [series.name for series in self.chart.series if series.form == "bars"]
        for series in everything_in(self.chart):
            rank = bars.index(series.name) - (len(bars) - 1) / 2 if series.name in bars else 0
            shift = rank * min(0.25, 0.7 / max(len(bars), 1))

            def place(across: float, up: float, shift: float = shift) -> Spot:
                return box.at(x.share(across + shift), self.y.share(up))

            yield from shapes_of(series, self.pens[series.name], place)
        if not any(usable(series.ys) for series in self.chart.series):
            yield Text(*box.centre, "no values", colour=FAINT_INK)
