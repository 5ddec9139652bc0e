"""One statement as typed, errors that point into it, and the places where it can be read in several ways."""

import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from theorycheck.errors import InputError

_CONTEXT = 50


@dataclass(frozen=True)
class Choice:
    """One way to read a doubtful place."""

    taken: int
    ways: int
    source: "Source"
    at: int
    advice: str
    """What is in doubt, and how to write each reading."""

    def error(self, *more: str) -> InputError:
        return InputError("\n".join([str(self.source.error(self.at, self.advice)), *more]))


class Reading:
    """One pass over a whole problem. It follows `plan` at the first doubts, and takes the first way after."""

    def __init__(self, texts: Sequence[str], plan: Sequence[int] = ()) -> None:
        self.text = " ; ".join(texts)
        self.plan = plan
        self.choices: dict[Hashable, Choice] = {}

    def next_plan(self) -> list[int] | None:
        """The plan that comes after this one, as on an odometer."""
        choices = list(self.choices.values())
        while choices and choices[-1].taken == choices[-1].ways - 1:
            choices.pop()
        return [*(choice.taken for choice in choices[:-1]), choices[-1].taken + 1] if choices else None


@dataclass(frozen=True)
class Source:
    text: str
    label: str
    """What a message calls it: `goal`, `H1`."""
    reading: Reading = field(compare=False)

    @property
    def is_latex(self) -> bool:
        return "\\" in self.text or "$" in self.text

    def choose(self, key: Hashable, at: int, advice: str, ways: int = 2) -> int:
        """Which of `ways` likely readings this pass takes. Places with one key are read alike."""
        plan, choices = self.reading.plan, self.reading.choices
        if ways == 1:
            return 0
        if (key, ways) not in choices:
            taken = plan[len(choices)] if len(choices) < len(plan) else 0
            choices[key, ways] = Choice(taken, ways, self, at, advice)
        return choices[key, ways].taken

    def error(self, at: int, message: str) -> InputError:
        """The message, then the text with a caret under the character at index `at`."""
        start, stop = max(0, at - _CONTEXT), at + _CONTEXT
        before = "..." * (start > 0) + _printable(self.text[start:at])
        after = _printable(self.text[at:stop]) + "..." * (stop < len(self.text))
        return InputError(f"{self.label}: {message}\n    {before}{after}\n    {' ' * _width(before)}^")


def _printable(text: str) -> str:
    return "".join(" " if c.isspace() else c if c.isprintable() else "?" for c in text)


def _width(text: str) -> int:
    """Columns in a terminal."""
    visible = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)
