"""A picture as the bytes of a file. Importing this loads matplotlib, which writes the PNG and the PDF."""

import io
import warnings
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text as Lettering
from matplotlib.transforms import Affine2D

from theorycheck.account.picture import Picture
from theorycheck.report.pictures.layout.drawing import Drawing, Shape, Text
from theorycheck.report.pictures.layout.lettering import writable
from theorycheck.report.pictures.layout.page import lay_out
from theorycheck.report.pictures.vector import svg

_STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "text.hinting": "none",
    "lines.scale_dashes": False,
    "savefig.dpi": 120,
    "pdf.fonttype": 42,
}
_UNDATED = {"pdf": {"CreationDate": None}, "png": {}}
_POINTS_IN_AN_INCH = 72
"""A pixel of the drawing is taken as a point, which is the unit of fonts and of the widths of lines."""


def _patch(shape: Shape) -> PathPatch:
    # A line of no length would not be drawn.
    paths = [[*each, each[0] if len(each) > 1 else (each[0][0] + 0.01, each[0][1])] for each in shape.paths]
    parts = [
        Path(each if shape.fill or len(each) == 2 else each[:-1], closed=bool(shape.fill)) for each in paths
    ]
    return PathPatch(
        Path.make_compound_path(*parts),
        facecolor=shape.fill or "none",
        edgecolor=shape.stroke or "none",
        linewidth=shape.width,
        linestyle=(0, shape.dashes) if shape.dashes else "-",
        alpha=shape.opacity,
        capstyle="round",
        joinstyle="round",
        snap=False,
    )


def _lettering(text: Text) -> Lettering:
    return Lettering(
        text.x,
        text.y,
        writable(text.text),
        color=text.colour,
        size=text.size,
        weight="bold" if text.bold else "normal",
        ha={"start": "left", "middle": "center", "end": "right"}[text.anchor],
        rotation=90 * text.upwards,
        rotation_mode="anchor",
    )


def _figure(drawing: Drawing) -> Figure:
    figure = Figure(figsize=(drawing.width / _POINTS_IN_AN_INCH, drawing.height / _POINTS_IN_AN_INCH))
    page = Affine2D().scale(1 / drawing.width, -1 / drawing.height).translate(0, 1) + figure.transFigure
    for mark in drawing.marks:
        figure.add_artist(_lettering(mark) if isinstance(mark, Text) else _patch(mark)).set_transform(page)
    return figure


def paint(picture: Picture, form: str = "png") -> bytes:
    """The same bytes each time, whatever the date and the user's matplotlibrc."""
    if form == "svg":
        return svg(picture).encode()
    file = io.BytesIO()
    with matplotlib.style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box. SVG leaves the choice of font to the viewer.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        _figure(lay_out(picture)).savefig(file, format=form, metadata=_UNDATED[form])
    return file.getvalue()
