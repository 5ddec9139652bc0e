"""Drawing a chart. Each series has its own marker and dashes, as well as its own colour."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import ScaledTranslation

from theorycheck.account.picture import ACROSS, Chart, Form, Marks
from theorycheck.report.pictures.lettering import LINE, Spot, wrapped, write, write_upwards
from theorycheck.report.pictures.scales import set_x, set_y, usable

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


def everything_in(chart: Chart) -> list[Marks]:
    levels = [Marks(name, ACROSS, (y, y), form="rule") for name, y in chart.levels.items()]
    return [*levels, *chart.series]


def pens_for(charts: Sequence[Chart]) -> dict[str, Pen]:
    """By name, in the order of the legend, where what is only a backdrop comes last."""
    drawn = (series for chart in charts for series in everything_in(chart))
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
    labels = set_y(axes, [each for one in alike for each in everything_in(one)], alike[0].y_scale, _HEIGHT)
    indent = LINE * len(y_label) + labels + 14
    across = max(width - indent - 18, width / 3)
    axes.set_position((left + width - 18 - across, top - _HEIGHT, across, _HEIGHT))
    set_x(axes, chart, across)
    axes.set_autoscale_on(False)
    axes.grid(axis="y")
    bars = [series.name for series in chart.series if series.form == "bars"]
    for series in everything_in(chart):
        rank = bars.index(series.name) - (len(bars) - 1) / 2 if series.name in bars else 0
        _draw(axes, series, pens[series.name], rank * min(0.25, 0.7 / max(len(bars), 1)))
    middle = left + width - 18 - across / 2
    if not any(usable(series.ys) for series in chart.series):
        write(figure, middle, top - _HEIGHT / 2 + LINE / 2, ["no values"], color="#666666")
    write_upwards(figure, left, top - _HEIGHT / 2, y_label)
    return write(figure, middle, top - _HEIGHT - 22, wrapped(chart.x, across + 30))
