"""Formulas of linear arithmetic, and proofs by cases that a set of them is contradictory."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property


@dataclass(frozen=True)
class Inequality:
    """sum(weight * unknown) + constant <= 0, or < 0."""

    weights: tuple[tuple[Hashable, Fraction], ...]
    constant: Fraction
    strict: bool

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.weights, self.constant, self.strict))


@dataclass(frozen=True, eq=False)
class Both:
    parts: tuple["Formula", ...]


@dataclass(frozen=True, eq=False)
class Either:
    parts: tuple["Formula", ...]


Formula = Inequality | Both | Either
TRUE = Both(())
FALSE = Either(())


@dataclass(frozen=True)
class Clash:
    """Inequalities in force whose weighted sum is absurd."""

    weights: tuple[tuple[Inequality, Fraction], ...]


@dataclass(frozen=True)
class Split:
    """A disjunction in force, and a proof for each of its parts."""

    on: Either
    cases: tuple["Proof", ...]


Proof = Clash | Split


def both(*parts: Formula) -> Formula:
    flat = [inner for part in parts for inner in (part.parts if isinstance(part, Both) else (part,))]
    flat = list(dict.fromkeys(flat))
    return FALSE if FALSE in flat else TRUE if not flat else flat[0] if len(flat) == 1 else Both(tuple(flat))


def either(*parts: Formula) -> Formula:
    flat = [inner for part in parts for inner in (part.parts if isinstance(part, Either) else (part,))]
    flat = list(dict.fromkeys(flat))
    return TRUE if TRUE in flat else FALSE if not flat else flat[0] if len(flat) == 1 else Either(tuple(flat))


def negated(formula: Formula) -> Formula:
    if isinstance(formula, Inequality):
        weights = tuple((unknown, -weight) for unknown, weight in formula.weights)
        return Inequality(weights, -formula.constant, not formula.strict)
    return (either if isinstance(formula, Both) else both)(*map(negated, formula.parts))


def implies(condition: Formula, *consequences: Formula) -> Formula:
    return either(negated(condition), both(*consequences))


def iff(left: Formula, right: Formula) -> Formula:
    return both(implies(left, right), implies(right, left))


def inequalities(formula: Formula) -> Iterator[Inequality]:
    if isinstance(formula, Inequality):
        yield formula
    else:
        for part in formula.parts:
            yield from inequalities(part)
