"""Real runs beside the flow, along a ladder in its parameter. What they may cost is fixed beforehand."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, partial

import numpy as np
import sympy

from theorycheck.checks.check import Asking, Context, together
from theorycheck.checks.limit.clock import Clock
from theorycheck.checks.limit.evidence import Approached, Distance
from theorycheck.checks.limit.rule import judge_fall
from theorycheck.checks.places import place_of
from theorycheck.checks.sampling.samples import measure, seeds
from theorycheck.runs.flows.approach import PARTS, Approach
from theorycheck.runs.trainer import Array, is_seeded, traits_of
from theorycheck.settings.setting import Setting
from theorycheck.terms.operators import at, max_over
from theorycheck.terms.symbols import Observable
from theorycheck.terms.values import value

_SHARE = 1 / 8
"""Of the profile's budget."""
_FEWEST_RUNGS, _MOST_RUNGS = 5, 12
_FEWEST_STEPS = 8
"""In a unit of the flow's time, if the ladder has to start above the setting's own value."""
_LEAST_WINDOW = 8
_SEEDS = (3, 6, 12)

_Rungs = tuple[tuple[Fraction, float], ...]


@dataclass(frozen=True)
class Comparison:
    """At a `setting` with a `FlowTrainer`, for a claim whose last time is `window`, in units."""

    setting: Setting
    clock: Clock
    window: float
    observables: Sequence[Observable]
    at_the_start: Sequence[Observable]
    """Those that the claim reads in the first steps."""
    context: Context

    def _rungs(self, first: int, count: int) -> _Rungs:
        falls, point = self.clock.flow.falls.name, self.setting.point
        sizes = (point[falls] / Fraction(2) ** k for k in range(first, first + count))
        return tuple((each, value(self.clock.flow.unit, {**point, falls: each})) for each in sizes)

    @cached_property
    def _work(self) -> Callable[[float], float]:
        """Of a real run of so many steps. Planning asks for the same ones many times."""
        return cache(partial(traits_of(self.setting.trainer.real).work, self.setting.point))

    def _share(self, rungs: _Rungs, window: float, runs: int = _SEEDS[0]) -> float:
        """Of the budget."""
        work = sum(self._work(window * unit) for _, unit in rungs)
        return work * (runs if is_seeded(self.setting.trainer.real) else 1) / self.context.profile.work

    def _planned(self, finer: int, share: float) -> Approach:
        """As much of the window as can be afforded, from as near the setting's own value; then more rungs."""
        first, window = 0, self.window
        while self._rungs(first, 1)[0][1] * window < _FEWEST_STEPS:
            first += 1
        while self._share(self._rungs(first, _FEWEST_RUNGS), window) > _SHARE:
            if self._rungs(first - 1, 1)[0][1] < _FEWEST_STEPS:
                break
            first -= 1
        rungs = self._rungs(first + finer, _MOST_RUNGS)
        while window > _LEAST_WINDOW and self._share(rungs[: _FEWEST_RUNGS + 1], window) > _SHARE:
            window = 2.0 ** math.ceil(math.log2(window) - 1)
        while len(rungs) > _FEWEST_RUNGS and self._share(rungs, window) > share:
            rungs = rungs[:-1]
        falls = self.clock.flow.falls.name
        return Approach(self.setting.trainer, falls, self.setting.length_name, rungs, window)

    def _table(self, approach: Approach, run_seeds: Sequence[int]) -> Asking[Array]:
        """Observables by rungs by parts by seeds."""
        rows, beside = len(approach.rungs) * len(PARTS), replace(self.setting, trainer=approach)
        ones = (max_over(each, *each.axes) if each.axes else each for each in self.observables)
        cells = (at(one, row) for one in ones for row in range(rows))
        found = yield from together([measure(each, beside, run_seeds, sympy.Integer(rows)) for each in cells])
        shape = len(self.observables), len(approach.rungs), len(PARTS), len(run_seeds)
        return np.array([[each.value for each in cell] for cell in found]).reshape(shape)

    def _worst_first(self, approach: Approach, judged: Sequence[int]) -> Asking[list[int]]:
        """A flow can be wrong for some starts only. So each seed gets one run, on an affordable rung."""
        rungs = approach.rungs
        cheap = (
            k
            for k in range(len(rungs))
            if self._share(rungs[k : k + 1], approach.window, len(judged)) <= _SHARE
        )
        for rung in rungs[max(cheap, default=0) :] if len(judged) > _SEEDS[0] else ():
            table = yield from self._table(replace(approach, rungs=(rung,), rough=True), judged)
            if np.isfinite(distances := table[:, 0, 1:]).all(axis=(0, 1)).mean() > 0.5:
                typical = np.nanmedian(distances, axis=2, keepdims=True) + 1e-3
                worst = np.nan_to_num(distances / typical, nan=np.inf).max(axis=(0, 1))
                return [judged[k] for k in np.argsort(-worst, kind="stable")]
        return list(judged)

    def _climbed(self, approach: Approach, judged: Sequence[int]) -> Asking[Approached]:
        sizes, seeded = np.array([float(each) for each, _ in approach.rungs]), traits_of(approach).seeded
        ordered = yield from self._worst_first(approach, judged if seeded else ())
        ordered = list(dict.fromkeys([*ordered, *seeds(self.context, _SEEDS[-1])]))
        for count in _SEEDS if seeded else (1,):
            tables = yield from self._table(approach, ordered[:count])
            distances = [
                Distance(
                    observable=observable.name,
                    part=part,
                    distances=table[:, index].max(axis=1).tolist(),
                    **vars(judge_fall(sizes, table[:, index], self.clock.flow.rate)),
                )
                for observable, table in zip(self.observables, tables, strict=True)
                for index, part in enumerate(PARTS)
                if index or observable in self.at_the_start
            ]
            if {each.verdict for each in distances} - {"pass"} != {"inconclusive"}:
                break
        place = place_of(self.setting, self.context)
        return Approached(
            **place, sizes=list(sizes), window=approach.window, seeds=count, distances=distances
        )

    def approached(self, judged: Sequence[int], *, longer: bool) -> Asking[Approached]:
        """On the worst of the `judged` seeds. A `longer` ladder may have the whole budget.

        If its first rungs are too coarse to run, it starts lower.
        """
        for finer in (0, 4, 8):
            found = yield from self._climbed(self._planned(finer, 1 if longer else _SHARE), judged)
            own = self.setting.point[self.clock.flow.falls.name]
            if found.sizes[0] <= own or all(each.verdict != "error" for each in found.distances):
                break
        return found
