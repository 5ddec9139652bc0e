"""Statements about orders of magnitude, as sympy objects that are never evaluated."""

from dataclasses import dataclass
from typing import Literal

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.printing.printer import Printer

from theorycheck.terms.formula import Amount, Quantity
from theorycheck.terms.vocabulary import letter

Kind = Literal["O", "Omega", "Theta", "o", "omega"]


class OrderRelation(Boolean):
    """`lhs = kind(rhs)`, over the whole range that the hypotheses allow. A tilde hides logarithms."""

    def __new__(cls, lhs: Amount, rhs: Amount, kind: Kind | Str, tilde: bool = False) -> "OrderRelation":
        name = kind if isinstance(kind, Str) else Str(kind)
        sides = (sympy.sympify(side, strict=True) for side in (lhs, rhs))
        relation: OrderRelation = Boolean.__new__(cls, *sides, name, sympy.true if tilde else sympy.false)
        return relation

    @property
    def lhs(self) -> Quantity:
        return self.args[0]

    @property
    def rhs(self) -> Quantity:
        return self.args[1]

    @property
    def kind(self) -> Kind:
        kind: Kind = self.args[2].name
        return kind

    @property
    def tilde(self) -> bool:
        return bool(self.args[3])

    def _sympystr(self, printer: Printer) -> str:
        name = self.kind + "~" * self.tilde
        return f"{printer._print(self.lhs)} = {name}({printer._print(self.rhs)})"

    def _latex(self, printer: Printer) -> str:
        name = rf"\tilde{{{letter(self.kind)}}}" if self.tilde else letter(self.kind)
        return rf"{printer._print(self.lhs)} = {name}\left({printer._print(self.rhs)}\right)"


@dataclass(frozen=True)
class Order:
    """A class of growth. `O(T).contains(time)` is the statement `time = O(T)`."""

    kind: Kind
    of: Amount
    tilde: bool = False

    def contains(self, expression: Amount) -> OrderRelation:
        return OrderRelation(expression, self.of, self.kind, self.tilde)


def O(of: Amount, *, tilde: bool = False) -> Order:  # noqa: E743
    """At most a constant times `of`. With `tilde`, logarithms are hidden too."""
    return Order("O", of, tilde)


def Omega(of: Amount, *, tilde: bool = False) -> Order:
    """At least a constant times `of`. With `tilde`, logarithms are hidden too."""
    return Order("Omega", of, tilde)


def Theta(of: Amount, *, tilde: bool = False) -> Order:
    """Between two constant multiples of `of`. With `tilde`, logarithms are hidden too."""
    return Order("Theta", of, tilde)


def o(of: Amount) -> Order:
    """Vanishing beside `of`."""
    return Order("o", of)
