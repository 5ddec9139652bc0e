"""Formulas as plain text, printed from the very objects that are evaluated."""

from collections.abc import Iterable
from functools import lru_cache

import sympy
from sympy.core.relational import Relational
from sympy.printing.str import StrPrinter

from theorycheck.terms.formula import Formula, Relation
from theorycheck.terms.operators import Definition, Quantifier
from theorycheck.terms.vocabulary import sign_of


class _TextPrinter(StrPrinter):
    def _print_Relational(self, relation: Relational) -> str:
        return f"{self._print(relation.lhs)} {sign_of(relation)} {self._print(relation.rhs)}"

    def _join(self, word: str, parts: Iterable[Relation]) -> str:
        wrapped = Quantifier | sympy.And | sympy.Or
        texts = (
            f"({self._print(part)})" if isinstance(part, wrapped) else self._print(part) for part in parts
        )
        return f" {word} ".join(sorted(texts))

    def _print_And(self, relation: Relation) -> str:
        return self._join("and", relation.args)

    def _print_Or(self, relation: Relation) -> str:
        return self._join("or", relation.args)

    def _print_Abs(self, expression: Formula) -> str:
        return f"|{self._print(expression.args[0])}|"

    def _print_Max(self, expression: Formula) -> str:
        return f"{type(expression).__name__.lower()}({', '.join(sorted(map(self._print, expression.args)))})"

    _print_Min = _print_Max


@lru_cache(maxsize=8192, typed=True)
def text(formula: Formula) -> str:
    """One formula, with defined names left as names."""
    return str(_TextPrinter().doprint(formula)).replace("**", "^")


def _equation(name: Definition) -> str:
    return f"{text(name)} = {text(name.args[1])}"


def defined_in(*formulas: Formula) -> list[Definition]:
    found = set().union(*(sympy.sympify(formula, strict=True).atoms(Definition) for formula in formulas))
    return sorted(found, key=_equation)


def definitions(*formulas: Formula) -> str:
    """The clause that explains the names in `formulas`, or nothing if there are none."""
    clauses = [_equation(name) for name in defined_in(*formulas)]
    return f", where {'; '.join(clauses)}" if clauses else ""


def figure(value: float) -> str:
    """A measured number, to three significant digits; counts in full."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}"
