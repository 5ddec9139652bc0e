"""Errors that need no measurement: in an equation, in a solver's goal, and in the logic of a relation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import sympy

from theorycheck.auditing.selftest.mutant import Mutant, Subject, becomes
from theorycheck.auditing.selftest.sites import (
    Site,
    comparisons,
    is_inequality,
    power_of,
    quantities,
    relations,
    sides,
    sign,
)
from theorycheck.terms import operators as op
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.printing import text
from theorycheck.terms.symbols import Parameter
from theorycheck.terms.values import Point

_OPPOSITE = {op.MaxOver: op.MinOver, op.MinOver: op.MaxOver, sympy.Max: sympy.Min, sympy.Min: sympy.Max}


def _within(comparison: Site) -> list[Site]:
    return [site for side in sides(comparison) for site in quantities(side)]


def constants(subject: Subject, comparison: Site) -> Iterator[Mutant]:
    """A written number is doubled or halved; where there is none, the right side is."""
    if isinstance(comparison.part, OrderRelation):
        return
    numbers = [site for site in _within(comparison) if sign(site.part)]
    for site in numbers or [sides(comparison)[1]]:
        halved = site.pull * (sign(site.part) or 1) < 0
        new = site.part / 2 if halved else site.part * 2
        if new != site.part:
            change = (
                becomes(site.part, new)
                if numbers
                else f"the right side is {'halved' if halved else 'doubled'}"
            )
            yield Mutant.stating(subject, "constant", change, site.put(new))


def powers(subject: Subject, comparison: Site, kind: type, typical: Point) -> Iterator[Mutant]:
    """A power of a symbol moves by 1, or is dropped from a product.

    Which way strengthens turns on whether the symbol is over 1. It is, unless `typical` has it under.
    """
    for site in _within(comparison):
        if not (power := power_of(site.part, kind)):
            continue
        symbol, exponent = power
        size = typical.get(symbol.name, 1) if isinstance(symbol, Parameter) else 1
        step = site.pull * (-1 if size < 1 else 1)
        if new := exponent + (step or sign(exponent)):
            yield Mutant.stating(subject, "exponent", becomes(site.part, symbol**new), site.put(symbol**new))
        weakens = size != 1 and step * exponent > 0
        if isinstance(site.parent, sympy.Mul | OrderRelation) and not weakens:
            yield Mutant.stating(subject, "factor", f"{text(site.part)} is dropped", site.put(sympy.S.One))


def for_alls(subject: Subject, *, of_terms: bool) -> Iterator[Mutant]:
    """What was claimed of the best index is claimed of every one; with `of_terms`, in max(a, b) too."""
    for site in relations(Site(subject.relation)):
        if isinstance(site.part, op.Exists) and not site.part.window:
            yield Mutant.stating(
                subject, "for-all", "there is becomes for all", site.put(op.ForAll(*site.part.args))
            )
    for site in (each for comparison in comparisons(subject.relation) for each in _within(comparison)):
        part = site.part
        over_axes = isinstance(part, op.MaxOver | op.MinOver) and not part.window
        largest = isinstance(part, op.MaxOver | sympy.Max)
        if not (over_axes or (of_terms and isinstance(part, sympy.Max | sympy.Min))):
            continue
        if site.pull in (0, -1 if largest else 1):
            new = _OPPOSITE[type(part)](*part.args)
            yield Mutant.stating(subject, "for-all", becomes(part, new), site.put(new))


def alternatives(subject: Subject) -> Iterator[Mutant]:
    """A relation on runs states a hypothesis as an alternative: "not H, or the conclusion"."""
    for site in relations(Site(subject.relation)):
        for dropped in site.part.args if isinstance(site.part, sympy.Or) else ():
            rest = sympy.Or(*(each for each in site.part.args if each != dropped))
            change = f"the alternative {text(dropped)} is removed"
            yield Mutant.stating(subject, "hypothesis", change, site.put(rest))


def named_hypotheses(check: Any) -> dict[str, Any]:
    if isinstance(check.given, Mapping):
        return dict(check.given)
    return {f"H{number}": relation for number, relation in enumerate(check.given, start=1)}


def _is_a_sign(relation: Any) -> bool:
    if isinstance(relation, sympy.And):
        return all(map(_is_a_sign, relation.args))
    return is_inequality(relation) and 0 in relation.args and any(side.is_Symbol for side in relation.args)


def hypotheses(subject: Subject, used: Sequence[str]) -> Iterator[Mutant]:
    """One of those that the proof `used` is removed.

    A symbol's sign stays, as a negative size refutes anything. So does a condition on the assumption's
    parameters alone, which the assumption may go on supplying.
    """
    items = subject.assumes.items if subject.assumes else ()
    assumed = set().union(*(item.relation.free_symbols for item in items))
    given = named_hypotheses(subject.check)
    for name, relation in given.items():
        if name in used and not _is_a_sign(relation) and not relation.free_symbols <= assumed:
            rest = {other: each for other, each in given.items() if other != name}
            change = f"the hypothesis {text(relation)} is removed"
            yield Mutant(subject, "hypothesis", change, replace(subject.check, given=rest))


def reversals(subject: Subject) -> Iterator[Mutant]:
    for site in comparisons(subject.relation):
        if is_inequality(site.part):
            new = site.part.negated
            yield Mutant.stating(
                subject, "reversal", f"{site.part.rel_op} becomes {new.rel_op}", site.put(new)
            )
