"""Anyone's text, made safe to show and broken into lines."""

import re
from collections.abc import Callable, Iterator

from rich.cells import cell_len

Ruler = Callable[[str], float]

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def inert(text: str) -> str:
    """With what a terminal would obey spelt out, and what HTML, XML or a file cannot hold."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def _units(line: str, room: float, width: Ruler) -> Iterator[tuple[str, str]]:
    """Each with the space before it. A word that is too long parts after a sign, or else anywhere."""
    for space, word in re.findall(r"( *)([^ ]+)", line):
        for part in re.split(r"(?<=[*/,])", word) if width(word) > room else [word]:
            for unit in part if width(part) > room else [part]:
                yield space, unit
                space = ""


def lines_of(text: str, room: float, width: Ruler = cell_len) -> list[str]:
    """By default in the columns of a terminal, where a letter may take two or none."""
    lines = []
    for paragraph in inert(text).expandtabs(4).splitlines():
        lines.append("")
        left = room
        for space, unit in _units(paragraph, room, width):
            if (needed := width(space + unit)) <= left:
                lines[-1] += space + unit
                left -= needed
            else:
                lines[-1:] = [*filter(None, lines[-1:]), unit]
                left = room - width(unit)
    return lines
