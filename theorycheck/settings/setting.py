"""A setting is a trainer with a value for each parameter. A family is one setting for each depth."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from theorycheck.errors import InputError
from theorycheck.profiles import profile_named
from theorycheck.runs.function import FunctionTrainer
from theorycheck.runs.request import Run
from theorycheck.runs.trainer import is_seeded
from theorycheck.settings.assumption import Assumption
from theorycheck.terms.symbols import Number, Parameter, write_number
from theorycheck.terms.values import Point


@dataclass(frozen=True, eq=False)
class _Named:
    name: str
    trainer: Any
    """A function (see docs/suites.md), or a `Trainer`."""
    values: Mapping[Parameter, Number]
    _: KW_ONLY
    about: str = ""
    needs: str = "quick"
    """The smallest profile that can afford runs here. Under a smaller one, their checks are skipped."""

    def __post_init__(self) -> None:
        profile_named(self.needs)
        if others := [each for each in self.values if not isinstance(each, Parameter)]:
            raise InputError(f"the keys of setting {self.name} are Parameters, and {others[0]!r} is not")
        if not hasattr(self.trainer, "step_cost") or isinstance(self.trainer, FunctionTrainer):
            function = getattr(self.trainer, "function", self.trainer)
            if not callable(function):
                raise InputError(f"the trainer of setting {self.name} must be a function, not {function!r}")
            given = {each.name: each for each in self.values}
            object.__setattr__(self, "trainer", FunctionTrainer.of(function, given, like=self.trainer))
        self._point  # noqa: B018  A bad value is refused where it is written.

    @property
    def point(self) -> Point:
        return dict(self._point)

    @cached_property
    def _point(self) -> Point:
        return {parameter.name: parameter.read(value) for parameter, value in self.values.items()}

    def but(self, changes: Mapping[Parameter, Number]) -> Self:
        """The same, with some values changed."""
        return replace(self, values={**self.values, **changes})


@dataclass(frozen=True, eq=False)
class Setting(_Named):
    """A `trainer` with `values` for its parameters: `Setting("demo", trainer, {n: 200, eta: "0.5"})`.

    Values are whole numbers, text or fractions, never floats. The trainer may be a function; see
    docs/suites.md. `about` describes the setting. Under a profile smaller than `needs`, checks on it are
    skipped.
    """

    def run(self, seed: int) -> Run:
        point = self.point
        if missing := [name for name in self.trainer.parameters if name not in point]:
            raise InputError(f"setting {self.name} has no value for {', '.join(missing)}")
        values = tuple((name, point[name]) for name in self.trainer.parameters)
        return Run(self.trainer, values, seed if is_seeded(self.trainer) else 0)

    def written(self) -> dict[str, str]:
        """Each value exactly, in a form that `--set` reads."""
        return {name: write_number(value) for name, value in sorted(self.point.items())}


@dataclass(frozen=True, eq=False, kw_only=True)
class Family(_Named):
    """The cheapest setting `inside` an assumption at each depth, with `values` held and `given` satisfied.

    `logs` lists quantities, beyond the parameters, whose logarithms a tilde may hide. `name`, `trainer`,
    `about` and `needs` are as in a `Setting`.
    """

    inside: Assumption
    given: Mapping[str, Any] = field(default_factory=dict)
    logs: Sequence[Any] = ()

    def with_constants(self, constants: Mapping[str, Fraction]) -> "Family":
        return replace(self, inside=self.inside.with_constants(constants))

    def constraints(self, depth: int) -> dict[str, Any]:
        return {**self.inside.relations(depth, self.point), **self.given}

    def at(self, depth: int) -> Setting:
        return self.solved(self.constraints(depth))

    def solved(self, constraints: Mapping[str, Any]) -> Setting:
        values = self.inside.cheapest_values(constraints, self.values)
        return Setting(self.name, self.trainer, values, about=self.about)
