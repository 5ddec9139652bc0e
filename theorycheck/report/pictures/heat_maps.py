"""Drawing a heat map. Each tile also has its number, so colour is never the only cue."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from theorycheck.account.picture import HeatMap, Tile
from theorycheck.report.pictures.charts import usable
from theorycheck.report.pictures.lettering import (
    LEADING,
    LINE,
    SMALL,
    Spot,
    width_of,
    wrapped,
    write,
    write_upwards,
)
from theorycheck.report.wrapping import inert


def _label(tile: Tile, *, signed: bool) -> list[str]:
    remarks = inert(tile.remark).split(", ") if tile.remark else []
    if math.isnan(tile.mean):
        return remarks or ["no value"]
    size = abs(tile.mean)
    form = ".3g" if 10 <= size < 1000 else ".1e"
    if size < 10 and (signed or size == 0 or size >= 0.01):
        form = ".2f"
    return [f"{tile.mean:z{form}}", *[f"±{tile.reach:{form}}"] * math.isfinite(tile.reach), *remarks]


def _labels(heat_map: HeatMap) -> list[list[str]]:
    return [_label(tile, signed=heat_map.signed) for row in heat_map.tiles for tile in row]


def _indent(heat_map: HeatMap) -> float:
    return LINE + max((width_of(inert(label), SMALL) for label in heat_map.ys), default=0) + 14


def room_for(heat_map: HeatMap) -> float:
    words = [*map(inert, heat_map.xs), *(line for label in _labels(heat_map) for line in label)]
    widest = max((width_of(word, SMALL) for word in words), default=0)
    return _indent(heat_map) + (widest + 6) * len(heat_map.xs) + 18


def draw_heat_map(figure: Figure, heat_map: HeatMap, others: Sequence[HeatMap], spot: Spot) -> float:
    """Returns its bottom. Maps of one quantity get one scale of colours."""
    alike = [each for each in others if each.quantity == heat_map.quantity]
    means = usable(tile.mean for each in alike for row in each.tiles for tile in row)
    means += [-mean for mean in means] * heat_map.signed
    least, most = min(means, default=0), max(means, default=1)
    # With few enough shades, the key is drawn as shapes and not as an image.
    shades = ScalarMappable(
        Normalize(least - (least == most), most + (least == most)),
        colormaps["PuOr" if heat_map.signed else "Blues"].resampled(33),
    )
    left, top, width = spot
    start, across = left + _indent(heat_map), width - _indent(heat_map) - 18
    columns, rows = len(heat_map.xs) or 1, len(heat_map.ys) or 1
    tall = (max(map(len, _labels(heat_map)), default=1) * SMALL * LEADING + 12) * max(rows, 3)
    axes = figure.add_axes(
        (start, top - tall, across, tall), xlim=(-0.5, columns - 0.5), ylim=(-0.5, rows - 0.5)
    )
    axes.set_xticks(range(len(heat_map.xs)), map(inert, heat_map.xs))
    axes.set_yticks(range(len(heat_map.ys)), map(inert, heat_map.ys))
    for row, tiles in enumerate(heat_map.tiles[:rows]):
        for column, tile in enumerate(tiles[:columns]):
            shade = shades.to_rgba(np.clip(tile.mean, least - 1, most + 1))
            fill = (1, 1, 1) if math.isnan(tile.mean) else shade[:3]
            axes.add_artist(Rectangle((column - 0.5, row - 0.5), 1, 1, fc=fill, ec="#dddddd", clip_on=False))
            ink = "black" if np.dot(fill, (0.299, 0.587, 0.114)) > 0.5 else "white"
            lines = _label(tile, signed=heat_map.signed)
            x, y = start + across * (column + 0.5) / columns, top - tall * (1 - (row + 0.5) / rows)
            write(figure, x, y + len(lines) * SMALL * LEADING / 2, lines, SMALL, color=ink)
    write_upwards(figure, left, top - tall / 2, [inert(heat_map.y)])
    bottom = write(figure, start + across / 2, top - tall - 22, wrapped(heat_map.x, across)) - 16
    key = figure.add_axes((start, bottom, across, 9))
    figure.colorbar(shades, key, orientation="horizontal", ticks=MaxNLocator(4), format="{x:z.3g}")
    return write(figure, start + across / 2, bottom - 22, wrapped(heat_map.quantity, across))
