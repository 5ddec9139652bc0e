"""Values for the parameters that a statement leaves free. It must hold at every combination of them."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from theorycheck.checks.rules.ruling import Ruling, all_of, all_settled_by
from theorycheck.errors import InputError
from theorycheck.terms.symbols import Number, Parameter

Changes = Mapping[Parameter, Number]
Sweep = Mapping[Parameter, Sequence[Number]]

ALIKE = ", and the same verdict at the other values"


def require_values(sweep: Sweep, check: str) -> None:
    if empty := [parameter for parameter, values in sweep.items() if not values]:
        raise InputError(f"{check} sweeps {empty[0]} over no values")


def cases_of(sweep: Sweep) -> list[dict[Parameter, Number]]:
    """With nothing swept there is one case, which changes nothing."""
    return [dict(zip(sweep, values, strict=True)) for values in itertools.product(*sweep.values())]


@dataclass(frozen=True)
class Swept:
    """The ruling on all the cases, and the one case that the report quotes for it."""

    ruling: Ruling
    quoted: int
    opening: str = ""
    """The first clause of a summary."""
    ending: str = ""
    """What follows a measurement of the quoted case."""


def over_cases(sweep: Sweep, rulings: Sequence[Ruling]) -> Swept:
    """`rulings` are in the order of `cases_of(sweep)`."""
    verdict = all_of(each.verdict for each in rulings)
    index = min(
        range(len(rulings)), key=lambda k: (rulings[k].verdict != verdict, rulings[k].leans is not None)
    )
    ruling = replace(rulings[index], settled_by=all_settled_by(each.settled_by for each in rulings))
    if not sweep:
        return Swept(ruling, index)
    swept = ", ".join(f"{each} = {', '.join(map(str, values))}" for each, values in sweep.items())
    case = ", ".join(f"{each} = {number}" for each, number in cases_of(sweep)[index].items())
    alike = ALIKE * all(each.verdict == verdict for each in rulings)
    return Swept(ruling, index, f"swept over {swept}; at {case}", f" at {case}{alike}")
