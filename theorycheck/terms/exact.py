"""Decimals that are exact and print as written."""

from fractions import Fraction

import sympy
from sympy.printing.printer import Printer

from theorycheck.errors import InputError
from theorycheck.terms.formula import Formula


class Decimal(sympy.AtomicExpr):
    """A decimal such as 0.24. Sympy sees an opaque atom, so it never folds 0.5 * 0.24 >= 0.24 to False."""

    __slots__ = ("text",)
    is_commutative = True
    opaque = True
    text: str

    def __new__(cls, text: str) -> "Decimal":
        atom: Decimal = sympy.AtomicExpr.__new__(cls)
        atom.text = text
        return atom

    def __getnewargs__(self) -> tuple[str]:
        return (self.text,)

    def _hashable_content(self) -> tuple[str]:
        return (self.text,)

    def sort_key(self, order: str | None = None) -> tuple[object, ...]:
        return (1, 1, "Decimal"), (1, (self.text,)), sympy.S.One.sort_key(), sympy.S.One

    def _sympystr(self, printer: Printer) -> str:
        return f"({self.text})" if self.text.startswith("-") else self.text

    _latex = _sympystr

    def _sympyrepr(self, printer: Printer) -> str:
        return f"Decimal({self.text!r})"

    @property
    def value(self) -> sympy.Rational:
        return rational(Fraction(self.text))


def exact(text: str) -> Decimal:
    """The decimal written as `text`, with no rounding: `exact("0.24")` is 6/25 and prints as 0.24."""
    try:
        Fraction(text.strip())
    except (AttributeError, ValueError, ZeroDivisionError):
        raise InputError(f"exact() takes a decimal as text, such as '0.24', not {text!r}") from None
    return Decimal(text.strip())


def exact_formula(value: object, role: str) -> Formula:
    """`value` as a sympy object with no float in it. `role` names it in the error."""
    try:
        expression = sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise InputError(f"{role} is not a number or a formula: {value!r}") from None
    if expression.has(sympy.Float):
        raise InputError(f"{role} holds a float, which is rounded: use exact('0.1') or a Rational")
    return expression


def rational(value: Fraction | int) -> sympy.Rational:
    return sympy.Rational(value.numerator, value.denominator)


def undecimal(expression: Formula) -> Formula:
    """Replace decimals by rationals. Sympy may then evaluate a relation, so pass its sides one by one."""
    return expression.xreplace({atom: atom.value for atom in expression.atoms(Decimal)})
