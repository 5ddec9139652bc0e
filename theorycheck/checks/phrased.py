"""Checks that describe their statement once, for plain text and for typesetting."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from theorycheck.checks.check import Check
from theorycheck.terms.printing.phrase import NewLine, Phrase, joined, plain


@dataclass(frozen=True, eq=False)
class Phrased(Check):
    @abstractmethod
    def phrase(self) -> Phrase:
        """The statement, made of the objects that `judge` evaluates."""

    def formula(self) -> str:
        return plain(self.phrase())


def phrase_of(check: Check) -> Phrase:
    """A check that writes its own `formula` is taken at its word, even if it inherits a phrase."""
    if isinstance(check, Phrased) and type(check).formula is Phrased.formula:
        return check.phrase()
    return joined(NewLine(), ([line] for line in check.formula().split("\n")))


def clauses_of(phrase: Phrase) -> Iterator[tuple[str, str]]:
    """Each relation, hypothesis and definition as plain text, after the word that governs it."""
    lines: list[tuple[bool, list[object]]] = [(False, [])]
    for part in phrase:
        if isinstance(part, NewLine):
            lines.append((part != NewLine(), []))
        else:
            lines[-1][1].append(part)
    for continued, parts in lines:
        if not continued:
            yield "", plain(parts)
            continue
        word, _, rest = str(parts[0]).partition(" ")
        items = groupby([rest, *parts[1:]], lambda part: isinstance(part, str) and part == "; ")
        yield from ((word, plain(list(item))) for between, item in items if not between)
