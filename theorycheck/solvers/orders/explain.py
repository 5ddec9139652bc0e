"""A proof by cases or a family, in words."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import count
from typing import cast

import sympy

from theorycheck.solvers.logic import leaves, negated
from theorycheck.solvers.orders.recheck.certificate import CaseProof, Clash, Linear, LinearInequality
from theorycheck.solvers.orders.recheck.family import AlongFamily
from theorycheck.solvers.orders.recheck.series import T
from theorycheck.solvers.orders.vocabulary import Fact
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.formula import Quantity, Relation
from theorycheck.terms.normal.printing import exponent_text
from theorycheck.terms.normal.products import Product, ProductAtom

_MOST_CASES = 12


def explain(
    proof: CaseProof, given: Mapping[str, Linear], facts: Sequence[Fact], failure: Linear
) -> list[str]:
    """The facts used, then for each case the powers of premises whose product is the goal, or is absurd."""
    spoken = [fact for fact in facts if not fact.routine]
    labels = {f"F{number}": fact for number, fact in enumerate(spoken, 1)}
    lines = [f"{label}: {fact.text}" for label, fact in labels.items()]
    sources: dict[LinearInequality, str] = {}
    for label, formula in (*given.items(), *((label, fact.formula) for label, fact in labels.items())):
        for row in leaves(formula):
            sources.setdefault(row, label)
    denied = set(leaves(failure))
    clashes = list(dict.fromkeys(_clashes(proof, set())))
    of_orders = [clash for clash in clashes if clash.weights[0][0].of_orders]
    cases = list(dict.fromkeys(_product(clash, sources, denied) for clash in of_orders))
    numbered = [f"case {number}: {case}" for number, case in enumerate(cases, 1)] if cases[1:] else cases
    lines += numbered[:_MOST_CASES]
    if cases[_MOST_CASES:]:
        lines.append(f"{len(cases) - _MOST_CASES} more cases close in the same way")
    by_value = [clash for clash in clashes if clash not in of_orders]
    if by_value and not cases:
        lines += list(dict.fromkeys(_sum(clash, sources) for clash in by_value))[:_MOST_CASES]
    elif by_value:
        used = {sources.get(row) for clash in by_value for row, _ in clash.weights}
        names = ", ".join(name for name in given if name in used)
        lines.append(f"signs and explicit values{f' ({names})' if names else ''} rule out the other cases")
    return lines


def _clashes(proof: CaseProof, seen: set[int]) -> Iterator[Clash]:
    if isinstance(proof, Clash):
        yield proof
    elif id(proof) not in seen:
        seen.add(id(proof))
        for case in proof.cases:
            yield from _clashes(case, seen)


def _product(clash: Clash, sources: Mapping[LinearInequality, str], denied: set[LinearInequality]) -> str:
    goal, scale = next((item for item in clash.weights if item[0] in denied), (None, Fraction()))
    scale = scale or min(weight for _, weight in clash.weights)
    rows = [(row, weight / scale) for row, weight in clash.weights if row is not goal]
    # Where hidden logarithms only ever loosen a bound, their powers need no counting: a tilde says it all.
    tilde = goal is not None and all(_polylog(row) <= 0 and not row.strict for row, _ in rows)
    factors = [
        f"[{sources.get(row, 'case')}: {_order(row, tilde)}]{exponent_text(power)}"
        for row, power in rows
        if not (tilde and _polylog(row) and len(row.weights) == 1)
    ]
    result = (
        "1 = o(1), which is absurd" if goal is None else _order(cast(LinearInequality, negated(goal)), tilde)
    )
    return f"{' * '.join(factors) or '1 = O(1)'} gives {result}"


def _powers(row: LinearInequality) -> Sequence[tuple[ProductAtom, Fraction]]:
    return cast(Sequence[tuple[ProductAtom, Fraction]], row.weights)


def _polylog(row: LinearInequality) -> Fraction:
    return next((power for atom, power in _powers(row) if atom.kind == "polylog"), Fraction())


def _order(row: LinearInequality, tilde: bool) -> str:
    tilde = tilde and _polylog(row) < 0
    powers = [(atom, power) for atom, power in _powers(row) if not (tilde and atom.kind == "polylog")]
    small, large = (_side([(a, way * p) for a, p in powers if way * p > 0]) for way in (1, -1))
    return f"{small} = {'o' if row.strict else 'O'}{'~' * tilde}({large})"


def _side(powers: Sequence[tuple[ProductAtom, Fraction]]) -> str:
    term = Product(Fraction(1), tuple(powers))
    return str(term)[1:-1] if term.is_atom and term.atoms[0].kind == "sum" else str(term)


def _sum(clash: Clash, sources: Mapping[LinearInequality, str]) -> str:
    parts = (
        f"[{sources[row]}: {_value(row)}]" if row in sources else f"[{_value(row)}]"
        for row, _ in clash.weights
    )
    return f"{' and '.join(parts)} cannot hold together"


def _value(row: LinearInequality) -> str:
    terms = [*(cast(Product, unit) * weight for unit, weight in row.weights), Product(row.constant)]
    small, large = (
        " + ".join(str(t * way) for t in terms if t.coefficient * way > 0) or "0" for way in (1, -1)
    )
    return f"{small} {'<' if row.strict else '<='} {large}"


def family_text(along: AlongFamily) -> str:
    point = ", ".join(f"{name} = {in_time(x, along)}" for name, x in along.family.items()) or "any point"
    moving = any(value.has(T) for value in along.family.values())
    return point + f" as {in_time(T, along)} grows" * moving


def leading_sides(relation: Relation, along: AlongFamily) -> str:
    """What the two sides come to, to leading order."""
    texts = []
    for side in relation.args[:2]:
        series = along.series(side)
        if not series.terms:
            texts.append("is 0" if series.error is None else "cancels")
            continue
        growth, coefficient = series.terms[0]
        if isinstance(relation, OrderRelation):
            texts.append(f"has order {in_time(growth.expression(), along)}")
        else:
            about = "about " * bool(series.terms[1:] or series.error)
            texts.append(f"is {about}{in_time(coefficient * growth.expression(), along)}")
    return f"the left side {texts[0]}, and the right side {texts[1]}"


def named_time(value: Quantity, along: AlongFamily) -> Quantity:
    time = next(name for name in ("t" + "_" * i for i in count()) if name not in along.family)
    return value.xreplace({T: sympy.Symbol(time, positive=True)})


def in_time(value: Quantity, along: AlongFamily) -> str:
    return str(named_time(value, along)).replace("**", "^")
