"""Laws of a step under which a drift is known to be false, or true, for a selftest."""

from collections.abc import Sequence

import sympy

from theorycheck.checks.drift.evidence import DriftByBin
from theorycheck.checks.planting.plantable import Mutant
from theorycheck.checks.planting.restating import PAST
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import FAIL_LEVEL, PASS_LEVEL
from theorycheck.terms import operators as op
from theorycheck.terms.exact import exact
from theorycheck.terms.formula import Amount, Quantity, Relation
from theorycheck.terms.printing.plain import text
from theorycheck.terms.sorts import t

Law = Sequence[tuple[Amount, Amount]]

UNBOUNDED = sympy.Integer(10) ** 100

_CLEAR_OF_ROUNDING = exact("0.9999")


def _somewhere(relation: Relation) -> Relation:
    axes = sorted(op.free_axes(relation) - {t}, key=str)
    return op.exists(relation, *axes) if axes else relation


def moves(mean_square: Quantity, window: op.Window) -> Relation:
    return _somewhere(op.max_over(mean_square, during=window) > 0)


def without_its_pull(mean_square: Quantity) -> Mutant:
    """The drift is then the step's mean square, whatever the centre. So it is false if the state `moves`."""
    tossed = [(side * sympy.sqrt(mean_square), sympy.S.Half) for side in (1, -1)]
    return Mutant("pull", "a step keeps its mean square, and a coin decides its sign", {"changes": tossed})


def is_pulled_from_both_sides(state: Quantity, mean: Quantity, window: op.Window) -> Relation:
    """Some state that is expected to rise lies below one that is expected to fall."""
    rising = op.min_over(op.Where(mean > 0, state, UNBOUNDED), during=window)
    return _somewhere(rising < op.max_over(op.Where(mean < 0, state, -UNBOUNDED), during=window))


def pushed_away(law: Law) -> Mutant:
    """False if it `is_pulled_from_both_sides`: no centre is below the lower state and above the other."""
    return Mutant("push", "each step goes the other way", {"changes": [(-x, chance) for x, chance in law]})


def drawn_to_rest(law: Law, distance: Quantity, mean_square: Quantity, unit: Amount) -> Law:
    """True with the centre at rest. `mean_square` is that of the `distance` from rest, a step later.

    Next to rest there is no step, since the range of centres would close to within rounding there.
    """
    ratio = sympy.Min(distance**2 / mean_square, 1, evaluate=False)
    kept = op.define("kept", _CLEAR_OF_ROUNDING * sympy.sqrt(ratio))
    away = sympy.Abs(distance) > op.term(unit) / 10
    return [(op.Where(away, kept * (distance + x) - distance, sympy.S.Zero), chance) for x, chance in law]


def _to_lift(found: DriftByBin, level: float) -> float:
    """In squared units: what takes the most visited bin surely above 0, and clear of its noise again."""
    busiest, noise = max(found.bins, key=lambda each: each.visits), Mean(0, 1, found.runs)
    reach = busiest.reach * noise.reach(level) / noise.reach(PASS_LEVEL)
    return (2 * reach - busiest.drift) / found.unit**2


def lifted(change: Quantity, distance: Quantity, unit: Amount, found: Sequence[DriftByBin]) -> Mutant:
    """Each step adds a fixed amount to the squared `distance`, which outweighs the pull that was `found`."""
    first, *deeper = found
    least = max([_to_lift(first, FAIL_LEVEL / len(first.bins)), *(_to_lift(x, PASS_LEVEL) for x in deeper)])
    lift = exact(f"{PAST * least:.3g}") * unit**2
    outwards = sympy.sqrt((distance + change) ** 2 + lift) - distance
    return Mutant("constant", f"each step adds {text(lift)} to the squared distance", {"change": outwards})
