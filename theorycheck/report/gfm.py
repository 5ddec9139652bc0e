"""GitHub Flavored Markdown in which any text stays text."""

import html
import re
from collections.abc import Iterable, Mapping

from tabulate import DataRow, Line, TableFormat, tabulate

from theorycheck.account.account import Adverse
from theorycheck.account.words import Math
from theorycheck.report.latex_text import is_safe
from theorycheck.report.notation import Notation
from theorycheck.report.parts import Atom, Displayed, Elsewhere, Formula, Link, Part, Sheet, atoms, typeset_of
from theorycheck.report.stretches import BREAK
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


def _math(latex: str) -> str:
    """GitHub refuses operatorname, and may read an angle bracket as HTML."""
    for ours, its in {BREAK: "", r"\operatorname": r"\mathrm", "<": r"\lt ", ">": r"\gt "}.items():
        latex = latex.replace(ours, its)
    return f"$`{latex.strip()}`$"


class Writer:
    """Parts as Markdown. It typesets the first `allowance` formulas, and gives the rest as text."""

    def __init__(self, addresses: Mapping[str, str], notation: Notation, allowance: int = 0) -> None:
        """`addresses` has what may be linked to."""
        self.addresses, self.notation, self.allowance = addresses, notation, allowance

    def _typeset(self, atom: Atom) -> str:
        """Nothing, if it is no formula or cannot be typeset."""
        if self.allowance <= 0:
            return ""
        if isinstance(atom, Formula):
            self.allowance -= not atom.is_number
            return "" if atom.is_number else _math(atom.latex)
        lines = typeset_of(atom)
        maths = [piece.text for line in lines for piece in line if piece.math]
        if not all(map(is_safe, maths)):
            return ""
        self.allowance -= len(maths)
        spaced = (
            [f" {_math(x.text)} " if x.math else _spaced(x.text, False) for x in line] for line in lines
        )
        return "<br>".join(re.sub(r" (?=[,;:] )", "", " ".join("".join(x).split())) for x in spaced)

    def _atom(self, atom: Atom, before: str, in_cell: bool) -> str:
        words = str(atom)
        if typeset := self._typeset(atom):
            # GitHub sees mathematics only after a space or a bracket.
            return " " * (before[-1:] not in ("", " ", "(")) + typeset
        if isinstance(atom, Math | Displayed):
            # Two spans that touch would be read as one. A bar ends a cell even within a span.
            return " " * before.endswith("`") + code(words).replace("|", r"\|" if in_cell else "|")
        if isinstance(atom, Link) and atom.to in self.addresses:
            return f"[{escape(words)}]({self.addresses[atom.to]})"
        if isinstance(atom, Elsewhere) and atom.href:
            return f"[{escape(atom.text)}]({atom.href})"
        if isinstance(atom, Adverse) and words.strip():
            return f"**{escape(words)}**"
        return _spaced(words, not before.strip())

    def inline(self, *parts: Part, in_cell: bool = False, after: str = "") -> str:
        """`after` is Markdown that opens the line."""
        text = after
        for atom in atoms(self.notation.typeset(list(parts))):
            text += self._atom(atom, text, in_cell)
        return text.strip()

    def text(self, part: Part) -> str:
        """For a heading and the like, where GitHub typesets nothing."""
        return escape(self.notation.text(part))

    def table(self, sheet: Sheet) -> str:
        """Nothing, if it has no rows. Markdown has no table without headers, so those may be blank."""
        if not sheet.rows:
            return ""
        rows = [[self.inline(cell, in_cell=True) for cell in row] for row in sheet.rows]
        headers = list(map(self.text, sheet.headers)) or [""] * len(rows[0])
        return tabulate(rows, headers, _UNPADDED, disable_numparse=True, stralign=None)


def _spaced(words: str, starts_line: bool) -> str:
    """Escaped, with any space at its ends."""
    before, after = (" " * end.isspace() for end in (words[:1], words.lstrip()[-1:]))
    return before + escape(words, starts_line=starts_line) + after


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
