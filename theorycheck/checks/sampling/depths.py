"""Points deeper inside an assumption than the profile's own, and far from the values that a family holds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from theorycheck.checks.check import Context
from theorycheck.checks.rules.depth import DEEPER
from theorycheck.checks.rules.ruling import Ruling
from theorycheck.checks.sampling.samples import Sample, seeds
from theorycheck.errors import InputError
from theorycheck.settings.setting import Family
from theorycheck.terms.formula import Formula

FAR, _LONGER = 1024, 32


def deeper_points(family: Family, context: Context, depths: Sequence[int] = DEEPER) -> Iterator[Sample]:
    """For a check that needs no run."""
    with suppress(InputError):
        for depth in depths:
            yield Sample(family.with_constants(context.constants).at(depth), depth, seeds(context, 1))


def moved_far(family: Family, formula: Formula) -> Iterator[Family]:
    """With each held value taken far from 1, one at a time. A hidden constant is one for them all."""
    for parameter in family.values:
        number, far = family.point[parameter.name], Fraction(FAR)
        if parameter.name == family.length_name:
            factors = [Fraction(_LONGER)] * formula.has(parameter)
        else:
            factors = [far] * (number >= 1) + [1 / far] * (number <= 1 and not parameter.whole)
        for factor in factors:
            with suppress(InputError):
                yield family.but({parameter: number * factor})


def with_that_constant(depth: int, ruling: Ruling) -> Ruling:
    needs = f"it is violated at lower depths, so it needs hidden constants of up to {depth}"
    return Ruling("pass", f"{needs}, which also do far from each value that is held; there {ruling.reason}")
