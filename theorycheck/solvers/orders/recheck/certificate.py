"""What a proof hands over to be checked: premises in linear arithmetic, and cases that refute them."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Protocol, TypeAlias

import sympy

from theorycheck.solvers.logic import Clause, Either
from theorycheck.terms.formula import Quantity, Relation

POLYLOG = sympy.Dummy("polylog", dummy_index=1)
"""One power of the logarithms of all variables, high enough for the tilde of every hypothesis."""


class Unknown(Protocol):
    """An expression's value far along a sequence; or its order, which is log |value| up to a constant."""

    is_order: ClassVar[bool]

    @property
    def expression(self) -> Quantity: ...


@dataclass(frozen=True)
class LinearInequality:
    """sum(weight * unknown) + constant <= 0, or < 0. Its unknowns are all orders, or all values."""

    weights: tuple[tuple[Unknown, Fraction], ...]
    constant: Fraction
    strict: bool

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((tuple(unknown for unknown, _ in self.weights), self.constant.numerator, self.strict))

    @cached_property
    def opposite(self) -> "LinearInequality":
        weights = tuple((unknown, -weight) for unknown, weight in self.weights)
        return LinearInequality(weights, -self.constant, not self.strict)

    @property
    def of_orders(self) -> bool:
        return self.weights[0][0].is_order


Linear: TypeAlias = Clause[LinearInequality]


@dataclass(frozen=True)
class Clash:
    """Inequalities in force whose weighted sum is absurd."""

    weights: tuple[tuple[LinearInequality, Fraction], ...]


@dataclass(frozen=True)
class CaseSplit:
    """A disjunction in force, and a proof for each of its parts."""

    on: Either[LinearInequality]
    cases: tuple["CaseProof", ...]


CaseProof = Clash | CaseSplit


@dataclass(frozen=True)
class Premise:
    """A formula that is true wherever `source` holds, or fails if `denied`. A fact has no source."""

    formula: Linear
    source: Relation | None = None
    denied: bool = False


@dataclass(frozen=True)
class Certificate:
    premises: tuple[Premise, ...]
    proof: CaseProof
