"""Laying out a heat map. Each tile also has its number, so colour is never the only cue."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from theorycheck.account.picture import HeatMap, Tile
from theorycheck.report.pictures.layout.drawing import INK, PAPER, Box, Mark, Shape, Text
from theorycheck.report.pictures.layout.lettering import LEADING, LINE, sideways, stacked, width_of, wrapped
from theorycheck.report.pictures.layout.scales import Scale, linear, usable

_RISING = ((247, 251, 255), (107, 174, 214), (8, 48, 107))
_SIGNED = ((179, 88, 6), (255, 255, 255), (84, 39, 136))
_SIZE = 10.5
_SHADES = 24
_KEY = 34
"""The room for the colour bar and its ticks."""


def _label(tile: Tile, *, signed: bool) -> list[str]:
    if math.isnan(tile.mean):
        return (tile.remark or "no value").split(", ")
    size = abs(tile.mean)
    form = ".3g" if 10 <= size < 1000 else ".1e"
    if size < 10 and (signed or size == 0 or size >= 0.01):
        form = ".2f"
    reach = f"±{tile.reach:{form}}" if math.isfinite(tile.reach) else ""
    return list(filter(None, [f"{tile.mean:z{form}}", reach, *tile.remark.split(", ")]))


def _labels(heat_map: HeatMap) -> list[list[str]]:
    return [_label(tile, signed=heat_map.signed) for row in heat_map.tiles for tile in row]


def _indent(heat_map: HeatMap) -> float:
    return LINE + max(width_of(label, 11) for label in heat_map.ys) + 12


def room_for(heat_map: HeatMap) -> float:
    words = [*heat_map.xs, *(line for label in _labels(heat_map) for line in label)]
    return _indent(heat_map) + (max(width_of(word, 11) for word in words) + 6) * len(heat_map.xs) + 16


def shared_colours(maps: Sequence[HeatMap]) -> Scale:
    means = usable(tile.mean for each in maps for row in each.tiles for tile in row)
    return linear([*means, *(-mean for mean in means)] if maps[0].signed else means)


@dataclass(frozen=True)
class PlacedHeatMap:
    heat_map: HeatMap
    colours: Scale
    width: float

    @cached_property
    def title(self) -> list[str]:
        return wrapped(self.heat_map.title, self._across)

    @cached_property
    def _across(self) -> float:
        return self.width - _indent(self.heat_map) - 16

    @cached_property
    def _tall(self) -> float:
        tile = max(map(len, _labels(self.heat_map))) * _SIZE * LEADING + 12
        return tile * max(len(self.heat_map.ys), 3)

    @cached_property
    def _quantity(self) -> list[str]:
        return wrapped(self.heat_map.quantity, self._across)

    @property
    def height(self) -> float:
        """Without the title."""
        return self._tall + 22 + LINE + _KEY + LINE * len(self._quantity)

    def _paints(self, share: float) -> tuple[str, str]:
        """The colour, and an ink that can be read on it."""
        stops, upper = _SIGNED if self.heat_map.signed else _RISING, int(share > 0.5)
        mix = 2 * share - upper
        red, green, blue = (round(a + mix * (b - a)) for a, b in zip(*stops[upper : upper + 2], strict=True))
        light = 0.299 * red + 0.587 * green + 0.114 * blue > 128
        return f"#{red:02x}{green:02x}{blue:02x}", INK if light else PAPER

    def _tile(self, tile: Tile, box: Box) -> Iterator[Mark]:
        fill, ink = (PAPER, INK) if math.isnan(tile.mean) else self._paints(self.colours.share(tile.mean))
        lines, (x, y) = _label(tile, signed=self.heat_map.signed), box.centre
        yield Shape([box.corners], fill=fill, stroke="#dddddd", width=0.5)
        yield from stacked(x, y - len(lines) * _SIZE * LEADING / 2, lines, _SIZE, colour=ink)

    def _key(self, box: Box) -> Iterator[Mark]:
        for k in range(_SHADES):
            shade = Box(*box.at(k / _SHADES, 1), *box.at(min((k + 1.1) / _SHADES, 1), 0))
            yield Shape([shade.corners], fill=self._paints((k + 0.5) / _SHADES)[0])
        ticks = list(self.colours.ticks.items())
        crowded = sum(width_of(label, _SIZE) + 10 for _, label in ticks) > box.width
        for tick, label in ticks[:: 1 + crowded]:
            yield Text(box.at(self.colours.share(tick), 0)[0], box.bottom + 13, label, size=_SIZE)
        yield from stacked(box.centre[0], box.bottom + 17, self._quantity)

    def marks(self, left: float, top: float) -> Iterator[Mark]:
        """The title goes above `top`."""
        heat_map, start = self.heat_map, left + _indent(self.heat_map)
        box = Box(start, top, start + self._across, top + self._tall)
        wide, tall = 1 / len(heat_map.xs), 1 / len(heat_map.ys)
        yield from stacked(box.centre[0], top - 6 - LINE * len(self.title), self.title)
        for row, (tiles, label) in enumerate(zip(heat_map.tiles, heat_map.ys, strict=True)):
            yield Text(start - 5, box.at(0, (row + 0.5) * tall)[1] + 4, label, size=11, anchor="end")
            for k, tile in enumerate(tiles):
                corners = *box.at(k * wide, (row + 1) * tall), *box.at((k + 1) * wide, row * tall)
                yield from self._tile(tile, Box(*corners))
        for k, label in enumerate(heat_map.xs):
            yield Text(box.at((k + 0.5) * wide, 0)[0], box.bottom + 15, label, size=11)
        yield from stacked(box.centre[0], box.bottom + 19, [heat_map.x])
        yield from sideways(left, box, [heat_map.y])
        key = box.bottom + 26 + LINE
        yield from self._key(Box(box.left, key, box.right, key + 9))
