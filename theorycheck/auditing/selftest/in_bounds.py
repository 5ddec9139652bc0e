"""Errors in a bound that is tried at settings. The survey says which changes take it past the truth."""

import math
from collections.abc import Iterator
from typing import Any

import sympy

from theorycheck.auditing.selftest.model import Operator
from theorycheck.auditing.selftest.mutant import Mutant, Subject, becomes
from theorycheck.auditing.selftest.room import Room
from theorycheck.auditing.selftest.sites import Site, power_of, sides
from theorycheck.terms.exact import exact
from theorycheck.terms.operators import At, expanded
from theorycheck.terms.printing import text
from theorycheck.terms.symbols import Axis, Observable, Parameter
from theorycheck.terms.values import value

PAST = 1.25
"""How far a planted bound lies beyond the run that left most room."""

_ATTAINED = 1e-9
"""A bound that every run meets so closely is tight, and the slightest change to it must be caught."""

_MOST_ROOM = math.log(1e100)


def _out_of_range(side: Site, new: Any, room: Room) -> bool:
    """Whether the other side cannot get to `new` at all, as an error rate cannot pass 1."""
    other = side.parent.args[1 - side.path[-1]]
    other = other.args[0] if isinstance(other, At) else other
    if not isinstance(other, Observable) or new.has(Observable, Axis):
        return False
    low, high = other.within
    bounds = [value(new, clearance.point) for clearance in room.clearances]
    return any(bound > high if side.pull > 0 else bound < low for bound in bounds)


def _constant(side: Site, room: Room) -> Iterator[tuple[Operator, str, Any]]:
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


def _powers(side: Site, room: Room) -> Iterator[tuple[Operator, str, Any]]:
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


def past_the_truth(subject: Subject, room: Room) -> Iterator[Mutant]:
    left, right = sides(room.bound)
    for side, changes in (
        (right, _constant(right, room)),
        (left, _powers(left, room)),
        (right, _powers(right, room)),
    ):
        for operator, change, new in changes:
            if not _out_of_range(side, new, room):
                yield Mutant.stating(subject, operator, change, side.put(new))
