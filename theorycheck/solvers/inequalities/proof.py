"""A proof as a tree of sentences, and the numbers, terms and conditions in them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from flint import fmpq

from theorycheck.solvers.inequalities.formulas import Condition, Constraint
from theorycheck.solvers.inequalities.numbers import magnitude
from theorycheck.solvers.logic import Both
from theorycheck.terms.normal.printing import show
from theorycheck.terms.normal.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE
from theorycheck.terms.normal.sums import Term

_OPERATORS = {POSITIVE: (">", "<"), NONNEGATIVE: (">=", "<="), NULL: ("=", "="), NONZERO: ("!=", "!=")}
_MAX_LENGTH = 400
_MAX_PLAIN_DIGITS = 24
_MAX_LINES = 80


@dataclass(frozen=True, eq=False)
class ProofTree:
    text: str
    parts: tuple["ProofTree", ...] = ()
    method: str = ""
    """What the summary calls this move; empty for one that is routine."""
    later: Callable[[], tuple["ProofTree", ...]] | None = None
    """More parts, which cost work and are made only if this proof is printed."""

    def methods(self) -> list[str]:
        found = [self.method, *(name for part in self.parts for name in part.methods())]
        return [name for name in dict.fromkeys(found) if name]

    def lines(self) -> list[str]:
        found = list(self._indented(0, set()))
        if len(found) > _MAX_LINES:
            return [*found[:_MAX_LINES], f"... and {len(found) - _MAX_LINES} more lines."]
        return found

    def _indented(self, depth: int, seen: set["ProofTree"]) -> Iterator[str]:
        if self.text and self in seen and (self.parts or self.later):
            yield "  " * depth + self.text + " (As above.)"
            return
        if self.text:
            seen.add(self)
            yield "  " * depth + self.text
        for part in self.parts + (self.later() if self.later else ()):
            yield from part._indented(depth + bool(self.text), seen)


def show_number(closed: Term) -> str:
    """Exact, with a long run of zeros as a power of ten."""
    text, number = show(closed), closed.rational
    if number is None or len(text) <= _MAX_PLAIN_DIGITS:
        return text
    lowest = magnitude(number) - _MAX_PLAIN_DIGITS // 2
    whole = number / fmpq(10) ** lowest
    digits = str(whole).rstrip("0")
    return f"{digits}e{lowest + len(str(whole)) - len(digits)}" if whole.q == 1 else text


def brief(term: Term) -> str:
    text = show(term)
    return text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH] + " ..."


def stated(formula: Condition) -> str:
    if not isinstance(formula, Constraint):
        word = " and " if isinstance(formula, Both) else " or "
        texts = [stated(p) if isinstance(p, Constraint) else f"({stated(p)})" for p in formula.parts]
        return word.join(texts) or ("true" if isinstance(formula, Both) else "false")
    left = Term({monomial: c for monomial, c in formula.term.parts if c > 0})
    right = left - formula.term
    forward, backward = _OPERATORS[formula.signs]
    if right.variables and not left.variables:
        return f"{brief(right)} {backward} {brief(left)}"
    return f"{brief(left)} {forward} {brief(right)}"
