"""Panels from each seed's value at each point of a grid."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from theorycheck.account.picture import Chart, HeatMap, Tile
from theorycheck.checks.intervals import INTERVAL, averaged

Grid = Mapping[str, Sequence[str]]
GridPoint = Mapping[str, str]
AtPoint = Callable[[GridPoint], Sequence[float]]
"""Gives each seed's value."""

BAND = f"A band is the {INTERVAL}, which can pass a quantity's limits, or run off a logarithmic axis."


def points(grid: Grid, *, without: Sequence[str] = ()) -> Iterator[dict[str, str]]:
    kept = {name: values for name, values in grid.items() if name not in without}
    return (dict(zip(kept, row, strict=True)) for row in itertools.product(*kept.values()))


def _ascending(values: Sequence[str]) -> list[str]:
    return sorted(values, key=Fraction)


def against(
    title: str, grid: Grid, x: str | None, held: GridPoint, y: str, samples: Mapping[str, AtPoint]
) -> Chart:
    """Values of `x` are evenly spaced, since a grid is as often geometric as not, and may have a 0.

    Without an `x`, the one place on the axis has no label.
    """
    values = _ascending(grid[x]) if x else [""]
    series = []
    for name, sample in samples.items():
        seeds = [sample({**held, x: value} if x else held) for value in values]
        series.append(replace(averaged(name, range(len(values)), seeds), seeds=seeds, form="bars"))
    return Chart(title, x or "", y, series, ticks=dict(enumerate(values)))


def heat_map(
    title: str,
    grid: Grid,
    axes: Sequence[str],
    held: GridPoint,
    quantity: str,
    tile: Callable[[GridPoint], Tile],
) -> HeatMap:
    x, y = axes
    xs, ys = _ascending(grid[x]), _ascending(grid[y])
    tiles = [[tile({**held, x: column, y: row}) for column in xs] for row in ys]
    return HeatMap(title, x, y, xs, ys, quantity, tiles)
