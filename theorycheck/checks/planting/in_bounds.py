"""Errors in a bound that is tried at settings. The survey says which changes take it past the truth."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import sympy

from theorycheck.checks.check import Context
from theorycheck.checks.planting.sites import (
    Restated,
    Site,
    becomes,
    comparisons,
    is_inequality,
    power_of,
    sides,
)
from theorycheck.checks.sampling.samples import every_sample
from theorycheck.checks.sampling.sweep import Sweep
from theorycheck.digests import digest
from theorycheck.settings.setting import Family, Setting
from theorycheck.terms.exact import exact
from theorycheck.terms.formula import Quantity, Relation
from theorycheck.terms.operators import At, expanded
from theorycheck.terms.printing.plain import text
from theorycheck.terms.sorts import Axis
from theorycheck.terms.symbols import Observable, Parameter
from theorycheck.terms.values import Point, value
from theorycheck.verdicts import Mutation

PAST = 1.25
"""How far a planted bound lies beyond the run that left most room."""

_ATTAINED = 1e-9
"""A bound that every run meets so closely is tight, and the slightest change to it must be caught."""

_MOST_ROOM = math.log(1e100)


@dataclass(frozen=True)
class Clearance:
    """Between the two sides of a bound at one setting, in the run that left most room.

    `log_ratio` is of the large side over the small, and infinite unless both are positive.
    """

    point: Point
    log_ratio: float
    difference: float


@dataclass(frozen=True)
class Room:
    bound: Site
    clearances: Sequence[Clearance]


def one_bound(relation: Relation, seed: int) -> Site | None:
    """Of several inequalities joined by "and", a hash picks one."""
    bounds = [site for site in comparisons(relation) if is_inequality(site.part)]
    return min(bounds, key=lambda site: digest(str(seed), text(site.part)), default=None)


def room_at(
    relation: Relation,
    on: Setting | Family,
    sweep: Sweep,
    context: Context,
    gauge: Callable[[Relation, Point], Clearance],
) -> Room | None:
    """Of a bound that needs no run."""
    bound = one_bound(relation, context.seed)
    points = [sample.setting.point for sample in every_sample(on, sweep, context)]
    return Room(bound, [gauge(bound.part, point) for point in points]) if bound else None


def _out_of_range(side: Site, new: Quantity, room: Room) -> bool:
    """Whether the other side cannot get to `new` at all, as an error rate cannot pass 1."""
    other = side.parent.args[1 - side.path[-1]]
    other = other.args[0] if isinstance(other, At) else other
    if not isinstance(other, Observable) or new.has(Observable, Axis):
        return False
    low, high = other.within
    bounds = [value(new, clearance.point) for clearance in room.clearances]
    return any(bound > high if side.pull > 0 else bound < low for bound in bounds)


def _constant(side: Site, room: Room) -> Iterator[tuple[Mutation, str, Quantity]]:
    log_ratio = max(clearance.log_ratio for clearance in room.clearances)
    differences = [clearance.difference for clearance in room.clearances]
    if abs(log_ratio) < _ATTAINED:
        factor = exact("1.000001" if side.pull > 0 else "0.999999")
        yield "constant", f"the right side is multiplied by {text(factor)}", factor * side.part
    elif log_ratio <= _MOST_ROOM:
        factor = exact(f"{(PAST * math.exp(log_ratio)) ** side.pull:.3g}")
        yield "constant", f"the right side is multiplied by {text(factor)}", factor * side.part
    elif all(difference > 0 for difference in differences):
        shift = exact(f"{PAST * max(differences):.3g}")
        yield "constant", f"the right side is moved by {text(shift)}", side.part + side.pull * shift


def _powers(side: Site, room: Room) -> Iterator[tuple[Mutation, str, Quantity]]:
    product = expanded(side.part)
    for factor in sympy.Mul.make_args(product):
        if not (power := power_of(factor, Parameter)):
            continue
        parameter, exponent = power
        for new in dict.fromkeys([0, exponent - 1, exponent + 1]):
            step = side.pull * float(new - exponent)
            sizes = [
                (float(clearance.point[parameter.name]), clearance.log_ratio) for clearance in room.clearances
            ]
            if not all(size and step * math.log(size) >= ratio + math.log(PAST) for size, ratio in sizes):
                continue
            changed = product * parameter ** (new - exponent)
            if new == 0:
                yield "factor", f"{text(factor)} is dropped", changed
            else:
                yield "exponent", becomes(factor, parameter**new), changed


def past_the_truth(room: Room) -> Iterator[Restated]:
    left, right = sides(room.bound)
    for side, changes in (
        (right, _constant(right, room)),
        (left, _powers(left, room)),
        (right, _powers(right, room)),
    ):
        for operator, change, new in changes:
            if not _out_of_range(side, new, room):
                yield Restated(operator, change, side.put(new))
