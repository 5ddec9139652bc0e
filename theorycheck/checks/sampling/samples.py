"""Which runs a check gets: settings by depth, seeds, and the constants frozen beforehand."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from theorycheck.checks.check import Asking, Context
from theorycheck.checks.sampling.sweep import Sweep, cases_of
from theorycheck.errors import InputError
from theorycheck.runs.request import DOUBTS, Measured, Measurement, Request
from theorycheck.runs.trainer import is_seeded
from theorycheck.settings.setting import Family, Setting
from theorycheck.terms.formula import Amount, Formula
from theorycheck.terms.operators import expanded
from theorycheck.terms.printing.plain import text
from theorycheck.terms.sorts import Axis
from theorycheck.terms.symbols import Constant, Observable, Parameter
from theorycheck.terms.values import pinned, value
from theorycheck.verdicts import Regime

_SEEDS_PER_AUDIT = 100_000
NO_CAP = 10**9


class Undecidable(Exception):
    """The check cannot get as far as a verdict rule. It is inconclusive, for the reason given."""

    def __init__(self, reason: str, by: str = "a setting at which it can be run") -> None:
        super().__init__(reason)
        self.by = by


def seeds(context: Context, count: int, start: int = 0) -> range:
    """Audits with different seeds share no run."""
    first = context.seed * _SEEDS_PER_AUDIT + start
    return range(first, first + count)


@dataclass(frozen=True)
class Sample:
    setting: Setting
    depth: int
    seeds: Sequence[int]
    inside: bool = True
    """False if no run here meets what the assumption asks of its data."""


def require_known(formulas: Iterable[Formula], on: object, swept: Iterable[Parameter] = ()) -> None:
    """Refuse, where it is written, a symbol that `on` gives no value. A family finds its values later."""
    if not isinstance(on, Setting | Family):
        raise InputError(f"on= takes a Setting, not {on!r}")
    if isinstance(on, Family):
        return
    known = {*on.point, *(each.name for each in swept)}
    symbols = {each for formula in formulas for each in getattr(formula, "free_symbols", ())}
    names = {each.name for each in symbols if not isinstance(each, Observable | Axis | Constant)}
    if missing := sorted({*names, *on.trainer.parameters} - known):
        raise InputError(f"setting {on.name} has no value for {', '.join(missing)}")


def samples(on: Setting | Family, context: Context) -> list[Sample]:
    """The full count of runs at the first depth, and a few at each deeper one. Without a seed, one."""
    profile = context.profile
    counts = [profile.runs] + [profile.deep_runs] * (len(profile.depths) - 1)
    counts = counts if is_seeded(on.trainer) else [1] * len(counts)
    if isinstance(on, Setting):
        return [Sample(on, 1, seeds(context, counts[0]))]
    family = on.with_constants(context.constants)
    return [
        Sample(family.at(depth), depth, seeds(context, count))
        for depth, count in zip(profile.depths, counts, strict=True)
    ]


def every_sample(on: Setting | Family, sweep: Sweep, context: Context) -> list[Sample]:
    return [sample for case in cases_of(sweep) for sample in samples(on.but(case), context)]


def steps(horizon: Amount | None, setting: Setting) -> int:
    """The cap on a run's steps: `horizon`, or else the setting's length."""
    if horizon is None and setting.length_name not in setting.point:
        if setting.traits.ends:
            return NO_CAP
        raise InputError(
            f"setting {setting.name} has no `{setting.length_name}`, so the check needs a horizon"
        )
    cap = float(setting.point[setting.length_name]) if horizon is None else value(horizon, setting.point)
    if not 0 <= cap < math.inf:
        raise Undecidable(f"the horizon {text(horizon)} is not a number of steps at {setting.name}")
    return math.ceil(cap)


def measure(
    formula: Formula,
    setting: Setting,
    run_seeds: Sequence[int],
    horizon: Amount | None,
    lasting: Amount | None = None,
    *,
    optional: bool = False,
    metered: bool = False,
) -> Asking[list[Measured]]:
    """Parameters that the trainer ignores go into the formula, so settings that differ in them share runs.

    Among `optional` runs, one that crashed is answered by its `Crashed`.
    """
    point = setting.point
    others = {name: number for name, number in point.items() if name not in setting.trainer.parameters}
    patience = None if lasting is None else steps(lasting, setting)
    measurement = Measurement(pinned(expanded(formula), others), steps(horizon, setting), patience, metered)
    return (yield [Request(setting.run(seed), measurement, optional, point) for seed in run_seeds])


def calibration_round() -> Asking[None]:
    """Sit out the round in which constants are calibrated. Runs are shared only within a round."""
    yield []


def doubts_of(results: Sequence[Measured]) -> str:
    counts = {reason: sum(each.doubt == doubt for each in results) for doubt, reason in DOUBTS.items()}
    return "; ".join(f"{count} of {len(results)} runs {reason}" for reason, count in counts.items() if count)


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


def needs_depths(regime: Regime | None, context: Context) -> bool:
    return regime == "inside" and context.assumption is not None and context.assumption.hides_constants
