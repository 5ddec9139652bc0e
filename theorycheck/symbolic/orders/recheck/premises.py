"""Evaluate a premise of a proof along a family, to catch one that misreads its source."""

from collections.abc import Mapping
from typing import Any

import sympy

from theorycheck.symbolic.exact import rational
from theorycheck.symbolic.orders.logic import Both, Formula, Inequality
from theorycheck.symbolic.orders.recheck.series import FLAT, Series, UndefinedError, UnknownError, expand
from theorycheck.symbolic.orders.terms import Atom


class Along:
    """The values and orders of the unknowns of formulas, along one family."""

    def __init__(self, family: Mapping[str, sympy.Expr]) -> None:
        self._variables = {name: expand(value, {}) for name, value in family.items()}
        self._series: dict[object, Series] = {}

    def truth(self, formula: Formula) -> bool | None:
        """None where that turns on the order of zero, the hidden logarithms, or an undefined value."""
        if isinstance(formula, Inequality):
            try:
                sign = self._sign(formula)
            except (UndefinedError, UnknownError):
                return None
            return sign < 0 or (sign == 0 and not formula.strict)
        decisive = not isinstance(formula, Both)
        unknown = False
        for part in formula.parts:
            if (truth := self.truth(part)) is decisive:
                return decisive
            unknown |= truth is None
        return None if unknown else not decisive

    def _sign(self, inequality: Inequality) -> int:
        if isinstance(inequality.weights[0][0], Atom):
            product = FLAT
            for atom, power in inequality.weights:
                if (growth := self._expanded(atom).growth()) is None:
                    raise UndefinedError
                product *= growth ** rational(power)
            return product.direction()
        terms = (self._expanded(unit) * Series.constant(rational(w)) for unit, w in inequality.weights)
        return sum(terms, Series.constant(rational(inequality.constant))).sign()

    def _expanded(self, unknown: Any) -> Series:
        if unknown not in self._series:
            self._series[unknown] = expand(unknown.expression, self._variables)
        return self._series[unknown]
