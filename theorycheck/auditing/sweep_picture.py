"""The picture of a sweep with no verdict: curves over time, a heat map, or outputs against a parameter."""

from collections.abc import Callable, Mapping, Sequence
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


def _lost(runs: Rows) -> str:
    statuses = [run["status"] for run in runs]
    words = {"diverged": "diverged", "error": "crashed"}
    return ", ".join(f"{statuses.count(key)} {word}" for key, word in words.items() if key in statuses)


def _panel(layout: SweepLayout, runs_at: Callable[[GridPoint], Rows], output: str, held: GridPoint) -> Panel:
    grid, within, title = layout.grid, layout.within, assignments(held)

    def finished(point: GridPoint) -> Rows:
        return [run for run in runs_at({**held, **point}) if run["status"] == "ok"]

    def sample(line: GridPoint, point: GridPoint) -> list[float]:
        return [run[output] for run in finished({**line, **point})]

    def tile(point: GridPoint) -> Tile:
        return replace(estimate(sample({}, point)), remark=_lost(runs_at(point)))

    def curve(name: str, runs: Rows) -> Marks:
        readings = list(zip(*(run["curves"][output] for run in runs), strict=True))
        return averaged(name, runs[0]["times"] if runs else [], readings)

    if layout.kind == "heat map":
        return heat_map(f"{output}\n{title}".strip(), grid, within, held, output, tile)
    apart = within if layout.kind == "curves" else within[1:]
    lines = {assignments(line) or "mean": line for line in points({name: grid[name] for name in apart})}
    if layout.kind == "curves":
        return Chart(title, "step", output, [curve(name, finished(line)) for name, line in lines.items()])
    samples = {name: partial(sample, line) for name, line in lines.items()}
    return against(title, grid, within[0], held, output, samples)


def sweep_picture(
    name: str, fixed: GridPoint, layout: SweepLayout, outputs: Sequence[str], runs: Sequence[Rows], data: str
) -> Picture:
    """`runs` has those of each point of the grid, in the grid's order."""
    grid: list[GridPoint] = list(points(layout.grid))
    panel = partial(_panel, layout, lambda point: runs[grid.index(point)])
    rows = [[panel(y, held) for y in outputs] for held in points(layout.grid, without=layout.within)]
    mark, spread = {
        "curves": ("A line", BAND),
        "heat map": ("A tile, at the last step,", f"± is the {INTERVAL}."),
        "outputs": ("A marker, at the last step,", f"A dot is one seed. A bar is the {INTERVAL}."),
    }[layout.kind]
    words = [f"{mark} is one seed, so there is no interval."]
    if len(runs[0]) > 1:
        words = [f"{mark} is the mean over {len(runs[0])} seeds. {spread}"]
    losses = zip(grid, map(_lost, runs), strict=True)
    if lost := [f"{loss} at {assignments(point) or name}" for point, loss in losses if loss]:
        where = ", and counted in their tile" if layout.kind == "heat map" else f": {'; '.join(lost)}"
        words.append(f"Runs that did not finish are left out{where}.")
    words.append(f"Setting: {assignments(fixed)}." + f" Data: {data}." * bool(data))
    return Picture(", ".join(outputs), words, rows)
