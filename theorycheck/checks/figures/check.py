"""What every check of a figure does: it readies its setting for this machine, and words its cases."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import sympy

from theorycheck.account.words import assignments
from theorycheck.checks.check import Asking, Context, Judgement, sentence
from theorycheck.checks.figures.evidence import CaseMean
from theorycheck.checks.phrased import Phrased
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import Ruling
from theorycheck.checks.sampling.samples import calibration_round
from theorycheck.checks.sampling.sweep import Changes, Sweep
from theorycheck.errors import InputError
from theorycheck.runs.data.dataset import MissingData
from theorycheck.runs.machine.equipment import equipment_of
from theorycheck.runs.trainer import Trainer
from theorycheck.settings.setting import Setting
from theorycheck.terms.formula import Quantity
from theorycheck.terms.operators import closed
from theorycheck.terms.printing.phrase import Phrase, one_of, where
from theorycheck.terms.symbols import Parameter, write_number

OUTCOME = sympy.Symbol("outcome")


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


@dataclass(frozen=True)
class Case:
    at: Mapping[str, str]
    outcome: str
    mean: Mean | None
    ruling: Ruling
    detail: str = ""

    @property
    def choices(self) -> dict[str, str]:
        """The choice among fair readings of the outcome stands beside the parameters left out."""
        return {**self.at, "the outcome measured": self.outcome}

    def words(self, worded: Callable[[Mean], str]) -> str:
        found = worded(self.mean) if self.mean else "no value"
        found += f" at {assignments(self.at)}" * bool(self.at) + f" ({self.detail})" * bool(self.detail)
        return ", ".join(filter(None, [found, self.ruling.reason]))

    def evidence(self, values: Sequence[float] | None = None) -> CaseMean:
        return CaseMean(
            at=self.at,
            outcome=self.outcome,
            values=values,
            mean=self.mean.value if self.mean else None,
            standard_error=self.mean.error if self.mean else None,
            ruling=self.ruling.reason or None,
        )


def each_figure(quantity: str, cases: Sequence[Case], worded: Callable[[Mean], str]) -> list[str]:
    """Clauses: what the figures are, and then those of each outcome."""
    return [
        f"each figure is {quantity}, and ± reaches its one-sided 95% bounds",
        *(
            f"{outcome}: {'; '.join(case.words(worded) for case in cases if case.outcome == outcome)}"
            for outcome in dict.fromkeys(case.outcome for case in cases)
        ),
    ]


def passing(cases: Sequence[Case]) -> str:
    return f"in {sum(case.ruling.verdict == 'pass' for case in cases)} of {len(cases)} cases"


def span(numbers: Iterable[float], worded: Callable[[float], str]) -> str:
    """From the least to the most. It is empty if there are none."""
    rising = sorted(numbers)
    return " to ".join(dict.fromkeys(map(worded, rising[:1] + rising[-1:])))


def written(changes: Changes) -> dict[str, str]:
    return {each.name: write_number(each.read(number)) for each, number in changes.items()}


def outcome_among(outcomes: Sequence[Quantity]) -> Phrase:
    return [*one_of(OUTCOME, outcomes), *where(*outcomes)]


def one_choice_of(untried: Sequence[str]) -> str:
    return f"we tried one choice only of {', '.join(untried)}" if untried else ""
