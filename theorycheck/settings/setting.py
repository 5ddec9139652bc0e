"""A setting is a trainer with a value for each parameter. A family is one setting for each depth."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from typing import Any, Self

from sympy import Le, Rational

from theorycheck.errors import InputError
from theorycheck.language.operators import expanded
from theorycheck.language.symbols import Number, Parameter, write_number
from theorycheck.language.values import Point, holds
from theorycheck.runs.request import Run
from theorycheck.runs.trainer import Trainer
from theorycheck.settings.assumption import Assumption


class NoPoint(InputError):
    """No point satisfies what was asked, or the search found none."""

    def __init__(self, explanation: str, conflict: Sequence[str]) -> None:
        super().__init__(explanation)
        self.conflict = tuple(conflict)


@dataclass(frozen=True, eq=False)
class _Named:
    name: str
    trainer: Trainer
    values: Mapping[Parameter, Number]
    _: KW_ONLY
    about: str = ""

    def __post_init__(self) -> None:
        self.point  # noqa: B018  A bad value is refused where it is written.

    @property
    def point(self) -> Point:
        return {parameter.name: parameter.read(value) for parameter, value in self.values.items()}

    def but(self, changes: Mapping[Parameter, Number]) -> Self:
        """The same, with some values changed."""
        return replace(self, values={**self.values, **changes})


@dataclass(frozen=True, eq=False)
class Setting(_Named):
    """Values as text or fractions, never floats: `Setting("demo", trainer, {n: 200, eta: "0.5"})`."""

    def run(self, seed: int) -> Run:
        point = self.point
        if missing := [name for name in self.trainer.parameters if name not in point]:
            raise InputError(f"setting {self.name} has no value for {', '.join(missing)}")
        return Run(self.trainer, tuple((name, point[name]) for name in self.trainer.parameters), seed)

    def written(self) -> dict[str, str]:
        """Each value exactly, in a form that `--set` reads."""
        return {name: write_number(value) for name, value in sorted(self.point.items())}


@dataclass(frozen=True, eq=False, kw_only=True)
class Family(_Named):
    """The cheapest setting inside an assumption at each depth, with `values` held and `given` satisfied.

    `logs` lists quantities, beyond the parameters, whose logarithms a tilde may hide.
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
        """In decimals wherever there is room, so that the point stays inside when it is saved as floats."""
        written_out = {name: expanded(relation) for name, relation in constraints.items()}
        found = self._cheapest(written_out)
        awkward = {
            each for each, number in found.items() if each not in self.values and not _is_float(number)
        }
        if awkward:
            with suppress(NoPoint):
                roomy = self._cheapest({name: _roomier(each, awkward) for name, each in written_out.items()})
                rounded = {
                    each: number
                    if each in self.values or _is_float(number)
                    else Fraction(f"{float(number):.4g}")
                    for each, number in roomy.items()
                }
                point = {each.name: number for each, number in rounded.items()}
                if all(holds(relation, point) for relation in written_out.values()):
                    found = rounded
        return Setting(self.name, self.trainer, {**found, **self.values}, about=self.about)

    def _cheapest(self, constraints: Mapping[str, Any]) -> dict[Parameter, Fraction]:
        from theorycheck.symbolic.feasible.solve import Infeasible, find_point

        symbols = set().union(*(relation.free_symbols for relation in constraints.values()))
        found = find_point(
            constraints,
            integers=[symbol for symbol in symbols if symbol.whole],
            minimise=[cost for cost in map(expanded, self.inside.cheapest) if cost.free_symbols <= symbols],
            held={symbol: symbol.read(value) for symbol, value in self.values.items() if symbol in symbols},
        )
        if isinstance(found, Infeasible):
            raise NoPoint(found.explanation.replace("**", "^"), found.conflict)
        return found.values


def _is_float(number: Fraction) -> bool:
    return number.denominator == 1 or Fraction(repr(float(number))) == number


def _roomier(relation: Any, around: set[Parameter]) -> Any:
    """With room for rounding those parameters to four digits."""
    if relation.rel_op == "==" or not relation.free_symbols & around:
        return relation
    return Le(Rational(1002, 1000) * relation.lts, relation.gts, evaluate=False)
