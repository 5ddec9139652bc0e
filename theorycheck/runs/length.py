"""How long a measurement lasts, as far as can be told before a run."""

import sympy

from theorycheck.terms import operators as op
from theorycheck.terms.formula import Formula
from theorycheck.terms.values import Point, value


def most_steps(formula: Formula, horizon: int, point: Point) -> float:
    """The latest time that `formula` names, or `horizon` if that is earlier or the time is not known."""
    if formula.has(op.First):
        return horizon
    parts = list(sympy.preorder_traversal(formula))
    times = [part.args[1] for part in parts if isinstance(part, op.At)]
    times += [part.window[1] for part in parts if isinstance(part, op.Binder) and part.window]
    times = [time.args[0] + 1 if isinstance(time, op.RoundedUp) else time for time in times]
    if not all(symbol.name in point for time in times for symbol in time.free_symbols):
        return horizon
    return min(horizon, max((value(time, point) for time in times), default=0))


def waits_for_an_event(formula: Formula) -> bool:
    """Such a run may stop long before `most_steps`."""
    return formula.has(op.First) or any(each.window for each in formula.atoms(op.Exists))
