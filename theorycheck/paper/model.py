"""What is known of a paper once it is read."""

from dataclasses import dataclass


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
