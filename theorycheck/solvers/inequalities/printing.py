"""Numbers, terms and conditions in the words of a certificate."""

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
