"""Inside the assumption or outside: a setting by its parameters, and a run by its own data too."""

from collections.abc import Sequence
from dataclasses import replace

from theorycheck.checks.check import Asking, Context, together
from theorycheck.checks.sampling.samples import Sample, Undecidable, measure, steps
from theorycheck.runs.request import Crashed, Measured
from theorycheck.runs.trainer import is_seeded
from theorycheck.settings.assumption import Item
from theorycheck.settings.setting import Setting
from theorycheck.terms.formula import Amount, Relation
from theorycheck.terms.operators import for_all, free_axes, is_trained
from theorycheck.terms.sorts import t
from theorycheck.verdicts import Regime

_MOST_TRIED = 8
"""Times the count of runs that is wanted."""


def _items(setting: Setting, context: Context) -> list[Item]:
    items = context.assumption.items if context.assumption else ()
    return [item for item in items if item.on_runs and item.applies(setting.point)]


def _throughout(relation: Relation, last: int) -> Relation:
    """An axis that the item leaves free means all of it."""
    free = free_axes(relation)
    axes = sorted(free - {t}, key=str)
    return for_all(relation, *axes, during=(0, last) if t in free else None) if free else relation


def _meets(result: Measured | Crashed) -> bool:
    """A step of exactly 1/L is within its rounding of the bound, and a run may end before the window does."""
    return isinstance(result, Measured) and (
        bool(result.holds) or (result.doubt in ("uncovered", "unresolved") and result.margin >= 0)
    )


def inside_by_data(
    setting: Setting,
    seeds: Sequence[int],
    horizon: Amount | None,
    context: Context,
    depth: int = 1,
    *,
    optional: bool = False,
) -> Asking[list[bool]]:
    """For items such as eta <= 1/max|x_i|^2."""
    relations = [_throughout(x.at_depth(depth), steps(horizon, setting)) for x in _items(setting, context)]
    found = yield from together([measure(x, setting, seeds, horizon, optional=optional) for x in relations])
    return [all(_meets(results[index]) for results in found) for index in range(len(seeds))]


def placed(
    sample: Sample, horizon: Amount | None, context: Context, *, averaged: bool, optional: bool = False
) -> Asking[Sample]:
    """The sample with other seeds in place of those outside. If all are outside, it keeps them.

    If the claim is `averaged` over seeds, runs are not chosen by their path, which would bias it.
    """
    setting, wanted, start = sample.setting, len(sample.seeds), sample.seeds[0]
    if not (items := _items(setting, context)):
        return sample
    inside: list[bool] = []
    for _ in range(_MOST_TRIED if is_seeded(setting.trainer) else 1):
        more = range(start + len(inside), start + len(inside) + wanted)
        inside += yield from inside_by_data(setting, more, horizon, context, sample.depth, optional=optional)
        if sum(inside) >= wanted or not any(inside):
            break
    if not any(inside):
        return replace(sample, inside=False)
    if averaged and not all(inside) and (path := [item.id for item in items if is_trained(item.relation)]):
        raise Undecidable(
            f"some runs leave the assumption ({path[0]}) as they train, and the rest are biased"
        )
    return replace(sample, seeds=[start + index for index, meets in enumerate(inside) if meets][:wanted])


def regime_of(settings: Sequence[Setting], context: Context, *, placed: bool = False) -> Regime | None:
    """By their parameters. `placed` says that the check also places each run by its data."""
    if context.assumption is None:
        return None
    if not placed and (of_runs := [item.id for item in context.assumption.items if item.on_runs]):
        raise Undecidable(
            f"the assumption is about each run ({of_runs[0]}), which this kind of check cannot read",
            by="an assumption in the parameters alone, as assumes= of this check",
        )
    inside = {context.assumption.place(each.point).inside for each in settings}
    if len(inside) > 1:
        raise Undecidable("some of its settings are inside the assumption and some outside; make two checks")
    return "inside" if inside == {True} else "outside"


def regime_of_samples(samples: Sequence[Sample], context: Context) -> Regime | None:
    regime = regime_of([each.setting for each in samples], context, placed=True)
    if regime != "inside" or all(each.inside for each in samples):
        return regime
    if any(each.inside for each in samples):
        raise Undecidable("at some of its settings no run meets what the assumption asks of its data")
    return "outside"
