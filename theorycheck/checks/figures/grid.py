"""A statement about one setting, tried at each combination of the values that a paper leaves out."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sympy

from theorycheck.checks.check import Asking, Context, Judgement, sentence
from theorycheck.checks.figures.words import one_choice_of, provenance, skipped_for
from theorycheck.checks.phrased import Phrased
from theorycheck.checks.sampling.samples import calibration_round
from theorycheck.checks.sampling.sweep import Sweep
from theorycheck.errors import InputError
from theorycheck.runs.data.dataset import MissingData
from theorycheck.runs.trainer import Trainer
from theorycheck.settings.setting import Setting
from theorycheck.terms.operators import closed
from theorycheck.terms.symbols import Parameter


def require_varied(check: str, parameter: Parameter, values: Sequence[object], on: Setting) -> None:
    """A parameter that the setting lacks would be varied to no effect."""
    if parameter not in on.values:
        raise InputError(f"{check} varies {parameter.name}, which setting {on.name} does not have")
    if not values:
        raise InputError(f"{check} needs values for {parameter.name}")


def require_quantity(check: str, name: str, quantity: Any) -> None:
    if not isinstance(closed(quantity, name), sympy.Expr):
        raise InputError(f"{check} needs a quantity, not the relation {quantity}")


@dataclass(frozen=True, eq=False, kw_only=True)
class GridCheck(Phrased):
    """`left_out` and `untried` are as in an `Experiment`."""

    on: Setting
    left_out: Sweep = field(default_factory=dict)
    untried: Sequence[str] = ()

    def __post_init__(self) -> None:
        for parameter, values in self.left_out.items():
            require_varied(self.id, parameter, values, self.on)
            if len(set(map(parameter.read, values))) < len(values):
                raise InputError(f"{self.id} has a value of {parameter.name} twice")

    @abstractmethod
    def _judge_at(self, setting: Setting, context: Context) -> Asking[Judgement]:
        """`setting` is `on`, ready to run on this machine."""

    def judge(self, context: Context) -> Asking[Judgement]:
        def wanted(trainer: Trainer) -> Asking[Judgement]:
            return self._judge_at(replace(self.on, trainer=trainer), context)

        try:
            setting = replace(self.on, trainer=context.machine.equip(self.on.trainer, wanted))
        except MissingData as missing:
            return skipped_for(missing)
        yield from calibration_round()
        found = yield from self._judge_at(setting, context)
        closing = sentence(one_choice_of(self.untried), provenance(setting))
        evidence = {"setting": setting.name, "parameters": setting.written(), **found.evidence}
        return replace(found, summary=f"{found.summary} {closing}".strip(), evidence=evidence)
