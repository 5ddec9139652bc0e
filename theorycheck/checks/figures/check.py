"""What every check of a figure does: it readies its setting for this machine, and says how it was run."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import sympy

from theorycheck.checks.check import Asking, Context, Judgement, sentence
from theorycheck.checks.phrased import Phrased
from theorycheck.checks.sampling.samples import calibration_round
from theorycheck.checks.sampling.sweep import Sweep
from theorycheck.errors import InputError
from theorycheck.runs.data.dataset import MissingData
from theorycheck.runs.machine.equipment import equipment_of
from theorycheck.runs.trainer import Trainer
from theorycheck.settings.setting import Setting
from theorycheck.terms.formula import Quantity
from theorycheck.terms.operators import closed
from theorycheck.terms.symbols import Parameter


def require_varied(check: str, parameter: Parameter, values: Sequence[object], on: Setting) -> None:
    """A parameter that the setting lacks would be varied to no effect."""
    if parameter not in on.values:
        raise InputError(f"{check} varies {parameter.name}, which setting {on.name} does not have")
    if not values:
        raise InputError(f"{check} needs values for {parameter.name}")


def require_quantity(check: str, name: str, quantity: Quantity) -> None:
    if not isinstance(closed(quantity, name), sympy.Expr):
        raise InputError(f"{check} needs a quantity, not the relation {quantity}")


@dataclass(frozen=True, eq=False)
class FigureCheck(Phrased):
    @property
    @abstractmethod
    def _setting(self) -> Setting: ...

    @abstractmethod
    def _judge_at(self, setting: Setting, context: Context) -> Asking[Judgement]:
        """`setting` is its own, ready to run on this machine."""

    def judge(self, context: Context) -> Asking[Judgement]:
        def judge_with(trainer: Trainer) -> Asking[Judgement]:
            return self._judge_at(replace(self._setting, trainer=trainer), context)

        try:
            trainer = context.machine.equip(self._setting.trainer, judge_with)
        except MissingData as missing:
            return Judgement("skipped", sentence(str(missing)), measured="not run: no data")
        yield from calibration_round()
        found = yield from judge_with(trainer)
        if equipment := equipment_of(trainer):
            provenance = sentence(f"run on {equipment.hardware}, with {equipment.data.extent()}")
            return replace(found, summary=f"{found.summary} {provenance}")
        return found


@dataclass(frozen=True, eq=False, kw_only=True)
class GridCheck(FigureCheck):
    """A statement about one setting. `left_out` and `untried` are as in an `Experiment`."""

    on: Setting
    left_out: Sweep = field(default_factory=dict)
    untried: Sequence[str] = ()

    def __post_init__(self) -> None:
        for parameter, values in self.left_out.items():
            require_varied(self.id, parameter, values, self.on)
            if len(set(map(parameter.read, values))) < len(values):
                raise InputError(f"{self.id} has a value of {parameter.name} twice")

    @property
    def _setting(self) -> Setting:
        return self.on
