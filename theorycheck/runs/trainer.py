"""What the engine needs of a trainer."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Values = Mapping[str, Fraction]


class Diverged(Exception):
    """The state stopped being finite at `step`. Every earlier state has been yielded."""

    def __init__(self, step: int) -> None:
        super().__init__(f"diverged at step {step}")
        self.step = step


class Stretch(Protocol):
    """The states at times `start <= t < stop`. It is valid until the next one is asked for."""

    @property
    def start(self) -> int: ...

    @property
    def stop(self) -> int: ...

    def series(self, name: str) -> Array:
        """An observable at every time of the stretch, time first. The run was told to expect `name`."""

    def at(self, name: str, t: int) -> Array:
        """Any observable at one time of the stretch, expected or not."""


class Trainer(Protocol):
    """A deterministic map from parameters and a seed to an endless sequence of states.

    Instances are frozen dataclasses: their `repr` and their source code identify their runs in the store.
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

        Neither the values nor the lengths of the stretches may depend on `series`.
        """
