"""Paragraphs, tables and commands that fit a terminal. Colour only stresses what the words say."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from itertools import zip_longest
from typing import Self, TextIO

from rich.cells import cell_len, chop_cells
from tabulate import tabulate

from theorycheck.report.wrapping import inert, lines_of
from theorycheck.shell import joined, quoted

_CODES = {"pass": "32", "fail": "31", "error": "31", "inconclusive": "33", "skipped": "2", "heading": "1"}
_SEQUENCE = re.compile(r"\x1b\[\d+m")

WIDTH = 80
_GAP = 2


class Tinted(str):
    """Text that is coloured once it has been laid out."""

    code: str

    def __new__(cls, text: str, kind: str) -> Self:
        """`kind` is a verdict, or "heading"."""
        tinted = super().__new__(cls, text)
        tinted.code = _CODES[kind]
        return tinted


def _painted(line: str, like: str) -> str:
    return f"\x1b[{like.code}m{line}\x1b[0m" if line and isinstance(like, Tinted) else line


def shown(text: str, colour: bool) -> str:
    return text if colour else _SEQUENCE.sub("", text)


def wants_colour(stream: TextIO) -> bool:
    """The old console of Windows would print the sequences as they are."""
    understood = os.name != "nt" or "WT_SESSION" in os.environ
    refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return stream.isatty() and understood and not refused


def wrap(text: str, indent: int = 0, width: int = WIDTH, *, hang: int = 0) -> str:
    """Lines after the first are indented by `hang` more."""
    indent = max(0, min(indent, width // 2))
    lines = enumerate(lines_of(text, width - indent - hang))
    return "\n".join((" " * (indent + hang * bool(k)) + _painted(line, text)).rstrip() for k, line in lines)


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
    if sys.platform == "win32":  # Its two shells continue a line in different ways.
        return margin + joined(words)
    groups: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        written = quoted(word)
        if cell_len(written) > room:
            # No space may come between the parts of a word, and quoting can make a part five times as long.
            size = room if written == word else room // 6
            groups.append("\\\n".join(map(shlex.quote, chop_cells(word, size))))
        elif before.startswith("--") and cell_len(f"{groups[-1]} {written}") <= room:
            groups[-1] += f" {written}"
        else:
            groups.append(written)
    lines = groups[:1]
    for group in groups[1:]:
        if cell_len(f"{lines[-1]} {group}") <= room:
            lines[-1] += f" {group}"
        else:
            lines.append(group)
    return margin + f" \\\n{margin}  ".join(lines)
