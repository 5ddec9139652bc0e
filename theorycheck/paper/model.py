"""A paper as it is known once read, and the outline that every format is first read into."""

import re
from dataclasses import dataclass, field

PLACEHOLDER = re.compile("\0[0-9]+\0")
"""How a display stands in prose, by its number. No LaTeX source has this character."""


@dataclass(frozen=True)
class Display:
    """A displayed formula, with the author's macros expanded. `file` is relative to the paper's folder."""

    latex: str
    file: str
    line: int

    @property
    def text(self) -> str:
        """For `terms.reading`, which without the dollars would take `ab = ba` for plain text."""
        return f"${self.latex}$"


@dataclass(frozen=True)
class Statement:
    """`id` is unique, as `lem-d.6`; `name` is as printed, as "Lemma D.6"; `title` is what its brackets hold.

    `uses` are the statements that its proof cites, and have no cycle. `cites` are those that would make one.
    Only LaTeX gives displays.
    """

    id: str
    name: str
    title: str = ""
    uses: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()
    displays: tuple[Display, ...] = ()
    proof_displays: tuple[Display, ...] = ()


@dataclass(frozen=True)
class Paper:
    """`title` is empty if it is unknown. The statements are in the paper's order."""

    title: str
    statements: tuple[Statement, ...]


@dataclass(frozen=True)
class SectionStart:
    heading: str
    level: int


@dataclass(eq=False)
class Stated:
    """A statement where it is printed. `number` may be empty, or the label of one that it repeats."""

    word: str
    number: str
    title: str = ""
    text: str = ""
    labels: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class StartOfProof:
    """Proofs nest."""

    heading: str


@dataclass(frozen=True)
class EndOfProof:
    pass


Part = SectionStart | Stated | StartOfProof | EndOfProof | str


@dataclass(frozen=True)
class Outline:
    title: str
    parts: list[Part]
    """In their order, with the prose between them."""
    displays: dict[str, Display] = field(default_factory=dict)
    """By their placeholders."""
