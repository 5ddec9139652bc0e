"""A picture as data: rows of panels, with a caption. A missing value is NaN."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, field, replace
from typing import Literal

from pydantic.dataclasses import dataclass

from theorycheck.account.data import Many, Real

Form = Literal[
    "band", "bars", "points", "guide", "stairs", "dots", "rings", "crosses", "rule", "moment", "shade"
]
"""Four take their look from their place in the legend: a line in a band, a line with error bars, error bars
alone, and a line that was not measured. The rest always look the same. Stairs are a band with no markers.
Dots are for a claim, crosses against it and rings undecided. A rule is a bound, a moment is a time, and a
shade fills from `low` to `high`; these three may run to infinity."""

ACROSS = (-math.inf, math.inf)

Spacing = Literal["linear", "log", "signed log"]


@dataclass(frozen=True)
class Marks:
    """One entry of a legend. `low` and `high` bound each of `ys`, and `seeds[k]` lies behind `ys[k]`."""

    name: str
    xs: Many[Real]
    ys: Many[Real]
    _: KW_ONLY
    low: Many[Real] = ()
    high: Many[Real] = ()
    seeds: Many[Many[Real]] = ()
    form: Form = "bars"

    def __post_init__(self) -> None:
        """Damaged evidence is refused here, so that whatever is a picture can be painted."""
        if any(len(part) not in (0, len(self.xs)) for part in (self.ys, self.low, self.high, self.seeds)):
            raise ValueError(f"the parts of {self.name} differ in length")


@dataclass(frozen=True)
class Chart:
    title: str
    x: str
    y: str
    series: Many[Marks]
    _: KW_ONLY
    ticks: Mapping[float, str] = field(default_factory=dict)
    levels: Mapping[str, Real] = field(default_factory=dict)
    """Horizontal lines, by name."""
    x_scale: Spacing = "linear"
    y_scale: Spacing | None = None
    """Left out, it is chosen from the values."""
    shares_y: bool = True
    """With the other charts of the picture that have the same `y`."""


@dataclass(frozen=True)
class Tile:
    mean: Real
    reach: Real
    remark: str = ""


@dataclass(frozen=True)
class HeatMap:
    """`tiles[row][column]` is at `ys[row]` and `xs[column]`. Maps of one `quantity` share a colour scale."""

    title: str
    x: str
    y: str
    xs: Many[str]
    ys: Many[str]
    quantity: str
    tiles: Many[Many[Tile]]
    _: KW_ONLY
    signed: bool = False


Panel = Chart | HeatMap


@dataclass(frozen=True)
class Picture:
    about: str
    """What it shows, for someone who cannot see it."""
    caption: Many[str]
    """Sentences. A report puts the claim before them, and the verdict after."""
    rows: Many[Many[Panel]]
    """All as long as the first, but for the last."""
    _: KW_ONLY
    marks: Many[str] = ()
    """What its title must say beside the check and the verdict, such as "reduced run"."""
    telling: bool = False
    """Whether it says what no number does, as a slope does, and is drawn even in a long report."""


def in_rows(charts: Sequence[Panel]) -> list[Sequence[Panel]]:
    columns = 2 if len(charts) == 4 else 3
    return [charts[k : k + columns] for k in range(0, len(charts), columns)]


def merged(pictures: Iterable[Picture]) -> list[Picture]:
    """Those that show the same thing become one, with their panels side by side."""
    alike: dict[str, list[Picture]] = {}
    for picture in pictures:
        alike.setdefault(picture.about, []).append(picture)
    return [
        replace(
            group[0],
            caption=list(dict.fromkeys(words for each in group for words in each.caption)),
            rows=in_rows([x for each in group for row in each.rows for x in row])
            if group[1:]
            else group[0].rows,
        )
        for group in alike.values()
    ]


def band(name: str, xs: Sequence[float], means: Sequence[float], reaches: Sequence[float]) -> Marks:
    low, high = (
        [mean + sign * reach for mean, reach in zip(means, reaches, strict=True)] for sign in (-1, 1)
    )
    return Marks(name, xs, means, low=low, high=high, form="band")
