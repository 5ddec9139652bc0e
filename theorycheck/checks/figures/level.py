"""What a figure says of one curve: that it ends near zero, stays around a value, or grows by some factor."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

import sympy

from theorycheck.account.account import Account
from theorycheck.checks.check import Asking, Context, Judgement, together
from theorycheck.checks.figures.check import (
    Case,
    GridCheck,
    each_figure,
    one_choice_of,
    outcome_among,
    passing,
    require_quantity,
    span,
    written,
)
from theorycheck.checks.figures.evidence import CaseMean, OnSeeds
from theorycheck.checks.figures.rule import PerSeed, judge_mean, judge_over_choices
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import PASS_LEVEL, SOUND_RUNS, unsettled
from theorycheck.checks.sampling.placing import regime_of
from theorycheck.checks.sampling.samples import doubts_of, measure, seeds
from theorycheck.checks.sampling.sweep import cases_of
from theorycheck.errors import InputError
from theorycheck.runs.request import Measured
from theorycheck.settings.setting import Setting
from theorycheck.terms.formula import Quantity
from theorycheck.terms.printing.phrase import NewLine, Phrase, Written, for_each, plain, sign
from theorycheck.terms.printing.plain import figure
from theorycheck.terms.symbols import Number, read_number

_MEAN = sympy.Symbol("mean")


class Levels(OnSeeds):
    shape = "levels"

    levels: Sequence[CaseMean]

    def account(self, judgement: Judgement) -> Account:
        failed = judgement.verdict == "fail"
        return Account(
            decisive=f"{self.means('mean of', self.levels)}.",
            place=self.start() if failed else "",
            witness=self.refutation("mean of", self.levels) if failed else [],
            sections=[self.setting_section(), self.cases_section("Means over seeds", self.levels)],
        )


def _worded(mean: Mean) -> str:
    return f"{figure(mean.value)} ± {mean.reach(PASS_LEVEL):.2g}"


@dataclass(frozen=True, eq=False)
class Level(GridCheck):
    """Is the mean over `seeds` runs of a quantity `above` one number, `below` another, or both?

    `outcomes` are the fair readings of the quantity, by name. A verdict needs all of them to agree, at every
    value in `left_out`. For one arm of an experiment, give that arm's setting: the two share their runs.
    `on`, `left_out` and `untried` are as in an `Experiment`.
    """

    outcomes: Mapping[str, Quantity]
    _: KW_ONLY
    seeds: int
    above: Number | None = None
    below: Number | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.outcomes, Mapping) or not self.outcomes:
            raise InputError(f'{self.id} needs its quantities by name, as in {{"the loss": loss.at(steps)}}')
        for name, quantity in self.outcomes.items():
            require_quantity(self.id, name, quantity)
        if self.seeds < 2:
            raise InputError(f"{self.id} needs at least 2 seeds")
        if self.above is None and self.below is None:
            raise InputError(f"{self.id} needs `above`, `below` or both")
        if self._limits[0] >= self._limits[1]:
            raise InputError(f"{self.id} asks for a value above {self.above} and below {self.below}")

    @property
    def _limits(self) -> tuple[float, float]:
        return (
            -math.inf if self.above is None else float(read_number("above", self.above)),
            math.inf if self.below is None else float(read_number("below", self.below)),
        )

    def _band(self) -> Phrase:
        if self.below is None:
            return [_MEAN, sign(">"), Written(self.above)]
        floor = [] if self.above is None else [Written(self.above), sign("<")]
        return [*floor, _MEAN, sign("<"), Written(self.below)]

    def phrase(self) -> Phrase:
        return [
            *(*self._band(), *for_each(self.left_out), NewLine()),
            *(_MEAN, f" = mean over seeds of the outcome at {self.on.name}", NewLine()),
            *outcome_among(list(self.outcomes.values())),
        ]

    def _case(self, at: Mapping[str, str], outcome: str, results: Sequence[Measured]) -> Case:
        if doubts := doubts_of(results):
            return Case(at, outcome, None, unsettled(doubts, by=SOUND_RUNS))
        found = PerSeed([each.value for each in results])
        return Case(at, outcome, found.mean, judge_mean(found, *self._limits, by="more seeds"))

    def _judge_at(self, setting: Setting, context: Context) -> Asking[Judgement]:
        run_seeds, points = seeds(context, self.seeds), cases_of(self.left_out)
        wanted = [(point, name) for name in self.outcomes for point in points]
        regime = regime_of([setting.but(point) for point in points], context)
        answers = yield from together(
            [measure(self.outcomes[name], setting.but(point), run_seeds, None) for point, name in wanted]
        )
        cases = [
            self._case(written(point), name, results)
            for (point, name), results in zip(wanted, answers, strict=True)
        ]
        ruling = judge_over_choices([(case.choices, case.ruling) for case in cases], self.untried)
        means = span((case.mean.value for case in cases if case.mean), figure)
        measured = f"mean = {means} over {self.seeds} seeds; {plain(self._band())} {passing(cases)}"
        figures = each_figure(f"a mean over {self.seeds} seeds", cases, _worded)
        levels = [case.evidence([x.value for x in each]) for case, each in zip(cases, answers, strict=True)]
        return Judgement.of(
            ruling,
            ruling.reason,
            *figures,
            one_choice_of(self.untried),
            basis="runs",
            measured=measured if means else "nothing usable",
            regime=regime,
            evidence=Levels.at(setting, run_seeds, levels=levels),
        )
