"""Checks that describe their statement once, for plain text and for typesetting."""

from abc import abstractmethod
from dataclasses import dataclass

from theorycheck.checks.check import Check
from theorycheck.terms.phrase import NewLine, Phrase, joined, plain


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
