"""One statement as typed, and errors that point into it."""

import unicodedata
from dataclasses import dataclass

from theorycheck.errors import InputError

_CONTEXT = 50


@dataclass(frozen=True)
class Source:
    text: str
    label: str
    """What a message calls it: `goal`, `H1`."""

    @property
    def is_latex(self) -> bool:
        return "\\" in self.text or "$" in self.text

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
