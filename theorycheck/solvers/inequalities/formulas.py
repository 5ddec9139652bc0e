"""Sign conditions on terms, and their conjunctions and disjunctions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from theorycheck.solvers.inequalities.algebra import closed_sign, evidently_positive, is_zero
from theorycheck.solvers.inequalities.terms import Atom, Term, raised

Signs = frozenset[int]
POSITIVE = frozenset({1})
NONNEGATIVE = frozenset({0, 1})
NULL = frozenset({0})
NONZERO = frozenset({-1, 1})
ANY_SIGN = frozenset({-1, 0, 1})


@dataclass(frozen=True)
class Constraint:
    """The term is positive, not negative, zero, or not zero."""

    term: Term
    signs: Signs


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Formula", ...]


Formula = Constraint | AllOf | AnyOf
TRUE = AllOf(())
FALSE = AnyOf(())


def having(term: Term, signs: Iterable[int]) -> Formula:
    """The condition that `term` has one of `signs`, settled at once where its form decides."""
    return _having(term, frozenset(signs))


@lru_cache(maxsize=8192)
def _having(term: Term, allowed: Signs) -> Formula:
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


def all_of(parts: Iterable[Formula]) -> Formula:
    flat = tuple(dict.fromkeys(inner for part in parts for inner in conjuncts(part)))
    return FALSE if FALSE in flat else flat[0] if len(flat) == 1 else AllOf(flat)


def any_of(parts: Iterable[Formula]) -> Formula:
    flat = tuple(dict.fromkeys(i for p in parts for i in (p.parts if isinstance(p, AnyOf) else (p,))))
    return TRUE if TRUE in flat else flat[0] if len(flat) == 1 else AnyOf(flat)


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, AllOf) else (formula,)


def negation(formula: Formula) -> Formula:
    """The opposite, wherever the terms are defined."""
    if isinstance(formula, Constraint):
        return having(formula.term, ANY_SIGN - formula.signs)
    return (any_of if isinstance(formula, AllOf) else all_of)(negation(part) for part in formula.parts)


def mapped(formula: Formula, change: Callable[[Constraint], Formula]) -> Formula:
    if isinstance(formula, Constraint):
        return change(formula)
    return (all_of if isinstance(formula, AllOf) else any_of)(mapped(p, change) for p in formula.parts)


def constraints_in(formula: Formula) -> Iterator[Constraint]:
    if isinstance(formula, Constraint):
        yield formula
    else:
        for part in formula.parts:
            yield from constraints_in(part)


def variables_in(formula: Formula) -> list[Atom]:
    return sorted({variable for c in constraints_in(formula) for variable in c.term.variables})


def truth(formula: Formula, holds: Callable[[Constraint], bool | None]) -> bool | None:
    """Three-valued: None where a constraint that matters is not settled."""
    if isinstance(formula, Constraint):
        return holds(formula)
    deciding = isinstance(formula, AnyOf)
    result: bool | None = not deciding
    for part in formula.parts:
        value = truth(part, holds)
        if value is deciding:
            return deciding
        if value is None:
            result = None
    return result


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
        if atom.kind in ("exp", "pi", "abs"):
            continue
        base = atom.argument if atom.kind == "group" else raised(atom)
        if not isinstance(exponent, int):
            found.append(Constraint(base, POSITIVE if strict else NONNEGATIVE))
        elif exponent < 0:
            found.append(Constraint(base, NONZERO))
    return tuple(c for c in dict.fromkeys(found) if not evidently_positive(c.term))
