"""A picture as SVG. It has no ids, styles, scripts or links, so any number can stand in one page."""

from collections.abc import Mapping, Sequence
from html import escape

from theorycheck.account.picture import Picture
from theorycheck.report.pictures.layout.drawing import INK, Shape, Spot, Text
from theorycheck.report.pictures.layout.lettering import writable
from theorycheck.report.pictures.layout.page import lay_out

_SHARED = (
    f'font-family="Helvetica,Arial,sans-serif" font-size="12" text-anchor="middle" fill="{INK}" '
    'stroke-linecap="round" stroke-linejoin="round"'
)


def _short(length: float) -> str:
    return f"{length:z.1f}".removesuffix(".0")


def _path(spots: Sequence[Spot], *, closed: bool) -> str:
    ending = "z" if closed else "h.01" * (len(spots) == 1)
    return f"M{' '.join(f'{_short(x)},{_short(y)}' for x, y in spots)}{ending}"


def _attributes(values: Mapping[str, object]) -> str:
    """Those that are false are left to their defaults."""
    return "".join(f' {name}="{value}"' for name, value in values.items() if value)


def _shape(shape: Shape) -> str:
    attributes = {
        "d": "".join(_path(spots, closed=bool(shape.fill)) for spots in shape.paths),
        "fill": shape.fill or "none",
        "stroke": shape.stroke,
        "stroke-width": shape.width != 1 and _short(shape.width),
        "stroke-dasharray": " ".join(map(_short, shape.dashes)),
        "opacity": shape.opacity != 1 and shape.opacity,
    }
    return f"<path{_attributes(attributes)}/>"


def _text(text: Text) -> str:
    x, y = _short(text.x), _short(text.y)
    attributes = {
        "x": x,
        "y": y,
        "font-size": text.size != 12 and _short(text.size),
        "font-weight": text.bold and "bold",
        "text-anchor": text.anchor != "middle" and text.anchor,
        "fill": text.colour != INK and text.colour,
        "transform": text.upwards and f"rotate(-90 {x} {y})",
    }
    return f"<text{_attributes(attributes)}>{escape(writable(text.text), quote=False)}</text>"


def svg(picture: Picture, *, captioned: bool = True) -> str:
    """One element, which is also a whole file. A page may drop the title and caption, and set its own."""
    drawing = lay_out(picture, captioned=captioned)
    size = f'width="{drawing.width}" height="{drawing.height}" viewBox="0 0 {drawing.width} {drawing.height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {_SHARED}>',
        f"<title>{escape(writable(picture.title), quote=False)}</title>",
        f"<desc>{escape(writable(picture.about), quote=False)}</desc>",
        *(_text(mark) if isinstance(mark, Text) else _shape(mark) for mark in drawing.marks),
        "</svg>\n",
    ]
    return "\n".join(lines)
