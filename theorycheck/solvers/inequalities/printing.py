"""Terms and formulas as text that the parser reads back, and closed terms as sympy numbers."""

from functools import lru_cache

import sympy
from flint import fmpq

from theorycheck.solvers.inequalities.algebra import evidently_nonnegative, evidently_positive
from theorycheck.solvers.inequalities.formulas import (
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    AllOf,
    Constraint,
    Formula,
)
from theorycheck.solvers.inequalities.numbers import magnitude
from theorycheck.solvers.inequalities.terms import Atom, Exponent, Monomial, Term, total

_OPERATORS = {POSITIVE: (">", "<"), NONNEGATIVE: (">=", "<="), NULL: ("=", "="), NONZERO: ("!=", "!=")}
_MAX_LENGTH = 400
_MAX_PLAIN_DIGITS = 24


@lru_cache(maxsize=4096)
def show(term: Term) -> str:
    parts = sorted(term.parts, key=lambda part: (part[1] < 0, not part[0]))
    text = "".join(f" {'-' if c < 0 else '+'} {_monomial(monomial, abs(c))}" for monomial, c in parts)
    return "0" if not parts else text[3:] if parts[0][1] > 0 else "-" + text[3:]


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
    return _shortened(show(term))


def stated(formula: Formula) -> str:
    if not isinstance(formula, Constraint):
        word = " and " if isinstance(formula, AllOf) else " or "
        texts = [stated(p) if isinstance(p, Constraint) else f"({stated(p)})" for p in formula.parts]
        return word.join(texts) or ("true" if isinstance(formula, AllOf) else "false")
    left = Term({monomial: c for monomial, c in formula.term.parts if c > 0})
    right = left - formula.term
    forward, backward = _OPERATORS[formula.signs]
    if right.variables and not left.variables:
        return f"{brief(right)} {backward} {brief(left)}"
    return f"{brief(left)} {forward} {brief(right)}"


@lru_cache(maxsize=1024)
def as_sympy(closed: Term) -> sympy.Expr:
    """Unevaluated, so that the checker sees the very number that is printed."""
    summands = [
        sympy.Mul(sympy.Rational(int(c.p), int(c.q)), *(_sympy_power(*p) for p in monomial), evaluate=False)
        for monomial, c in closed.parts
    ]
    return sympy.Add(*summands, evaluate=False)


def _sympy_power(atom: Atom, exponent: Exponent) -> sympy.Expr:
    inner = sympy.pi if atom.kind == "pi" else as_sympy(atom.argument)
    if atom.kind == "abs" or (atom.kind == "log" and not evidently_positive(atom.argument)):
        inner = sympy.Abs(inner, evaluate=False)
    if atom.kind in ("exp", "log", "erf"):
        inner = getattr(sympy, atom.kind)(inner, evaluate=False)
    return sympy.Pow(inner, sympy.Rational(exponent.numerator, exponent.denominator), evaluate=False)


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH] + " ..."


def _monomial(monomial: Monomial, c: fmpq) -> str:
    others = [(atom, e) for atom, e in monomial if atom.kind != "exp"]
    above = [_power(atom, e) for atom, e in others if e > 0]
    below = [_power(atom, -e) for atom, e in others if e < 0]
    if len(others) < len(monomial):
        above.append(f"exp({show(total(a.argument.scaled(e) for a, e in monomial if a.kind == 'exp'))})")
    if c.p != 1 or not above:
        above.insert(0, str(c.p))
    if c.q != 1:
        below.insert(0, str(c.q))
    top, bottom = "*".join(above), "*".join(below)
    return top if not below else f"{top}/{bottom}" if len(below) == 1 else f"{top}/({bottom})"


def _power(atom: Atom, exponent: Exponent) -> str:
    inner = atom.name if atom.kind == "variable" else "pi" if atom.kind == "pi" else show(atom.argument)
    if atom.kind == "log" and not (evidently_nonnegative(atom.argument) or evidently_positive(atom.argument)):
        inner = f"abs({inner})"
    if atom.kind in ("log", "erf", "abs"):
        inner = f"{atom.kind}({inner})"
    if 2 * exponent == 1:
        return f"sqrt({inner})"
    if atom.kind == "group" and atom.argument.rational is None:
        inner = f"({inner})"
    if exponent == 1:
        return inner
    return f"{inner}^{exponent}" if isinstance(exponent, int) else f"{inner}^({exponent})"
