"""What a figure says of one curve: that it ends near zero, stays around a value, or grows by some factor."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import sympy

from theorycheck.checks.check import Asking, Context, Judgement, sentence, together
from theorycheck.checks.figures.gaps import judge_over_choices
from theorycheck.checks.figures.grid import GridCheck, require_quantity
from theorycheck.checks.figures.levels import judge_level
from theorycheck.checks.figures.words import CHOICE_OF_OUTCOME, each_figure_is, listed, outcome_among, written
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import PASS_LEVEL, SOUND_RUNS, Ruling, unsettled
from theorycheck.checks.sampling.samples import doubts_of, measure, regime_of, seeds
from theorycheck.checks.sampling.sweep import cases_of
from theorycheck.errors import InputError
from theorycheck.runs.request import Measured
from theorycheck.settings.setting import Setting
from theorycheck.terms.phrase import NewLine, Phrase, Written, for_each, plain, sign
from theorycheck.terms.printing import figure
from theorycheck.terms.symbols import Number, read_number

_MEAN = sympy.Symbol("mean")


@dataclass(frozen=True)
class _Case:
    at: Mapping[str, str]
    outcome: str
    values: Sequence[float]
    mean: Mean | None
    ruling: Ruling

    def account(self) -> str:
        at = f" at {listed(self.at)}" if self.at else ""
        found = f"{figure(self.mean.value)} ± {self.mean.reach(PASS_LEVEL):.2g}" if self.mean else "no value"
        return f"{found}{at}, {self.ruling.reason}"

    def evidence(self) -> dict[str, Any]:
        mean = {"mean": self.mean.value, "standard_error": self.mean.error} if self.mean else {}
        found = {"at": self.at, "outcome": self.outcome, "values": self.values}
        return found | mean | {"ruling": self.ruling.reason}


@dataclass(frozen=True, eq=False)
class Level(GridCheck):
    """Is the mean over `seeds` runs of a quantity `above` one number, `below` another, or both?

    `outcomes` are the fair readings of the quantity, by name. A verdict needs all of them to agree, at every
    value in `left_out`. For one arm of an experiment, give that arm's setting: the two share their runs.
    `on`, `left_out` and `untried` are as in an `Experiment`.
    """

    outcomes: Mapping[str, Any]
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

    def _case(self, at: Mapping[str, str], outcome: str, results: Sequence[Measured]) -> _Case:
        values = [each.value for each in results]
        if doubts := doubts_of(results):
            return _Case(at, outcome, values, None, unsettled(doubts, by=SOUND_RUNS))
        return _Case(at, outcome, values, Mean.plain(values), judge_level(values, *self._limits))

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
        ruling = judge_over_choices(
            [({**case.at, CHOICE_OF_OUTCOME: case.outcome}, case.ruling) for case in cases], self.untried
        )
        accounts = [
            f"{name}: {'; '.join(case.account() for case in cases if case.outcome == name)}"
            for name in self.outcomes
        ]
        means = sorted(case.mean.value for case in cases if case.mean)
        span = " to ".join(dict.fromkeys(map(figure, means[:1] + means[-1:])))
        held = sum(case.ruling.verdict == "pass" for case in cases)
        band = plain(self._band())
        measured = f"mean = {span} over {self.seeds} seeds; {band} in {held} of {len(cases)} cases"
        return Judgement(
            ruling.verdict,
            sentence(
                ruling.reason,
                each_figure_is(f"a mean over {self.seeds} seeds"),
                *accounts,
            ),
            basis="runs",
            measured=measured if means else "nothing usable",
            regime=regime,
            leans=ruling.leans,
            settled_by=ruling.settled_by,
            evidence={"seeds": list(run_seeds), "levels": [case.evidence() for case in cases]},
        )
