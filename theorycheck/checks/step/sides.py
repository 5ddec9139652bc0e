"""A solver's counterexample, and both sides of each comparison there."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

import sympy
from sympy.core.relational import Relational

from theorycheck.checks.step.evidence import Compared
from theorycheck.errors import InputError
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.exact import undecimal
from theorycheck.terms.formula import Quantity, Relation
from theorycheck.terms.operators import expanded
from theorycheck.terms.printing.plain import text
from theorycheck.terms.values import DIGITS, value


def may_be_whole(found: Quantity) -> bool:
    """Of a witness to an order. A family that grows without bound can be rounded."""
    try:
        if not found.free_symbols:
            return bool(found.is_integer)
        return bool(found.limit(next(iter(found.free_symbols)), sympy.oo) == sympy.oo)
    except (ValueError, TypeError, NotImplementedError):
        return False


def _comparisons(relation: Relation) -> list[Relation]:
    return sorted(relation.atoms(Relational, OrderRelation), key=text)


def _side(side: Quantity, values: Mapping[str, Quantity]) -> float | str:
    written_out = undecimal(expanded(side))
    named = {each: values[each.name] for each in written_out.free_symbols}
    if all(each.is_Rational for each in named.values()):
        return value(written_out, {each.name: Fraction(number.p, number.q) for each, number in named.items()})
    if any(each.free_symbols for each in named.values()):
        found = written_out.xreplace(named)
        return text(found) if found.free_symbols else value(found, {})
    # Sympy would work out exp(10^50 log 6) as an exact power.
    return value(written_out.xreplace({each: number.evalf(2 * DIGITS) for each, number in named.items()}), {})


def _rows(name: str | None, relation: Relation, values: Mapping[str, Quantity]) -> Iterator[Compared]:
    for each in _comparisons(relation):
        if {symbol.name for symbol in expanded(each).free_symbols} <= values.keys():
            lhs, rhs = _side(each.lhs, values), _side(each.rhs, values)
            yield Compared(hypothesis=name, comparison=text(each), lhs=lhs, rhs=rhs)


def sides_at(values: Mapping[str, Quantity], goal: Relation, given: Mapping[str, Relation]) -> list[Compared]:
    """A row for each comparison that the witness settles. Those of the goal have no `hypothesis`."""
    try:
        return [row for name, each in (*given.items(), (None, goal)) for row in _rows(name, each, values)]
    except (InputError, ValueError, TypeError):  # Such as a root with no closed form; the certificate has it.
        return []
