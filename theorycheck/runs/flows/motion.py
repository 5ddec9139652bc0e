"""What the function of a flow returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from numpy.typing import ArrayLike

from theorycheck.runs.trainer import Array


@dataclass(frozen=True, eq=False)
class Motion:
    """A state that moves from `start` with `velocity(state)`, in each unit of the flow's time.

    `observe(state)` gives the observables by name, as the trainer would at that state. `rest(state)` is a
    bound, for all later time, on how far any entry of the state can still move, or infinity. It is needed
    only if the state is too large to be followed to the end.
    """

    start: ArrayLike
    velocity: Callable[[Array], ArrayLike]
    observe: Callable[[Array], Mapping[str, ArrayLike]]
    rest: Callable[[Array], float] | None = None
