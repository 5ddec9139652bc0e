"""How far real runs are from their flow, as a parameter falls."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from theorycheck.errors import InputError
from theorycheck.runs.flows.path import Lost, Path
from theorycheck.runs.flows.trainer import FlowTrainer
from theorycheck.runs.trainer import Array, Demand, Diverged, Stretch, Traits, Values, traits_of
from theorycheck.terms.symbols import Observable

PARTS = ("first steps", "early", "late")
"""Of a run. What is fast, as a momentum is, joins the flow only after the first steps. And a flow that rests
in the wrong place would hide behind a large early distance."""

_FIRST_STEPS = (0, 1, 2, 4)
_TIMES = 16

_Seen = dict[tuple[str, float], Array]
"""By name and by the flow's time."""
_Part = dict[float, int]
"""The step that each of its times is."""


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


def _times_of(observable: Observable, part: _Part) -> list[float]:
    """An estimate is often costly, and is compared at the end of each part."""
    return [max(part)] if observable.uncertainty or observable.fixed else list(part)


def _wanted(observables: Iterable[Observable], parts: Iterable[_Part]) -> list[tuple[float, str]]:
    pairs = ((time, each) for part in parts for each in observables for time in _times_of(each, part))
    return sorted({(time, name) for time, x in pairs for name in (x.name, x.uncertainty) if name})


def _distance(observable: Observable, part: _Part, flow: _Seen, real: _Seen) -> float:
    """The root mean square, beyond any uncertainty."""
    name, gaps = observable.name, []
    for time in _times_of(observable, part):
        if (name, time) not in real or (name, time) not in flow:
            return math.nan
        if (shape := real[name, time].shape) != (other := flow[name, time].shape):
            raise InputError(f"{name} has shape {shape} in the trainer, and {other} in its flow")
        leeway = sum(each[observable.uncertainty, time] for each in (flow, real) if observable.uncertainty)
        gaps.append(np.mean(np.maximum(np.abs(real[name, time] - flow[name, time]) - leeway, 0) ** 2))
    return float(np.sqrt(np.mean(gaps)))


def _size(observable: Observable, parts: Sequence[_Part], flow: _Seen) -> float:
    """Its root mean square on the flow."""
    keys = ((observable.name, time) for part in parts for time in _times_of(observable, part))
    return float(np.sqrt(np.mean([np.mean(flow[key] ** 2) for key in keys if key in flow] or 0)))


@dataclass(frozen=True)
class Approach:
    """A trainer whose observables are distances, over their size. Time 3k + j is part j at rung k.

    A rung is a value of the parameter that `falls`, with the steps that make one unit of the flow's time.
    Where a run diverged or ended early, there is no number. `length` is the parameter that caps a run.
    """

    flow: FlowTrainer
    falls: str
    length: str
    rungs: tuple[tuple[Fraction, float], ...]
    window: float
    rough: bool = False
    """Whether the rough solution will do, as it does for ranking seeds."""

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.flow.parameters

    @property
    def traits(self) -> Traits:
        return replace(traits_of(self.flow.real), trainer=self, at_face_value=None, finer=None)

    def validate(self, values: Values) -> None:
        self.flow.validate(values)

    def memory(self, values: Values) -> int:
        return self.flow.memory(values)

    def step_cost(self, values: Values) -> float:
        return self.flow.real.step_cost(values) * self.window * self.rungs[-1][1] / len(self.rungs)

    def _parts(self, unit: float) -> list[_Part]:
        """Near whole steps of the first rung, so that every rung has nearly the same times."""
        coarse = self.rungs[0][1]
        last = max(round(self.window * coarse), 2)
        spans = np.geomspace(1, last / 2, _TIMES), np.linspace(last / 2, last, _TIMES)
        steps = [_FIRST_STEPS, *([round(round(each) * unit / coarse) for each in span] for span in spans)]
        return [{float(f"{step / unit:.13g}"): step for step in part} for part in steps]

    def _of_the_flow(self, values: Values, seed: int, wanted: Sequence[tuple[float, str]]) -> _Seen:
        path = Path(self.flow.motion(values, seed), wanted[-1][0], rough=self.rough)
        seen: _Seen = {}
        with suppress(Lost):
            for time, pairs in itertools.groupby(wanted, lambda pair: pair[0]):
                sight = path.at(time)
                seen |= {(name, time): sight[name] for _, name in pairs}
        return seen

    def _of_a_run(self, rung: int, values: Values, seed: int, demand: Demand) -> _Seen:
        (size, unit), real = self.rungs[rung], self.flow.real
        parts = self._parts(unit)
        steps = {time: step for part in parts for time, step in part.items()}
        too_large = size > values[self.falls] and (rung + 1 < len(self.rungs) or not rung)
        values = {**values, self.falls: size, self.length: Fraction(max(steps.values()))}
        waiting, seen = _wanted(demand.observables, parts)[::-1], {}
        # A step that is larger than the suite's own may be too much for its trainer.
        with suppress(Diverged, *[InputError] * too_large):
            for stretch in real.run({name: values[name] for name in real.parameters}, seed, demand):
                while waiting and steps[waiting[-1][0]] < stretch.stop:
                    time, name = waiting.pop()
                    seen[name, time] = np.array(stretch.at(name, steps[time]), dtype=float)
                if not waiting:
                    break
        return seen

    def run(self, values: Values, seed: int, series: frozenset[str]) -> Iterator[Stretch]:
        observables = series.observables if isinstance(series, Demand) else frozenset()
        parts = [self._parts(unit) for _, unit in self.rungs]
        flow = self._of_the_flow(values, seed, _wanted(observables, itertools.chain(*parts)))
        sizes = {each: _size(each, parts[-1][1:], flow) for each in observables}
        for rung, of_rung in enumerate(parts):
            with np.errstate(all="ignore"):
                real = self._of_a_run(rung, values, seed, Demand(lambda _: frozenset(), observables))
                gaps = [{each: _distance(each, part, flow, real) for each in sizes} for part in of_rung]
            # What is 0 on the flow has the size of its first distance, so that a tiny one is not overlooked.
            sizes = {each: size or np.nan_to_num(gaps[-1][each]) for each, size in sizes.items()}
            distances = [{each: gap / (sizes[each] or 1) for each, gap in part.items()} for part in gaps]
            for row, of_part in enumerate(distances, start=rung * len(PARTS)):
                found = {
                    name: np.full([1] * len(each.axes), number)
                    for each, distance in of_part.items()
                    for name, number in ((each.uncertainty, 0.0), (each.name, distance))
                    if name
                }
                yield _Distances(row, found)
