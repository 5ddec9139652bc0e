"""Sign conditions on terms, and their conjunctions and disjunctions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from theorycheck.solvers.logic import FALSE, TRUE, Both, Clause, both, conjuncts, either, leaves
from theorycheck.terms.normal.algebra import closed_sign, evidently_positive, is_zero
from theorycheck.terms.normal.signs import ANY_SIGN, NONNEGATIVE, NONZERO, POSITIVE, Signs
from theorycheck.terms.normal.sums import Atom, Term, raised


@dataclass(frozen=True)
class Constraint:
    """The term is positive, not negative, zero, or not zero."""

    term: Term
    signs: Signs

    @property
    def opposite(self) -> "Condition":
        return having(self.term, ANY_SIGN - self.signs)


Condition: TypeAlias = Clause[Constraint]


def having(term: Term, signs: Iterable[int]) -> Condition:
    """The condition that `term` has one of `signs`, settled at once where its form decides."""
    return _having(term, frozenset(signs))


@lru_cache(maxsize=8192)
def _having(term: Term, allowed: Signs) -> Condition:
    if allowed == ANY_SIGN or not allowed:
        return TRUE if allowed else FALSE
    if not term.variables:
        known = closed_sign(term)
    else:
        known = 0 if is_zero(term) else 1 if evidently_positive(term) else None
    if known is not None:
        return TRUE if known in allowed else FALSE
    if -1 in allowed and 1 not in allowed:
        return Constraint(-term, frozenset(-sign for sign in allowed))
    return Constraint(term, allowed)


def mapped(formula: Condition, change: Callable[[Constraint], Condition]) -> Condition:
    if isinstance(formula, Constraint):
        return change(formula)
    return (both if isinstance(formula, Both) else either)(*(mapped(p, change) for p in formula.parts))


def constraints_of(formula: Condition) -> list[Constraint]:
    """Those that it asserts outright, and not as one of several cases."""
    return [part for part in conjuncts(formula) if isinstance(part, Constraint)]


def variables_in(formula: Condition) -> list[Atom]:
    return sorted({variable for c in leaves(formula) for variable in c.term.variables})


@lru_cache(maxsize=8192)
def domain(term: Term, smooth_in: Atom | None = None) -> tuple[Constraint, ...]:
    """Where the term is defined, innermost first; or where it is also differentiable in one variable."""
    found = []
    for atom, exponent in term.powers:
        if smooth_in is not None and smooth_in not in atom.variables:
            continue
        strict = exponent < 0 or smooth_in is not None
        if atom.kind == "log" or (atom.kind == "abs" and strict):
            found.append(Constraint(atom.argument, NONZERO))
        if atom.positive or atom.kind == "abs":
            continue
        base = atom.argument if atom.kind == "group" else raised(atom)
        if not isinstance(exponent, int):
            found.append(Constraint(base, POSITIVE if strict else NONNEGATIVE))
        elif exponent < 0:
            found.append(Constraint(base, NONZERO))
    return tuple(c for c in dict.fromkeys(found) if not evidently_positive(c.term))
