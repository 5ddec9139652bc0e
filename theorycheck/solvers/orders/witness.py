"""A family in words."""

from collections.abc import Mapping
from itertools import count

import sympy
from sympy.logic.boolalg import Boolean

from theorycheck.solvers.orders.recheck.family import Along
from theorycheck.solvers.orders.recheck.series import T
from theorycheck.terms.asymptotic import OrderRelation


def values(along: Along) -> dict[str, str]:
    return {name: _text(value, along.family) for name, value in along.family.items()}


def where(along: Along) -> str:
    point = ", ".join(f"{name} = {value}" for name, value in values(along).items()) or "any point"
    moving = any(value.has(T) for value in along.family.values())
    return point + f" as {_text(T, along.family)} grows" * moving


def sides(relation: Boolean, along: Along) -> str:
    """What the two sides come to, to leading order."""
    texts = []
    for side in relation.args[:2]:
        series = along.series(side)
        if not series.terms:
            texts.append("is 0" if series.error is None else "cancels")
            continue
        growth, coefficient = series.terms[0]
        if isinstance(relation, OrderRelation):
            texts.append(f"has order {_text(growth.expression(), along.family)}")
        else:
            about = "about " * bool(series.terms[1:] or series.error)
            texts.append(f"is {about}{_text(coefficient * growth.expression(), along.family)}")
    return f"the left side {texts[0]}, and the right side {texts[1]}"


def _text(value: sympy.Expr, family: Mapping[str, sympy.Expr]) -> str:
    time = next(name for name in ("t" + "_" * i for i in count()) if name not in family)
    return str(value.xreplace({T: sympy.Symbol(time, positive=True)})).replace("**", "^")
