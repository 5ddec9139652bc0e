"""A formula as text that tells it from every other, from which keys and fingerprints are made."""

from functools import lru_cache

import sympy
from sympy.printing.repr import ReprPrinter

from theorycheck.terms.formula import Formula


class _SharingPrinter(ReprPrinter):
    def _print(self, part: object, **options: object) -> str:
        return in_full(part) if isinstance(part, sympy.Basic) else str(super()._print(part, **options))


@lru_cache(maxsize=16384, typed=True)
def in_full(formula: Formula) -> str:
    """As `sympy.srepr`, which sorts each sum anew, though a suite's formulas share most of their parts."""
    return str(ReprPrinter._print(_SharingPrinter(), formula))
