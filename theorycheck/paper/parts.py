"""What every format is read into: the parts of a paper in their order, with the prose between them."""

import re
from dataclasses import dataclass, field

from theorycheck.paper.model import Display

PLACEHOLDER = re.compile("\0[0-9]+\0")


def placeholder(number: int) -> str:
    """How a display stands in prose. No LaTeX source has this character."""
    return f"\0{number}\0"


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
    displays: dict[str, Display] = field(default_factory=dict)
    """By their placeholders."""
