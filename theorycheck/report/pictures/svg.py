"""matplotlib's SVG, made fit to stand with others in a page whose policy allows no inline style."""

import re
from hashlib import sha256
from xml.etree import ElementTree

from theorycheck.report.wrapping import inert

_LINK = "{http://www.w3.org/1999/xlink}href"
_SHARED = {
    "xmlns": "http://www.w3.org/2000/svg",
    "role": "img",
    "font-family": "Helvetica,Arial,sans-serif",
    "stroke-linejoin": "round",
}
_NEEDLESS_DIGITS = re.compile(r"(?<=\.\d\d)\d+")


def _rewrite(element: ElementTree.Element, prefix: str) -> list[ElementTree.Element]:
    """What stands in its place. Its style becomes attributes, and its ids begin with `prefix`."""
    element.tag = element.tag.partition("}")[2]
    # Nothing is drawn beyond its axes, so nothing needs a clip.
    if element.tag in ("style", "metadata", "clipPath"):
        return []
    given = dict(element.attrib)
    given |= re.findall(r"([\w-]+): ([^;]*)", given.pop("style", ""))
    if link := given.pop(_LINK, ""):
        given["href"] = link.replace("#", f"#{prefix}")
    if (name := given.pop("id", "")) and element.tag != "g":
        given["id"] = prefix + name
    for needless in (
        "font-family",
        "clip-path",
        *["transform"] * ("rotate(-0 " in given.get("transform", "")),
    ):
        given.pop(needless, "")
    element.attrib = {name: " ".join(_NEEDLESS_DIGITS.sub("", each).split()) for name, each in given.items()}
    element[:] = [each for child in element for each in _rewrite(child, prefix)]
    element.text, element.tail = element.text if element.tag == "text" else "", "\n"
    return list(element) if element.tag == "g" and not given else [element]


def embeddable(svg: bytes, title: str, description: str) -> bytes:
    """One element, which is also a whole file. A point is shown as a pixel."""
    root = ElementTree.fromstring(svg)
    _rewrite(root, f"p{sha256(svg + inert(title).encode()).hexdigest()[:8]}")
    root.attrib = _SHARED | {name: each.removesuffix("pt") for name, each in root.attrib.items()}
    for tag, words in (("desc", description), ("title", title)):
        root.insert(0, ElementTree.Element(tag))
        root[0].text = inert(words)
    return ElementTree.tostring(root, encoding="unicode").encode()
