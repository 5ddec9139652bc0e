"""A picture as the bytes of a file. Importing this loads matplotlib.

Everything is placed by hand, from the top down: a layout engine would draw each picture twice more.
"""

import io
import math
import re
import warnings
from collections.abc import Mapping
from hashlib import sha256
from typing import Any
from xml.etree import ElementTree

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from theorycheck.account.picture import Chart, HeatMap, Picture
from theorycheck.report.pictures.charts import Pen, draw_chart, pens_for
from theorycheck.report.pictures.heat_maps import draw_heat_map, room_for
from theorycheck.report.pictures.lettering import LINE, SIZE, SMALL, width_of, wrapped, write
from theorycheck.report.wrapping import inert

_SVG_LINK = "{http://www.w3.org/1999/xlink}href"
_SVG_ROOT = {
    "xmlns": "http://www.w3.org/2000/svg",
    "role": "img",
    "font-family": "Helvetica,Arial,sans-serif",
    "stroke-linejoin": "round",
}
_NEEDLESS_DIGITS = re.compile(r"(?<=\.\d\d)\d+")

_STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "font.size": SIZE,
    "xtick.labelsize": SMALL,
    "ytick.labelsize": SMALL,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#666666",
    "axes.titley": 1,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "savefig.dpi": 120,
    "svg.fonttype": "none",
    "svg.hashsalt": "fixed",
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
_POINT = 1 / 72
_MARGIN = 14
_NARROWEST_PAGE = 680
_NARROWEST_PANEL = 290
_TITLE = 14
_BOLDER = 1.14
_SAMPLE = 56
"""What an entry of the legend takes beside its name."""


def _rewrite(element: ElementTree.Element, prefix: str) -> list[ElementTree.Element]:
    """What stands in its place. Its style becomes attributes, and its ids begin with `prefix`."""
    element.tag = element.tag.partition("}")[2]
    # Nothing is drawn beyond its axes, so nothing needs a clip.
    if element.tag in ("style", "metadata", "clipPath"):
        return []
    given = dict(element.attrib)
    given |= re.findall(r"([\w-]+): ([^;]*)", given.pop("style", ""))
    if link := given.pop(_SVG_LINK, ""):
        given["href"] = link.replace("#", f"#{prefix}")
    if (name := given.pop("id", "")) and element.tag != "g":
        given["id"] = prefix + name
    unturned = "rotate(-0 " in given.get("transform", "")
    for needless in ("font-family", "clip-path", *["transform"] * unturned):
        given.pop(needless, "")
    element.attrib = {name: " ".join(_NEEDLESS_DIGITS.sub("", each).split()) for name, each in given.items()}
    element[:] = [each for child in element for each in _rewrite(child, prefix)]
    element.text, element.tail = element.text if element.tag == "text" else "", "\n"
    return list(element) if element.tag == "g" and not given else [element]


def _embeddable(svg: bytes, title: str, description: str) -> bytes:
    """Fit to stand with others in a page whose policy allows no inline style.

    It is one element, which is also a whole file. A point is shown as a pixel.
    """
    root = ElementTree.fromstring(svg)
    _rewrite(root, f"p{sha256(svg + inert(title).encode()).hexdigest()[:8]}")
    root.attrib = _SVG_ROOT | {name: each.removesuffix("pt") for name, each in root.attrib.items()}
    for tag, words in (("desc", description), ("title", title)):
        root.insert(0, ElementTree.Element(tag))
        root[0].text = inert(words)
    return ElementTree.tostring(root, encoding="unicode").encode()


def _legend(figure: Figure, pens: Mapping[str, Pen], top: float, room: float) -> float:
    """Returns its bottom."""
    names = [wrapped(name, room - _SAMPLE) or [""] for name in pens]
    widths = [_SAMPLE + max(map(width_of, lines)) for lines in names]
    columns = len(names) if sum(widths) <= room else max(int(room // max(widths)), 1)
    figure.legend(
        [Line2D([], [], **pen) for pen in pens.values()],
        ["\n".join(lines) for lines in names],
        loc="upper left",
        bbox_to_anchor=(0, top - 4),
        ncols=columns,
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        columnspacing=1.5,
    )
    return top - math.ceil(len(names) / columns) * (LINE * max(map(len, names)) + 3)


def _drawn(picture: Picture, title: str, caption: str) -> tuple[Figure, Bbox]:
    """With the box that holds it all, in inches. The figure is one point square, so its unit is the point."""
    figure = Figure(figsize=(_POINT, _POINT))
    charts = [each for row in picture.rows for each in row if isinstance(each, Chart)]
    maps = [each for row in picture.rows for each in row if isinstance(each, HeatMap)]
    columns = max([1, *map(len, picture.rows)])
    room = max(columns * max([_NARROWEST_PANEL, *map(room_for, maps)]), _NARROWEST_PAGE)
    width, pens = room / columns, pens_for(charts)

    top = write(figure, 0, 0, wrapped(title, room / _BOLDER, _TITLE), _TITLE, ha="left", weight="bold")
    top = _legend(figure, pens, top, room) if pens else top
    for row in filter(None, picture.rows):
        titles = [wrapped(panel.title, width - 12) for panel in row]
        top -= 14 + LINE * max(map(len, titles))
        bottoms = []
        for column, (panel, lines) in enumerate(zip(row, titles, strict=True)):
            spare = width - 12 - max(map(width_of, lines), default=0)
            write(figure, (column + 0.5) * width + min(spare / 2, 24), top + 6 + LINE * len(lines), lines)
            spot = column * width, top, width
            if isinstance(panel, Chart):
                bottoms.append(draw_chart(figure, panel, charts, pens, spot))
            else:
                bottoms.append(draw_heat_map(figure, panel, maps, spot))
        top = min(bottoms) - 6
    top = write(figure, 0, top - 10 * bool(caption), wrapped(caption, room), ha="left", color="#333333")
    for axes in figure.axes:
        # Or matplotlib would measure every tick again, to place labels that are empty.
        axes.xaxis.set_label_coords(0, 0)
        axes.yaxis.set_label_coords(0, 0)
    box = Bbox([[0, math.floor(top) * _POINT], [math.ceil(room) * _POINT, 0]])
    return figure, box.padded(_MARGIN * _POINT)


def paint(picture: Picture, form: str = "png", title: str = "", *, captioned: bool = True) -> bytes:
    """As svg, png or pdf: the same bytes each time, whatever the date and the user's matplotlibrc.

    A page that sets the title and the caption itself asks for a picture that is not `captioned`.
    """
    file = io.BytesIO()
    # Publishers want TrueType, but cutting it down takes longer than drawing: too long for a page of dozens.
    style = _STYLE | {"pdf.fonttype": 42 if captioned else 3}
    with matplotlib.style.context(style, after_reset=True), warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box. SVG leaves the choice of font to the viewer.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure, box = _drawn(picture, title * captioned, " ".join(filter(None, picture.caption)) * captioned)
        figure.savefig(file, format=form, metadata=_UNDATED[form], bbox_inches=box)
    if form == "svg":
        return _embeddable(file.getvalue(), title or picture.about, picture.about)
    return file.getvalue()
