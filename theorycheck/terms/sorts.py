"""What a formula is: a real or whole number or a truth value, with one for each element of some axes."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

import sympy
from sympy.logic.boolalg import Boolean
from sympy.printing.printer import Printer

from theorycheck.terms.formula import Formula
from theorycheck.terms.unknown import spare_sympy

spare_sympy()

Domain = Literal["real", "whole", "truth", "parts"]
"""A number is `whole` only where it is declared so. `parts` is a tuple or a label inside an operator."""


class Sort(NamedTuple):
    domain: Domain
    axes: frozenset["Axis"] = frozenset()
    """Those, time among them, that no operator binds."""


class Sorted:
    """A term that states its own sort. Any other has the axes of its arguments."""

    @property
    def sort(self) -> Sort:
        return Sort("real")


def sort_of(formula: Formula) -> Sort:
    if isinstance(formula, Sorted):
        return formula.sort
    axes = frozenset[Axis]().union(*(sort_of(part).axes for part in formula.args))
    # To sympy a symbol is both, so the quantity is tried first.
    if isinstance(formula, sympy.Expr):
        return Sort("real", axes)
    return Sort("truth" if isinstance(formula, Boolean) else "parts", axes)


class Leaf(Sorted, sympy.Symbol):
    """A symbol with fields. Two are equal only if their fields are, and a copy keeps them."""

    fields: dict[str, Any]
    _identity: str
    """The fields as text, which sympy reads in every comparison."""

    def __new__(cls, name: str, *args: object, **options: object) -> Self:
        leaf: Self = sympy.Symbol.__xnew__(cls, name)
        leaf._set()
        return leaf

    def _set(self, **fields: object) -> None:
        self.fields = fields
        self.__dict__.update(fields)
        self._identity = repr({name: value for name, value in fields.items() if name != "about"})

    def _hashable_content(self) -> tuple[str, str]:
        return self.name, self._identity

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        return _restore, (type(self), self.name, self.fields)

    def _sympyrepr(self, printer: Printer) -> str:
        return f"{type(self).__name__}({self.name!r}, {self._identity})"


def _restore(kind: type[Leaf], name: str, fields: dict[str, object]) -> Leaf:
    leaf = Leaf.__new__(kind, name)
    leaf._set(**fields)
    return leaf


class Axis(Leaf):
    """An index of an observable. With `values`, a formula may also use it as a number, as with j = +1, -1."""

    values: tuple[int, ...] | None

    def __init__(self, name: str, *, values: Sequence[int] | None = None) -> None:
        self._set(values=None if values is None else tuple(values))

    @property
    def sort(self) -> Sort:
        return Sort("whole", frozenset([self]))


t = Axis("t")
"""Time: the number of updates made so far."""
