"""What every format can set: the words and tables of an account, with links, verdicts and whole formulas."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple
from urllib.parse import quote

from theorycheck.account.account import Adverse, Table
from theorycheck.account.words import Math, Sentence, Words, name, say
from theorycheck.report.model import Piece
from theorycheck.report.stretches import BREAK

Tone = Literal["good", "mended", "open", "shaky", "bad", "idle"]

_COMMA = r",\ "


@dataclass(frozen=True)
class Link:
    """To a claim, a check or whatever else the format has. Where it has none, this is only its text."""

    to: str
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Badge:
    """A verdict or the like. Its tone only repeats its words."""

    words: str
    tone: Tone

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class Displayed:
    """A formula on lines of its own. Without `typeset`, every format shows `plain`."""

    plain: str
    typeset: Sequence[Sequence[Piece]]

    def __str__(self) -> str:
        return self.plain


@dataclass(frozen=True)
class Formula:
    """One that was found in prose. Its LaTeX is our own, and so is safe."""

    source: str
    text: str
    """In Unicode."""
    latex: str

    def __str__(self) -> str:
        return self.text

    @property
    def unbroken(self) -> int:
        """About the letters in its longest piece that no line may end within."""
        pieces = (re.sub(r"\\(?!log|exp|max|min)[a-zA-Z]+ ?", "x", x) for x in self.latex.split(BREAK))
        return max(len(re.sub(r"[{}_^\\]", "", each)) for each in pieces)

    @property
    def is_number(self) -> bool:
        """Unicode does as well for that, wherever a format has it."""
        return not self.source.strip("0123456789.e+-")


@dataclass(frozen=True)
class Elsewhere:
    """A link out of the report, to an address that anyone may have written."""

    address: str
    text: str

    def __str__(self) -> str:
        return f"{self.text}: {self.address}"

    @property
    def href(self) -> str:
        """Nothing, unless it is an https URL or a relative path."""
        allowed = re.fullmatch(r"https://[^\s\\]+|[\w.][\w./# -]*", self.address)
        return quote(self.address, safe="/:#?=%&", errors="replace") if allowed else ""


Atom = str | Math | Adverse | Link | Elsewhere | Badge | Displayed | Formula
Part = Atom | Sentence | list["Part"]


class Sheet(NamedTuple):
    """A table that is ready to be set. It may have no `headers`."""

    headers: Sequence[str]
    rows: Sequence[Sequence[Part]]


def link_to(target: str) -> Link:
    """A claim goes by the paper's name for it, and a check by its id."""
    return Link(target, name(target))


def atoms(part: Part) -> Iterator[Atom]:
    """Neighbouring strings are joined, so that they are escaped together."""
    if not isinstance(part, Sentence | list):
        yield part
        return
    inner = (atom for each in (part.parts if isinstance(part, Sentence) else part) for atom in atoms(each))
    for is_text, run in groupby(inner, lambda atom: isinstance(atom, str)):
        together = list(run)
        yield from ["".join(map(str, together))] if is_text else together


def plain(part: Part) -> str:
    return "".join(map(str, atoms(part)))


def in_a_row(sentences: Iterable[Words]) -> Sentence:
    """One after another, without those that are empty."""
    parts = [
        x
        for each in sentences
        if str(each)
        for x in (" ", *([each] if isinstance(each, str) else each.parts))
    ]
    return say(*parts[1:])


def separated(parts: Iterable[Part], between: str = ", ") -> list[Part]:
    return [each for part in parts for each in (between, part)][1:]


def trimmed(table: Table | Sheet) -> Sheet:
    """Without the columns that have nothing in them."""
    kept = [k for k, column in enumerate(zip(*table.rows, strict=False)) if any(map(plain, column))]
    rows = [[row[k] for k in kept] for row in table.rows if row and kept]
    return Sheet([table.headers[k] for k in kept if table.headers], rows)


def typeset_of(formula: Part) -> Sequence[Sequence[Piece]]:
    """The lines of a formula. A list of values may break after any comma that is not within brackets."""
    if not isinstance(formula, Math):
        return formula.typeset if isinstance(formula, Displayed) else []
    items = formula.latex.split(_COMMA)
    if any(x.count("{") != x.count("}") or x.count(r"\left") != x.count(r"\right") for x in items):
        items = [formula.latex]
    pieces = [x for item in items for x in (Piece(text=", ", math=False), Piece(text=item, math=True))]
    return [pieces[1:]] if formula.latex else []
