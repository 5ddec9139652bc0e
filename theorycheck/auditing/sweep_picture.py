"""The picture of a sweep with no verdict: curves over time, a heat map, or outputs against a parameter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from theorycheck.account.picture import Chart, Marks, Panel, Picture, Tile
from theorycheck.account.words import assignments
from theorycheck.checks.figures.panels import BAND, Grid, GridPoint, against, heat_map, points
from theorycheck.checks.intervals import INTERVAL, averaged, estimate
from theorycheck.errors import InputError

_FEWEST_TILES_A_SIDE = 3
_MOST_VALUES = 30
_MOST_LINES = 6
_MOST_ROWS = 12

Rows = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class SweepLayout:
    """`within` are the parameters that vary inside a panel. The others get a row for each value."""

    grid: Grid
    kind: Literal["curves", "heat map", "outputs"]
    within: Sequence[str]

    @classmethod
    def of(cls, grid: Grid, length: str) -> "SweepLayout":
        """Raises `InputError` for a sweep that no one could read."""
        longest = sorted(grid, key=lambda name: -len(grid[name]))
        if len(longest) > 1 and len(grid[longest[1]]) >= _FEWEST_TILES_A_SIDE:
            layout = cls(grid, "heat map", [name for name in grid if name in longest[:2]])
        elif longest and len(grid[longest[0]]) > _MOST_LINES:
            layout = cls(grid, "outputs", longest[:2])
        else:
            # Runs that differ only in length would draw one line over another.
            layout = cls(grid, "curves", [name for name in grid if name != length][-1:])
        if longest and len(grid[longest[0]]) > _MOST_VALUES:
            raise InputError(f"a plot has room for {_MOST_VALUES} values of {longest[0]}; sweep fewer")
        if (rows := len(list(points(grid, without=layout.within)))) > _MOST_ROWS:
            raise InputError(
                f"that plot needs {rows} rows of panels, and has room for {_MOST_ROWS}; sweep less"
            )
        return layout

    def title(self, name: str) -> str:
        return f"{name}, over {' and '.join(self.grid)}" if self.grid else name


@dataclass(frozen=True)
class _Sweep:
    layout: SweepLayout
    runs: Mapping[frozenset[tuple[str, str]], Rows]

    def finished(self, point: GridPoint) -> Rows:
        return [run for run in self.runs[frozenset(point.items())] if run["status"] == "ok"]

    def sample(self, output: str, line: GridPoint, point: GridPoint) -> list[float]:
        return [run[output] for run in self.finished({**line, **point})]

    def lost(self, point: GridPoint) -> str:
        statuses = [run["status"] for run in self.runs[frozenset(point.items())]]
        words = {"diverged": "diverged", "error": "crashed"}
        return ", ".join(f"{statuses.count(key)} {word}" for key, word in words.items() if key in statuses)

    def lines(self, names: Sequence[str]) -> list[dict[str, str]]:
        return list(points({name: self.layout.grid[name] for name in names}))

    def curve(self, output: str, held: GridPoint, line: GridPoint) -> Marks:
        runs, name = self.finished({**held, **line}), assignments(line) or "mean"
        readings = list(zip(*(run["curves"][output] for run in runs), strict=True))
        return averaged(name, runs[0]["times"] if runs else [], readings)

    def panel(self, output: str, held: GridPoint) -> Panel:
        grid, within, title = self.layout.grid, self.layout.within, assignments(held)
        if self.layout.kind == "curves":
            return Chart(
                title, "step", output, [self.curve(output, held, line) for line in self.lines(within)]
            )
        if self.layout.kind == "outputs":
            lines = self.lines(within[1:])
            samples = {assignments(line) or "mean": partial(self.sample, output, line) for line in lines}
            return against(title, grid, within[0], held, output, samples)

        def tile(point: GridPoint) -> Tile:
            return replace(estimate(self.sample(output, {}, point)), remark=self.lost(point))

        return heat_map(f"{output}\n{title}".strip(), grid, within, held, output, tile)


def sweep_picture(
    name: str,
    fixed: GridPoint,
    layout: SweepLayout,
    outputs: Sequence[str],
    runs: Sequence[Rows],
    data: str = "",
) -> Picture:
    """`runs` has those of each point of the grid, in the grid's order."""
    grid = list(points(layout.grid))
    sweep = _Sweep(layout, {frozenset(point.items()): each for point, each in zip(grid, runs, strict=True)})
    rows = [[sweep.panel(y, held) for y in outputs] for held in points(layout.grid, without=layout.within)]
    mark, spread = {
        "curves": ("A line", BAND),
        "heat map": ("A tile, at the last step,", f"± is the {INTERVAL}."),
        "outputs": ("A marker, at the last step,", f"A dot is one seed. A bar is the {INTERVAL}."),
    }[layout.kind]
    words = [f"{mark} is one seed, so there is no interval."]
    if len(runs[0]) > 1:
        words = [f"{mark} is the mean over {len(runs[0])} seeds. {spread}"]
    if lost := [f"{sweep.lost(at)} at {assignments(at) or name}" for at in grid if sweep.lost(at)]:
        where = ", and counted in their tile" if layout.kind == "heat map" else f": {'; '.join(lost)}"
        words.append(f"Runs that did not finish are left out{where}.")
    words.append(f"Setting: {assignments(fixed)}." + f" Data: {data}." * bool(data))
    return Picture(", ".join(outputs), words, rows)
