"""The flow that a setting's trainer follows as one of its parameters falls to 0."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from theorycheck.errors import InputError
from theorycheck.runs.flows.motion import Motion
from theorycheck.terms.formula import Quantity
from theorycheck.terms.operators import closed
from theorycheck.terms.symbols import Observable, Parameter

_SLOWEST = 0.25


@dataclass(frozen=True, eq=False)
class Flow:
    """What a trainer follows as the parameter that `falls` goes to 0, with all else held. See `Limit`.

    `function` takes the other parameters and `seed` as a trainer does, and returns a `Motion`. `unit` is the
    number of steps in one unit of its time, such as `1 / eta`. A run's distance from it should fall as the
    parameter to the power `rate`: 1 without noise in the steps, and 0.5 with it. That is tested on the
    observables of each formula, and on those in `compare`.
    """

    function: Callable[..., Motion]
    _: KW_ONLY
    falls: Parameter
    unit: Quantity
    rate: float = 1
    compare: Sequence[Observable] = ()

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise InputError(f"a Flow takes a function that returns a Motion, not {self.function!r}")
        if not isinstance(self.falls, Parameter) or self.falls.whole:
            raise InputError(f"falls= takes a Parameter that is not whole, not {self.falls!r}")
        if (unit := closed(self.unit, "a flow's unit")).has(Observable) or not unit.has(self.falls):
            raise InputError(f"a flow's unit is a formula in the parameters, such as 1/{self.falls}")
        if not float(self.rate) >= _SLOWEST:
            raise InputError(f"a flow's rate must be at least {_SLOWEST}, or runs could not show it")
        if others := [each for each in self.compare if not isinstance(each, Observable)]:
            raise InputError(f"compare= takes a list of Observables, and {others[0]!r} is not one")
