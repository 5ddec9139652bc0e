"""GitHub Flavored Markdown in which any text stays text."""

import html
import re
from collections.abc import Iterable, Mapping

from tabulate import DataRow, Line, TableFormat, tabulate

from theorycheck.account.account import Adverse
from theorycheck.account.words import Math
from theorycheck.report.parts import Displayed, Link, Part, Sheet, atoms
from theorycheck.report.wrapping import inert

_MARKUP = re.compile(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(\d*)([-+=.)])(?=[\s=-]|$)")
_ROW = DataRow("| ", " | ", " |")
_UNPADDED = TableFormat(None, Line("| --- ", "", "| --- ", "|"), None, None, _ROW, _ROW, 0, None)
"""Padding would double the size of the file."""


def escape(text: str, *, starts_line: bool = True) -> str:
    """`text` on one line, with nothing in it that Markdown or HTML would act on."""
    escaped = _MARKUP.sub(r"\\\g<0>", inert(text).strip()).replace("&", "&amp;")
    escaped = re.sub(r"<(?![\s=])", "&lt;", re.sub(r"^>", "&gt;", escaped))
    return "<br>".join((_BLOCK_START.sub(r"\1\\\2", escaped) if starts_line else escaped).splitlines())


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def code_block(text: str, language: str = "text") -> str:
    return f"{_fence(text, 3)}{language}\n{inert(text)}\n{_fence(text, 3)}"


def code(text: str) -> str:
    line, pad = " ".join(inert(text).split()), " " * ("`" in text)
    return f"{_fence(text, 1)}{pad}{line}{pad}{_fence(text, 1)}" if line else ""


def inline(part: Part, addresses: Mapping[str, str], *, in_cell: bool = False) -> str:
    """`addresses` has what may be linked to."""
    text = ""
    for atom in atoms(part):
        words = str(atom)
        if isinstance(atom, Math | Displayed):
            # Two spans that touch would be read as one. A bar ends a cell even within a span.
            text += " " * text.endswith("`") + code(words).replace("|", r"\|" if in_cell else "|")
        elif isinstance(atom, Link) and atom.to in addresses:
            text += f"[{escape(words)}]({addresses[atom.to]})"
        elif isinstance(atom, Adverse) and words.strip():
            text += f"**{escape(words)}**"
        else:
            before, after = (" " * end.isspace() for end in (words[:1], words.lstrip()[-1:]))
            text += before + escape(words, starts_line=not text.strip()) + after
    return text.strip()


def table(sheet: Sheet, addresses: Mapping[str, str]) -> str:
    """Nothing, if it has no rows. Markdown has no table without headers, so those may be blank."""
    if not sheet.rows:
        return ""
    rows = [[inline(cell, addresses, in_cell=True) for cell in row] for row in sheet.rows]
    headers = list(map(escape, sheet.headers)) or [""] * len(rows[0])
    return tabulate(rows, headers, _UNPADDED, disable_numparse=True, stralign=None)


def folded(summary: str, blocks: Iterable[str]) -> str:
    """`summary` is plain text. Markdown is not read in it, and is read again after a blank line."""
    heading = html.escape(" ".join(inert(summary).split()), quote=False).replace("$", "&#36;")
    return "\n\n".join([f"<details><summary>{heading}</summary>", *filter(None, blocks), "</details>"])


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9._-]", lambda match: f"_{ord(match[0]):x}", name.replace("/", "--"))


def anchor(name: str) -> str:
    """It belongs outside any fold: a link does not open one."""
    return f'<a id="{_slug(name)}"></a>'


def address(name: str) -> str:
    """Of an anchor."""
    return f"#{_slug(name)}"
