"""Laying out a whole picture: the title, the legend, the panels and the caption, from the top down."""

import math
from collections.abc import Mapping, Sequence

from theorycheck.account.picture import Chart, HeatMap, Marks, Panel, Picture
from theorycheck.report.pictures.layout.charts import PlacedChart, everything_in, shared_scale
from theorycheck.report.pictures.layout.drawing import PAPER, Box, Drawing, Mark, Shape, Text
from theorycheck.report.pictures.layout.heat_maps import PlacedHeatMap, room_for, shared_colours
from theorycheck.report.pictures.layout.lettering import LEADING, LINE, stacked, width_of, wrapped
from theorycheck.report.pictures.layout.pens import FIXED_PENS, STYLED, Pen, sample_of

_MARGIN = 14
_NARROWEST_PAGE = 680
_NARROWEST_PANEL = 290
_TITLE = 14
_BOLDER = 1.14
_SAMPLE = 28


def _legend(
    entries: Mapping[str, Marks], pens: Mapping[str, Pen], top: float, room: float
) -> tuple[list[Mark], float]:
    """With the height at which it ends."""
    marks: list[Mark] = []
    x, bottom = math.inf, top
    for name, series in entries.items():
        lines = wrapped(name, room - _SAMPLE - 6)
        needed = _SAMPLE + 6 + max(map(width_of, lines), default=0)
        if x + needed > _MARGIN + room:
            x, top = _MARGIN, bottom
        marks += sample_of(series, pens[name], Box(x, top + 2, x + _SAMPLE, top + 14))
        marks += stacked(x + _SAMPLE + 6, top, lines, anchor="start")
        x, bottom = x + needed + 16, max(bottom, top + LINE * len(lines) + 3)
    return marks, bottom


def _placed(
    panel: Panel, panels: Sequence[Panel], pens: Mapping[str, Pen], width: float
) -> PlacedChart | PlacedHeatMap:
    if isinstance(panel, Chart):
        alike = [each for each in panels if isinstance(each, Chart) and each.y == panel.y and each.shares_y]
        return PlacedChart(panel, shared_scale(alike if panel.shares_y else [panel]), pens, width)
    maps = [each for each in panels if isinstance(each, HeatMap) and each.quantity == panel.quantity]
    return PlacedHeatMap(panel, shared_colours(maps), width)


def lay_out(picture: Picture, *, captioned: bool = True) -> Drawing:
    panels = [panel for row in picture.rows for panel in row]
    columns = max(map(len, picture.rows))
    needed = max([_NARROWEST_PANEL, *(room_for(each) for each in panels if isinstance(each, HeatMap))])
    room = max(columns * needed, _NARROWEST_PAGE)
    drawn = [series for panel in panels if isinstance(panel, Chart) for series in everything_in(panel)]
    entries = {each.name: each for each in sorted(drawn, key=lambda each: each.form in ("shade", "rule"))}
    styled = [name for name, series in entries.items() if series.form in STYLED]
    pens = {
        name: Pen.numbered(styled.index(name)) if name in styled else FIXED_PENS[series.form]
        for name, series in entries.items()
    }

    title = wrapped(picture.title, room / _BOLDER, _TITLE) * captioned
    marks: list[Mark] = [*stacked(_MARGIN, _MARGIN - 4, title, _TITLE, anchor="start", bold=True)]
    legend, top = _legend(entries, pens, _MARGIN + len(title) * _TITLE * LEADING, room)
    marks += legend
    for row in picture.rows:
        placed = [_placed(panel, panels, pens, room / columns) for panel in row]
        top += 14 + LINE * max(len(each.title) for each in placed)
        for column, each in enumerate(placed):
            marks += each.marks(_MARGIN + column * room / columns, top)
        top += max(each.height for each in placed) + 6
    caption = wrapped(picture.caption, room) * captioned
    marks += stacked(_MARGIN, top + 10, caption, anchor="start", colour="#333333")

    width, height = (
        math.ceil(room + 2 * _MARGIN),
        math.ceil(top + 10 * captioned + LINE * len(caption) + _MARGIN),
    )
    visible = [mark for mark in marks if (mark.text if isinstance(mark, Text) else mark.paths)]
    return Drawing(width, height, [Shape([Box(0, 0, width, height).corners], fill=PAPER), *visible])
