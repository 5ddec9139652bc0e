"""Errors that need no measurement: in an equation, in a solver's goal, and in the logic of a relation."""

from collections.abc import Iterator

import sympy

from theorycheck.checks.planting.sites import (
    Restated,
    Site,
    becomes,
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
from theorycheck.terms.formula import Relation
from theorycheck.terms.printing.plain import text
from theorycheck.terms.symbols import Parameter
from theorycheck.terms.values import Point

_OPPOSITE = {op.MaxOver: op.MinOver, op.MinOver: op.MaxOver, sympy.Max: sympy.Min, sympy.Min: sympy.Max}


def _within(comparison: Site) -> list[Site]:
    return [site for side in sides(comparison) for site in quantities(side)]


def constants(comparison: Site) -> Iterator[Restated]:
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
            yield Restated("constant", change, site.put(new))


def powers(comparison: Site, kind: type, typical: Point) -> Iterator[Restated]:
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
            yield Restated("exponent", becomes(site.part, symbol**new), site.put(symbol**new))
        weakens = size != 1 and step * exponent > 0
        if isinstance(site.parent, sympy.Mul | OrderRelation) and not weakens:
            yield Restated("factor", f"{text(site.part)} is dropped", site.put(sympy.S.One))


def for_alls(relation: Relation, *, of_terms: bool) -> Iterator[Restated]:
    """What was claimed of the best index is claimed of every one; with `of_terms`, in max(a, b) too."""
    for site in relations(Site(relation)):
        if isinstance(site.part, op.Exists) and not site.part.window:
            yield Restated("for-all", "there is becomes for all", site.put(op.ForAll(*site.part.args)))
    for site in (each for comparison in comparisons(relation) for each in _within(comparison)):
        part = site.part
        over_axes = isinstance(part, op.MaxOver | op.MinOver) and not part.window
        largest = isinstance(part, op.MaxOver | sympy.Max)
        if not (over_axes or (of_terms and isinstance(part, sympy.Max | sympy.Min))):
            continue
        if site.pull in (0, -1 if largest else 1):
            new = _OPPOSITE[type(part)](*part.args)
            yield Restated("for-all", becomes(part, new), site.put(new))


def alternatives(relation: Relation) -> Iterator[Restated]:
    """A relation on runs states a hypothesis as an alternative: "not H, or the conclusion"."""
    for site in relations(Site(relation)):
        for dropped in site.part.args if isinstance(site.part, sympy.Or) else ():
            rest = sympy.Or(*(each for each in site.part.args if each != dropped))
            change = f"the alternative {text(dropped)} is removed"
            yield Restated("hypothesis", change, site.put(rest))


def reversals(relation: Relation) -> Iterator[Restated]:
    for site in comparisons(relation):
        if is_inequality(site.part):
            new = site.part.negated
            yield Restated("reversal", f"{site.part.rel_op} becomes {new.rel_op}", site.put(new))
