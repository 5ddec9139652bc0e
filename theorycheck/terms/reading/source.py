"""One statement as typed, errors that point into it, and the places where it can be read in several ways."""

import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from theorycheck.errors import InputError
from theorycheck.terms.reading import limits

_CONTEXT = 50


@dataclass(frozen=True)
class Doubt:
    """A place with several likely readings, and the one that was taken."""

    taken: int
    ways: int
    source: "SourceText"
    at: int
    advice: str
    """What is in doubt, and how to write each reading."""

    def error(self, *more: str) -> InputError:
        return InputError("\n".join([str(self.source.error(self.at, self.advice)), *more]))


class ReadingPass:
    """One pass over a whole problem. It follows `plan` at the first doubts, and takes the first way after."""

    def __init__(self, texts: Sequence[str], plan: Sequence[int] = ()) -> None:
        self.text = " ; ".join(texts)
        self.plan = plan
        self.doubts: dict[Hashable, Doubt] = {}

    def next_plan(self) -> list[int] | None:
        """The plan that comes after this one, as on an odometer."""
        doubts = list(self.doubts.values())
        while doubts and doubts[-1].taken == doubts[-1].ways - 1:
            doubts.pop()
        return [*(doubt.taken for doubt in doubts[:-1]), doubts[-1].taken + 1] if doubts else None


@dataclass(frozen=True)
class SourceText:
    text: str
    label: str
    """What a message calls it: `goal`, `H1`."""
    reading: ReadingPass = field(compare=False)

    @property
    def is_latex(self) -> bool:
        return "\\" in self.text or "$" in self.text

    def before(self, at: int) -> str:
        """Enough of the text before `at` to see how it is spaced."""
        return self.text[max(0, at - 80) : at]

    def choose(self, key: Hashable, at: int, advice: str, ways: int = 2) -> int:
        """Which of `ways` likely readings this pass takes. Places with one key are read alike."""
        plan, doubts = self.reading.plan, self.reading.doubts
        if ways == 1:
            return 0
        if (key, ways) not in doubts:
            taken = plan[len(doubts)] if len(doubts) < len(plan) else 0
            doubts[key, ways] = Doubt(taken, ways, self, at, advice)
        return doubts[key, ways].taken

    def error(self, at: int, message: str) -> InputError:
        """The message, then the text with a caret under the character at index `at`."""
        start, stop = max(0, at - _CONTEXT), at + _CONTEXT
        before = "..." * (start > 0) + _printable(self.text[start:at])
        after = _printable(self.text[at:stop]) + "..." * (stop < len(self.text))
        return InputError(f"{self.label}: {message}\n    {before}{after}\n    {' ' * _width(before)}^")

    def check_depth(self, depth: int, at: int) -> None:
        if depth > limits.NESTING:
            raise self.error(at, f"nested more than {limits.NESTING} deep")


def _printable(text: str) -> str:
    return "".join(" " if c.isspace() else c if c.isprintable() else "?" for c in text)


def _width(text: str) -> int:
    """Columns in a terminal."""
    visible = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)
