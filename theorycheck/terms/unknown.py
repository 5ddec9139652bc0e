"""Sparing sympy the search for facts about an expression of which nothing can be known.

To build `a <= b`, sympy asks whether each part is real, finite, zero and so on, and tries some thirty rules
before it gives up on each question. Our symbols carry no assumptions, so it nearly always gives up, and that
was most of the time that a suite took to load. Sympy has no public way to be told so.
"""

import sys
from collections.abc import Callable

import sympy

from theorycheck.terms.formula import Formula

Ask = Callable[[str, Formula], bool | None]

_KNOWN_BY_FORM = ("commutative", "polar")


def could_be_anything(part: Formula) -> bool:
    """Real or not, finite or not. If this were wrong, sympy would only simplify less."""
    if part.is_Symbol:
        return bool(part.assumptions0 == {"commutative": True})
    if part.is_Add or part.is_Mul:
        return any(map(could_be_anything, part.args))
    if part.is_Pow:
        base, exponent = part.args
        moving = (exponent.is_Rational and exponent.p != 0) or could_be_anything(exponent)
        return moving and could_be_anything(base)
    if part.func is sympy.log:
        return could_be_anything(part.args[0])
    return getattr(part, "opaque", False)


def _sparing(ask: Ask) -> Ask:
    def spared(fact: str, part: Formula) -> bool | None:
        return None if fact not in _KNOWN_BY_FORM and could_be_anything(part) else ask(fact, part)

    return spared


def spare_sympy() -> None:
    """A release of sympy that asks in another way is left alone."""
    names = vars(sys.modules["sympy.core.assumptions"])
    if "_ask" in names:
        names["_ask"] = _sparing(names["_ask"])
