"""Drawing one series. It has its own marker and dashes as well as its own colour."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from theorycheck.account.picture import Marks
from theorycheck.report.pictures.layout.drawing import FAINT_INK, PAPER, Box, Shape, Spot

Place = Callable[[float, float], Spot]

# Okabe and Ito's colours, less the yellow. Their vermilion is kept for what goes against a claim.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#000000")
_AGAINST = "#D55E00"
_DASHES = ((), (6, 4), (8, 4, 1, 4), (1, 4))
_MARKERS: Sequence[Sequence[Spot]] = (
    (),
    ((-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)),
    ((0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)),
    ((0, -1.2), (1.1, 0.8), (-1.1, 0.8)),
    ((0, 1.2), (1.1, -0.8), (-1.1, -0.8)),
    ((1.2, 0), (-0.8, 1.1), (-0.8, -1.1)),
    ((-1.2, 0), (0.8, 1.1), (0.8, -1.1)),
)
_BARE = ("guide", "stairs", "rule", "moment")
_JOINED = ("band", "bars", *_BARE)
STYLED = ("band", "bars", "points", "guide")
"""The other forms look the same in every picture."""


@dataclass(frozen=True)
class Pen:
    colour: str
    dashes: Sequence[float] = ()
    marker: Sequence[Spot] = ()
    hollow: bool = False

    @classmethod
    def numbered(cls, k: int) -> "Pen":
        return cls(
            _COLOURS[k % len(_COLOURS)], _DASHES[k % len(_DASHES)], _MARKERS[k % len(_MARKERS)], k % 2 == 1
        )

    def markers(self, spots: Sequence[Spot], radius: float) -> Iterator[Shape]:
        if self.marker:
            paths = [[(x + radius * dx, y + radius * dy) for dx, dy in self.marker] for x, y in spots]
            yield Shape(paths, stroke=self.colour, fill=PAPER if self.hollow else self.colour, width=1.2)
            return
        dots = [[spot] for spot in spots]
        yield Shape(dots, stroke=self.colour, width=2 * radius + 1)
        if self.hollow:
            yield Shape(dots, stroke=PAPER, width=2 * radius - 1.4)


FIXED_PENS = {
    "stairs": Pen(_COLOURS[2]),
    "dots": Pen(_COLOURS[0]),
    "rings": Pen(_COLOURS[0], hollow=True),
    "crosses": Pen(_AGAINST),
    "shade": Pen(_AGAINST),
    "rule": Pen(FAINT_INK, (5, 4)),
    "moment": Pen(_AGAINST, (1, 3)),
}


def _stretches(*columns: Sequence[float], endless: bool = False) -> list[list[tuple[float, ...]]]:
    """A missing value breaks a line. What is `endless` may run to the edge of the chart."""

    def known(row: Iterable[float]) -> bool:
        return not any(map(math.isnan, row)) if endless else all(map(math.isfinite, row))

    return [list(rows) for kept, rows in itertools.groupby(zip(*columns, strict=False), known) if kept]


def _spread(series: Marks, pen: Pen, place: Place) -> Shape:
    stretches = _stretches(series.xs, series.low, series.high, endless=series.form == "shade")
    sides = [[(place(x, low), place(x, high)) for x, low, high in rows] for rows in stretches]
    if series.form in ("band", "stairs", "shade"):
        outlines = [[low for low, _ in each] + [high for _, high in reversed(each)] for each in sides]
        return Shape(outlines, fill=pen.colour, opacity=0.12 if series.form == "shade" else 0.2)
    bars = [bar for each in sides for bar in each]
    caps = [((x - 3, y), (x + 3, y)) for bar in bars for x, y in bar]
    return Shape([*bars, *caps], stroke=pen.colour, width=1.2)


def _seeds(series: Marks, pen: Pen, place: Place) -> Shape:
    """Beside the marker, so that neither hides the other."""
    dots = []
    for x, seeds in zip(series.xs, series.seeds, strict=False):
        spots = [place(x, seed) for seed in seeds if math.isfinite(seed)]
        dots += [[(across + 7 + 5 * k / len(spots), up)] for k, (across, up) in enumerate(spots)]
    return Shape(dots, stroke=pen.colour, width=3.4, opacity=0.65)


def shapes_of(series: Marks, pen: Pen, place: Place) -> Iterator[Shape]:
    form = series.form
    stretches = _stretches(series.xs, series.ys, endless=form in ("rule", "moment"))
    lines = [[place(x, y) for x, y in rows] for rows in stretches]
    spots = [spot for line in lines for spot in line]
    yield _spread(series, pen, place)
    yield _seeds(series, pen, place)
    if form in _JOINED:
        yield Shape(lines, stroke=pen.colour, width=1.5, dashes=pen.dashes)
    if form == "crosses":
        arms = [((x - 3.2, y - lean), (x + 3.2, y + lean)) for x, y in spots for lean in (-3.2, 3.2)]
        yield Shape(arms, stroke=pen.colour, width=1.5)
    elif form in ("band", "bars", "points", "dots", "rings"):
        yield from pen.markers(spots, {"band": 2.2, "dots": 2, "rings": 2.4}.get(form, 3.4))


def sample_of(series: Marks, pen: Pen, box: Box) -> Iterator[Shape]:
    """For the legend."""
    across = replace(series, xs=(0, 1), ys=(0.5, 0.5), low=(), high=(), seeds=())
    if series.form == "shade":
        yield from shapes_of(replace(across, ys=(), low=(0, 0), high=(1, 1)), pen, box.at)
        return
    if series.form in _JOINED:
        yield from shapes_of(replace(across, form="guide"), pen, box.at)
    if series.form not in _BARE:
        yield from shapes_of(replace(across, xs=(0.5,), ys=(0.5,)), pen, box.at)
