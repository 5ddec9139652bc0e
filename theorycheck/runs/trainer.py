"""What the engine needs of a trainer."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Values = Mapping[str, Fraction]

ROUNDING = 1e-12
"""The relative error allowed to an observable that training accumulates. Fixed ones are taken as exact."""

PYTHON_STEP = 2.5e4
"""The work of one step of a loop in Python, in the floating-point operations of a compiled one."""


class Diverged(Exception):
    """The state stopped being finite at `step`. Every earlier state has been yielded."""

    def __init__(self, step: int) -> None:
        super().__init__(f"diverged at step {step}")
        self.step = step


class Demand(frozenset[str]):
    """Every observable that a run may be asked for at each step. `needed` says which a stretch will be."""

    before: Callable[[float], frozenset[str]]
    observables: frozenset[Any]
    """Every `Observable` that is measured, at each step or not."""

    def __new__(cls, before: Callable[[float], frozenset[str]], observables: Iterable[Any] = ()) -> Self:
        series = super().__new__(cls, before(math.inf))
        series.before, series.observables = before, frozenset(observables)
        return series


def needed(series: frozenset[str], stop: int) -> frozenset[str]:
    """Those of `series` that the next stretch, which ends before `stop`, will be asked for."""
    return series.before(stop) if isinstance(series, Demand) else series


class Stretch(Protocol):
    """The states at times `start <= t < stop`. It is valid until the next one is asked for.

    It may have a method `rounding(name)`, which gives an observable's `Rounding`,
    and `require(name)`, which raises at the start of a run if it could never give that observable.
    """

    @property
    def start(self) -> int: ...

    @property
    def stop(self) -> int: ...

    def series(self, name: str) -> Array:
        """An observable at every time of the stretch, time first. The run was told to expect `name`."""

    def at(self, name: str, t: int) -> Array:
        """Any observable at one time of the stretch, expected or not."""


def is_seeded(trainer: object) -> bool:
    return bool(getattr(trainer, "seeded", True))


class Trainer(Protocol):
    """A deterministic map from parameters and a seed to an endless sequence of states.

    Instances are frozen dataclasses: their `repr` and their source code identify their runs in the store.
    One with no randomness may have `seeded = False`, and one whose runs end of themselves `ends = True`.
    """

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names that a run depends on."""

    def validate(self, values: Values) -> None:
        """Raise `InputError` for values that this trainer cannot run soundly."""

    def memory(self, values: Values) -> int:
        """About how many bytes one run needs."""

    def step_cost(self, values: Values) -> float:
        """About how many floating-point operations one step takes."""

    def run(self, values: Values, seed: int, series: frozenset[str]) -> Iterator[Stretch]:
        """Consecutive stretches from t = 0, until the caller stops or `Diverged` is raised.

        Neither the values nor the lengths of the stretches may depend on `series`. A trainer for which
        a series is costly can record only what is `needed`, stretch by stretch.
        """
