"""Paragraphs, tables and commands that fit a terminal."""

import shlex
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells
from tabulate import tabulate

from theorycheck.report.colour import Tinted, painted
from theorycheck.report.wrapping import inert, lines_of

WIDTH = 80
_GAP = 2


def wrap(text: str, indent: int = 0, width: int = WIDTH, *, hang: int = 0) -> str:
    """Lines after the first are indented by `hang` more."""
    indent = max(0, min(indent, width // 2))
    lines = enumerate(lines_of(text, width - indent - hang))
    return "\n".join((" " * (indent + hang * bool(k)) + painted(line, text)).rstrip() for k, line in lines)


def section(title: str, *blocks: str) -> str:
    return "\n".join([wrap(Tinted(title, "heading")), *filter(None, blocks)])


def _fitted(wanted: list[int], room: int) -> list[int]:
    """The widest columns give way."""
    while sum(wanted) > room and max(wanted) > 2:
        wanted[wanted.index(max(wanted))] -= 1
    return wanted


def table(
    headers: Sequence[str],
    rows: Sequence[Sequence[str]],
    widths: Sequence[int] = (),
    *,
    indent: int = 0,
    fit: bool = False,
) -> str:
    """`widths` are the most that the first columns may take. With `fit`, or with a width for every column,
    the whole keeps to `WIDTH`. With no `headers` there is no rule either.
    """
    every = [headers, *rows] if headers else list(rows)
    needs = [
        max((cell_len(line) for cell in column for line in lines_of(cell, limit or WIDTH)), default=1)
        for column, limit in zip_longest(zip(*every, strict=True), widths)
    ]
    if fit or len(widths) == len(needs):
        needs = _fitted(needs, WIDTH - indent - _GAP * (len(needs) - 1))
    # The headers go as a row, since tabulate would widen each column for them. It drops a row that is empty.
    every[1:1] = [["-" * need for need in needs]] * bool(headers)
    cells = [
        [wrap(x, width=max(need, 1)) or " " for x, need in zip(row, needs, strict=True)] for row in every
    ]
    laid = tabulate(cells, tablefmt="plain", disable_numparse=True, preserve_whitespace=True)
    return "\n".join((" " * indent + line).rstrip() for line in laid.splitlines())


def command(line: str, indent: int) -> str:
    """Folded so that a shell reads it as one line. An option stays with its value."""
    try:
        words = shlex.split(inert(line).replace("\n", r"\n"))
    except ValueError:
        return wrap(line, indent)
    margin, room = " " * indent, WIDTH - indent - 4
    groups: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        quoted = shlex.quote(word)
        if cell_len(quoted) > room:
            # No space may come between the parts of a word, and quoting can make a part five times as long.
            size = room if quoted == word else room // 6
            groups.append("\\\n".join(map(shlex.quote, chop_cells(word, size))))
        elif before.startswith("--") and cell_len(f"{groups[-1]} {quoted}") <= room:
            groups[-1] += f" {quoted}"
        else:
            groups.append(quoted)
    lines = groups[:1]
    for group in groups[1:]:
        if cell_len(f"{lines[-1]} {group}") <= room:
            lines[-1] += f" {group}"
        else:
            lines.append(group)
    return margin + f" \\\n{margin}  ".join(lines)
