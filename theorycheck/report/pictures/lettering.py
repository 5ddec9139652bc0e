"""Text on a figure whose coordinates are points, with its origin at the top left."""

from collections.abc import Sequence
from functools import cache

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from theorycheck.report.wrapping import lines_of

Spot = tuple[float, float, float]
"""The left, the top and the width of a panel."""

SIZE = 12
SMALL = 11
LEADING = 1.3
LINE = SIZE * LEADING


@cache
def _letter(letter: str) -> float:
    """In DejaVu Sans, which is wider than any font that a viewer puts in its place."""
    font = FontProperties(family="DejaVu Sans", size=100)
    pair, alone = (
        text_to_path.get_text_width_height_descent(x, font, False)[0] for x in (f"|{letter}|", "||")
    )
    return (pair - alone) / 100


def width_of(text: str, size: float = SIZE) -> float:
    return size * sum(map(_letter, text))


def wrapped(text: str, room: float, size: float = SIZE) -> list[str]:
    """Each assignment is kept whole."""
    lines = lines_of(text.replace(" = ", "\xa0=\xa0"), room / size, lambda part: width_of(part, 1))
    return [line.replace("\xa0", " ") for line in lines]


def write(
    figure: Figure, x: float, top: float, lines: Sequence[str], size: float = SIZE, **style: object
) -> float:
    """Returns the bottom. A text for each line, since SVG would otherwise centre them for our font alone."""
    for k, line in enumerate(lines):
        figure.text(x, top - size * (1 + k * LEADING), line, {"size": size, "ha": "center"} | style)
    return top - size * LEADING * len(lines)


def write_upwards(figure: Figure, left: float, middle: float, lines: Sequence[str]) -> None:
    for k, line in enumerate(lines):
        figure.text(left + SIZE + k * LINE, middle, line, ha="center", rotation=90, rotation_mode="anchor")
