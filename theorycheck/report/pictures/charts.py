"""Drawing a chart, on axes that do not mislead.

Each series has its own marker and dashes, as well as its own colour.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import Locator, LogLocator, MaxNLocator, SymmetricalLogLocator
from matplotlib.transforms import ScaledTranslation

from theorycheck.account.picture import ACROSS, Chart, Form, Marks, Spacing
from theorycheck.report.pictures.lettering import LINE, SMALL, Spot, width_of, wrapped, write, write_upwards
from theorycheck.report.wrapping import inert

_WIDE_RANGE = 8
_LEAST_LOG_SPAN = 3
"""A shorter axis would make noise look like a slope."""
_SIGNED_DECADES = 6
_LARGEST = 1e150
"""Beyond it and its inverse, the arithmetic of an axis would overflow."""

Pen = Mapping[str, Any]
"""The properties of a line."""

_HEIGHT = 190
# Okabe and Ito's colours, less the yellow. Their vermilion is kept for what goes against a claim.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#000000")
_AGAINST = "#D55E00"
_FIXED: dict[Form, Pen] = {
    "stairs": {"color": _COLOURS[2]},
    "dots": {"color": _COLOURS[0], "ls": "", "marker": "o", "ms": 4},
    "rings": {"color": _COLOURS[0], "ls": "", "marker": "o", "ms": 5, "mfc": "white"},
    "crosses": {"color": _AGAINST, "ls": "", "marker": "x", "ms": 6.5, "mew": 1.5},
    "rule": {"color": "#666666", "ls": "--"},
    "moment": {"color": _AGAINST, "ls": ":"},
    "shade": {"color": _AGAINST, "alpha": 0.12, "lw": 11, "solid_capstyle": "butt"},
}
_VARIED: dict[Form, Pen] = {"band": {"ms": 4}, "bars": {}, "points": {"ls": ""}, "guide": {"marker": ""}}


def usable(numbers: Iterable[float]) -> list[float]:
    return [each if abs(each) > 1 / _LARGEST else 0 for each in numbers if abs(each) < _LARGEST]


def _labelled(ticks: Sequence[float]) -> dict[float, str]:
    plain = all(1e-3 <= abs(tick) < 1e6 for tick in ticks if tick)

    def label(tick: float) -> str:
        digits, power = f"{tick:.12e}".split("e")
        return f"{tick:z,.13g}" if plain or not tick else f"{digits.rstrip('0').rstrip('.')}e{int(power)}"

    return {tick: label(tick).replace("-", "−") for tick in ticks}


def _decades(numbers: Iterable[float]) -> list[int]:
    return [math.floor(math.log10(abs(each))) for each in numbers if each]


def _signed_log(values: Sequence[float], apart: Sequence[float]) -> dict[str, float]:
    """It spans only a few decades, unless it takes more to keep those in `apart` clear of 0."""
    decades = _decades(values) or [0]
    first = min([max(min(decades), max(decades) - _SIGNED_DECADES), *_decades(apart)])
    return {"linthresh": 10.0**first, "linscale": max(1, (max(decades) - first) / 5)}


def _fit(
    axes: Axes, name: str, spacing: Spacing, values: Sequence[float], apart: Sequence[float] = ()
) -> dict[float, str]:
    """Fixes the ends of the axis "x" or "y" about `values`. Returns the ticks that it could have."""
    axis, set_scale = (axes.xaxis, axes.set_xscale) if name == "x" else (axes.yaxis, axes.set_yscale)
    locator: Locator = MaxNLocator(
        6, steps=[1, 2, 5, 10], integer=name == "x" and not any(x % 1 for x in values)
    )
    if spacing == "log":
        values = [each for each in values if each > 0] or [1, 10]
        span = max(values) / min(values)
        set_scale("log")
        locator = LogLocator(
            subs=(1,) if span > 300 else (1, 3) if span > 20 else (1, 2, 3, 5, 7), numticks=999
        )
    elif spacing == "signed log":
        values = [0, *values]
        set_scale("symlog", **_signed_log(values, apart))
        locator = SymmetricalLogLocator(axis.get_transform())
        locator.set_params(numticks=999)
    # An axis that was fitted to rounding errors would show them as a trend.
    ends = [float(f"{end:.11g}") for end in (min(values, default=0), max(values, default=1))]
    axes.update_datalim([(end, end) for end in ends], name == "x", name == "y")
    axes.autoscale_view(scalex=name == "x", scaley=name == "y")
    low, high = axis.get_view_interval()
    return _labelled([float(tick) for tick in locator.tick_values(low, high) if low <= tick <= high])


def _uncrowded(axis: Axis, ticks: Mapping[float, str], length: float, gap: float) -> list[str]:
    """Gives the axis every tick, or every second one and so on, with 0 among them. Returns their labels."""
    ordered = sorted(ticks)
    low, high, *places = axis.get_transform().transform([*axis.get_view_interval(), *ordered])
    zero = ordered.index(0) if 0 in ticks else 0
    for step in range(1, len(ordered) + 2):
        kept = slice(zero % step, None, step)
        if all((b - a) * length >= gap * (high - low) for a, b in pairwise(places[kept])):
            break
    labels = [inert(ticks[tick]) for tick in ordered[kept]]
    axis.set_ticks([], minor=True)
    axis.set_ticks(ordered[kept], labels)
    return labels


def _set_y(axes: Axes, series: Sequence[Marks], spacing: Spacing | None, length: float) -> float:
    """By default it is logarithmic if the means span a wide range. Returns the width of its labels."""
    means = usable(y for each in series for y in each.ys)
    values = [*means, *usable(y for each in series for seeds in each.seeds for y in seeds)]
    ends = usable(y for each in series for y in (*each.low, *each.high))
    # Many quantities start near 0, which is no reason to squeeze where they end.
    late = usable(y for each in series for y in each.ys[len(each.ys) // 2 * (each.form == "band") :])
    wide = min(values, default=0) > 0 and any(max(means) > _WIDE_RANGE * each for each in late)
    spacing = spacing or ("log" if wide else "linear")
    if spacing == "log" and (positive := [each for each in values if each > 0]):
        # An interval may reach 0, which is off any such axis.
        ends = [max(end, min(positive) / 4) for end in ends]
        centre = math.sqrt(min(positive) * max(positive))
        ends += [centre * _LEAST_LOG_SPAN**power for power in (-0.45, 0.45)]
    # A violation that is drawn on 0 looks like a tie.
    crossed = usable(y for each in series if each.form == "crosses" for y in each.ys)
    labels = _uncrowded(axes.yaxis, _fit(axes, "y", spacing, [*values, *ends], crossed), length, 2 * SMALL)
    return max((width_of(label, SMALL) for label in labels), default=0)


def _set_x(axes: Axes, chart: Chart, length: float) -> None:
    named = {tick: chart.ticks[tick] for tick in chart.ticks if abs(tick) < _LARGEST}
    xs = usable([*named, *(x for series in chart.series for x in series.xs)])
    if named and chart.x_scale == "linear":
        xs += [min(named) - 0.4, max(named) + 0.4]
    # Seeds are drawn to the right of their marker.
    axes.set_xmargin(0.08 if any(series.seeds for series in chart.series) else 0.05)
    ticks = _fit(axes, "x", chart.x_scale, xs)
    ticks = {tick: named[tick] for tick in named if tick > 0 or chart.x_scale != "log"} or ticks
    widest = max((width_of(inert(label), SMALL) for label in ticks.values()), default=0)
    _uncrowded(axes.xaxis, ticks, length, widest + 4)


def _everything_in(chart: Chart) -> list[Marks]:
    levels = [Marks(name, ACROSS, (y, y), form="rule") for name, y in chart.levels.items()]
    return [*levels, *chart.series]


def pens_for(charts: Sequence[Chart]) -> dict[str, Pen]:
    """By name, in the order of the legend, where what is only a backdrop comes last."""
    drawn = (series for chart in charts for series in _everything_in(chart))
    forms = {each.name: each.form for each in sorted(drawn, key=lambda each: each.form in ("shade", "rule"))}
    pens = {name: _FIXED.get(form, {}) for name, form in forms.items()}
    for k, name in enumerate(name for name in forms if forms[name] in _VARIED):
        colour, dashes = _COLOURS[k % len(_COLOURS)], ("-", "--", "-.", ":")[k % 4]
        own = {"color": colour, "ls": dashes, "marker": "osD^v><"[k % 7], "mfc": "white" if k % 2 else colour}
        pens[name] = {**own, **_VARIED[forms[name]]}
    return pens


def _draw(axes: Axes, series: Marks, pen: Pen, shift: float) -> None:
    def within(numbers: Sequence[float], ends: tuple[float, float], shift: float = 0) -> np.ndarray:
        """A missing value breaks a line. One that is beyond an end is put at that end."""
        values = np.array(numbers, dtype=float) + shift
        endless = series.form in ("rule", "moment", "shade")
        return np.clip(values if endless else np.where(np.isinf(values), np.nan, values), *ends)

    def line(xs: np.ndarray, ys: np.ndarray, **style: Any) -> None:
        axes.add_artist(Line2D(xs, ys, clip_on=False, zorder=3, **style))

    xs, colour = within(series.xs, axes.get_xlim(), shift), pen["color"]
    ys, low, high = (within(each, axes.get_ylim()) for each in (series.ys, series.low, series.high))
    if series.low and series.high and series.form in ("band", "stairs", "shade"):
        axes.fill_between(xs, low, high, color=colour, alpha=pen.get("alpha", 0.2), lw=0, clip_on=False)
    elif series.low and series.high:
        line(xs.repeat(3), np.stack([low, high, xs * np.nan], 1).ravel(), color=colour, lw=1.2, marker="_")
    if seeds := [seed for each in series.seeds for seed in each]:
        # Beside the marker, so that neither hides the other.
        beside = axes.transData + ScaledTranslation(9 / 72, 0, axes.figure.dpi_scale_trans)
        spots = xs.repeat(list(map(len, series.seeds))), within(seeds, axes.get_ylim())
        line(*spots, color=colour, ls="", marker="o", ms=3.4, mew=0, alpha=0.65, transform=beside)
    if series.ys and series.form != "shade":
        line(xs, ys, **pen)


def draw_chart(
    figure: Figure, chart: Chart, others: Sequence[Chart], pens: Mapping[str, Pen], spot: Spot
) -> float:
    """Returns its bottom. Charts of one quantity get one axis."""
    left, top, width = spot
    alike = [each for each in others if each.y == chart.y and each.shares_y] if chart.shares_y else [chart]
    axes, y_label = figure.add_axes((0, 0, 1, 1)), wrapped(chart.y, _HEIGHT + 20)
    labels = _set_y(axes, [each for one in alike for each in _everything_in(one)], alike[0].y_scale, _HEIGHT)
    indent = LINE * len(y_label) + labels + 14
    across = max(width - indent - 18, width / 3)
    axes.set_position((left + width - 18 - across, top - _HEIGHT, across, _HEIGHT))
    _set_x(axes, chart, across)
    axes.set_autoscale_on(False)
    axes.grid(axis="y")
    bars = [series.name for series in chart.series if series.form == "bars"]
    for series in _everything_in(chart):
        rank = bars.index(series.name) - (len(bars) - 1) / 2 if series.name in bars else 0
        _draw(axes, series, pens[series.name], rank * min(0.25, 0.7 / max(len(bars), 1)))
    middle = left + width - 18 - across / 2
    if not any(usable(series.ys) for series in chart.series):
        write(figure, middle, top - _HEIGHT / 2 + LINE / 2, ["no values"], color="#666666")
    write_upwards(figure, left, top - _HEIGHT / 2, y_label)
    return write(figure, middle, top - _HEIGHT - 22, wrapped(chart.x, across + 30))
