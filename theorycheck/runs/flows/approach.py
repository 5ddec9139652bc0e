"""How far real runs are from their flow, as a parameter falls."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from theorycheck.errors import InputError
from theorycheck.runs.flows.path import Lost, Path
from theorycheck.runs.flows.trainer import FlowTrainer
from theorycheck.runs.trainer import Array, Demand, Diverged, Stretch, Traits, Values, traits_of
from theorycheck.terms.symbols import Observable

PARTS = ("early", "late")
"""Of the window. A flow that comes to rest in the wrong place would hide behind a large early distance."""

_TIMES = 16
_OF_AN_ESTIMATE = slice(_TIMES // 2 - 1, None, _TIMES // 2)
"""An estimate is often costly, and is compared at two times of each part."""

_Seen = dict[tuple[str, float], Array]
"""By name and by the flow's time."""


@dataclass(frozen=True)
class _Distances:
    start: int
    found: Mapping[str, Array]

    @property
    def stop(self) -> int:
        return self.start + 1

    def at(self, name: str, t: int) -> Array:
        return self.found[name]

    def series(self, name: str) -> Array:
        return self.found[name][None]


def _times_of(observable: Observable, part: Sequence[float]) -> Sequence[float]:
    return part[_OF_AN_ESTIMATE] if observable.uncertainty else part[:1] if observable.fixed else part


def _distance(observable: Observable, part: Sequence[float], flow: _Seen, real: _Seen) -> float:
    """The root mean square, beyond any uncertainty, over that of the flow's own values at all times."""
    name, gaps = observable.name, []
    for time in _times_of(observable, part):
        if (name, time) not in real or (name, time) not in flow:
            return math.nan
        if (shape := real[name, time].shape) != (other := flow[name, time].shape):
            raise InputError(f"{name} has shape {shape} in the trainer, and {other} in its flow")
        leeway = sum(each[observable.uncertainty, time] for each in (flow, real) if observable.uncertainty)
        gaps.append(np.mean(np.maximum(np.abs(real[name, time] - flow[name, time]) - leeway, 0) ** 2))
    size = np.mean([np.mean(each**2) for key, each in flow.items() if key[0] == name])
    return float(np.sqrt(np.mean(gaps) / (size or 1)))


@dataclass(frozen=True)
class Approach:
    """A trainer whose observables are distances. Time 2k is the early part at rung k, and 2k + 1 the late.

    A rung is a value of the parameter that `falls`, with the steps that make one unit of the flow's time.
    Where a run diverged or ended early, there is no number. `length` is the parameter that caps a run.
    """

    flow: FlowTrainer
    falls: str
    length: str
    rungs: tuple[tuple[Fraction, float], ...]
    window: float

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.flow.parameters

    @property
    def traits(self) -> Traits:
        return replace(traits_of(self.flow.real), trainer=self, at_face_value=None)

    def validate(self, values: Values) -> None:
        self.flow.validate(values)

    def memory(self, values: Values) -> int:
        return self.flow.memory(values)

    def step_cost(self, values: Values) -> float:
        return self.flow.real.step_cost(values) * self.window * self.rungs[-1][1] / len(self.rungs)

    def _parts(self) -> list[list[float]]:
        """They are whole steps of the first rung, and so of the others."""
        unit = self.rungs[0][1]
        last = max(round(self.window * unit), 2)
        steps = np.geomspace(1, last / 2, _TIMES), np.linspace(last / 2, last, _TIMES)
        return [[round(each) / unit for each in part] for part in steps]

    def _of_the_flow(self, values: Values, seed: int, wanted: Sequence[tuple[float, str]]) -> _Seen:
        path = Path(self.flow.motion(values, seed), wanted[-1][0])
        seen: _Seen = {}
        with suppress(Lost):
            for time, pairs in itertools.groupby(wanted, lambda pair: pair[0]):
                sight = path.at(time)
                seen |= {(name, time): sight[name] for _, name in pairs}
        return seen

    def _of_a_run(
        self, rung: int, values: Values, seed: int, wanted: Sequence[tuple[float, str]], demand: Demand
    ) -> _Seen:
        (size, unit), real = self.rungs[rung], self.flow.real
        values = {**values, self.falls: size, self.length: Fraction(round(wanted[-1][0] * unit))}
        waiting, seen = list(wanted)[::-1], {}
        # A step that is larger than the suite's own may be too much for its trainer.
        with suppress(Diverged, *[InputError] * (rung < len(self.rungs) - 1)):
            for stretch in real.run({name: values[name] for name in real.parameters}, seed, demand):
                while waiting and (step := round(waiting[-1][0] * unit)) < stretch.stop:
                    time, name = waiting.pop()
                    seen[name, time] = np.array(stretch.at(name, step), dtype=float)
                if not waiting:
                    break
        return seen

    def run(self, values: Values, seed: int, series: frozenset[str]) -> Iterator[Stretch]:
        observables = series.observables if isinstance(series, Demand) else frozenset()
        parts, demand = self._parts(), Demand(lambda _: frozenset(), observables)
        wanted = sorted(
            {
                (time, name)
                for each in observables
                for part in parts
                for time in _times_of(each, part)
                for name in filter(None, (each.name, each.uncertainty))
            }
        )
        flow = self._of_the_flow(values, seed, wanted)
        for rung in range(len(self.rungs)):
            with np.errstate(all="ignore"):
                real = self._of_a_run(rung, values, seed, wanted, demand)
                distances = [{x: _distance(x, part, flow, real) for x in observables} for part in parts]
            for row, of_part in enumerate(distances, start=rung * len(PARTS)):
                found = {
                    name: np.full([1] * len(each.axes), number)
                    for each, distance in of_part.items()
                    for name, number in ((each.uncertainty, 0.0), (each.name, distance))
                    if name
                }
                yield _Distances(row, found)
