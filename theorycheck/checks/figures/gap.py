"""What a figure says in words: that one arm of an experiment beats the other, or by more and more."""

import itertools
import statistics
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import sympy

from theorycheck.checks.check import Asking, Context, Judgement, sentence
from theorycheck.checks.figures.experiment import ARMS, Case, Experiment, Trial
from theorycheck.checks.figures.gaps import Differences, judge_differences, judge_over_choices
from theorycheck.checks.figures.words import (
    CHOICE_OF_OUTCOME,
    each_figure_is,
    listed,
    one_choice_of,
    outcome_among,
    provenance,
    skipped_for,
    written,
)
from theorycheck.checks.phrased import Phrased
from theorycheck.checks.rules.ruling import (
    FAIL_LEVEL,
    PASS_LEVEL,
    SOUND_RUNS,
    Ruling,
    all_of,
    all_settled_by,
    unsettled,
)
from theorycheck.checks.sampling.samples import doubts_of, regime_of
from theorycheck.checks.sampling.sweep import Changes, Sweep, cases_of
from theorycheck.errors import InputError
from theorycheck.runs.data.dataset import MissingData
from theorycheck.terms.phrase import Mark, NewLine, Phrase, Written, for_each, joined, plain, sign
from theorycheck.terms.symbols import Number, Parameter, read_number, write_number

_GAP = sympy.Symbol("gap")


def _assigned(changes: Changes) -> Phrase:
    values = written(changes)
    return joined(", ", ([each, sign("="), Written(values[each.name])] for each in changes))


@dataclass(frozen=True)
class Cell:
    """What is compared with the effect size, for one outcome at one point."""

    values: Mapping[str, str]
    outcome: str
    differences: Differences
    ruling: Ruling
    detail: str

    def account(self, *, ruled: bool) -> str:
        mean, at = self.differences.mean, f" at {listed(self.values)}" if self.values else ""
        ruling = f", {self.ruling.reason}" if ruled else ""
        return f"{mean.value:+.3f} ± {mean.reach(PASS_LEVEL):.3f}{at} ({self.detail}){ruling}"

    def evidence(self, *, ruled: bool) -> dict[str, Any]:
        mean = self.differences.mean
        found = {"at": self.values, "outcome": self.outcome, "mean": mean.value, "standard_error": mean.error}
        return found | ({"ruling": self.ruling.reason} if ruled else {})


@dataclass(frozen=True, eq=False)
class PairedCheck(Phrased):
    """A statement on the differences between an experiment's arms. `Gap` describes its options."""

    experiment: Experiment
    _: KW_ONLY
    effect: Number
    of: str | Sequence[str] = ()
    lower: bool = False

    def __post_init__(self) -> None:
        if read_number("effect", self.effect) < 0:
            raise InputError(f"the effect size of {self.id} must not be negative")
        known = self.experiment.quantities
        if unknown := [name for name in self._outcomes if name not in known]:
            names = ", ".join(map(repr, known))
            raise InputError(f"the experiment of {self.id} measures no {unknown[0]!r}; it has {names}")

    @property
    def _outcomes(self) -> list[str]:
        return [self.of] if isinstance(self.of, str) else list(self.of or self.experiment.outcomes)

    def _gap(self, case: Case, outcome: str) -> Differences:
        return -case.gap(outcome) if self.lower else case.gap(outcome)

    @property
    def _size(self) -> float:
        return float(read_number("effect", self.effect))

    @abstractmethod
    def _quantity(self) -> Phrase:
        """What is compared with the effect size, in terms of `gap`."""

    @abstractmethod
    def _cells(self, cases: Sequence[Case], outcome: str, level: float) -> Iterator[Cell]: ...

    def _grid(self) -> Sweep:
        return self.experiment.grid

    def _untried(self) -> Sequence[str]:
        return self.experiment.untried

    def phrase(self) -> Phrase:
        size = Written(write_number(read_number("effect", self.effect)))
        return [
            *(*self._quantity(), sign(">"), size, *for_each(self._grid()), NewLine()),
            *(*self._meaning(), NewLine()),
            *outcome_among([self.experiment.quantities[name] for name in self._outcomes]),
        ]

    def _meaning(self) -> Phrase:
        """What `_quantity` is made of."""
        control, treatment = map(_assigned, (self.experiment.control, self.experiment.treatment))
        ahead, behind = (control, treatment) if self.lower else (treatment, control)
        return [
            _GAP,
            " = mean over paired seeds of (outcome with ",
            *ahead,
            ") - (outcome with ",
            *behind,
            ")",
        ]

    def _rule(self, cells: Sequence[Cell]) -> Ruling:
        """The statement is made at each point of the sweep, so each is ruled on over our choices."""
        swept = {each.name for each in self.experiment.sweep}
        groups: dict[str, list[tuple[Mapping[str, str], Ruling]]] = {}
        for cell in cells:
            stated = listed({name: number for name, number in cell.values.items() if name in swept})
            groups.setdefault(stated, []).append(
                ({**cell.values, CHOICE_OF_OUTCOME: cell.outcome}, cell.ruling)
            )
        rulings = {at: judge_over_choices(group, self._untried()) for at, group in groups.items()}
        verdict = all_of(each.verdict for each in rulings.values())
        deciding = {at: each for at, each in rulings.items() if each.verdict == verdict}
        return Ruling(
            verdict,
            "; ".join(f"at {at} {each.reason}" if at else each.reason for at, each in deciding.items()),
            "fail" if any(each.leans for each in deciding.values()) else None,
            all_settled_by(each.settled_by for each in deciding.values()),
        )

    def _judgement(self, trial: Trial, context: Context) -> Judgement:
        design, pairs = self.experiment, f"{len(trial.seeds)} paired seeds"
        shared: dict[str, Any] = {"basis": "runs", "regime": regime_of([trial.setting], context)}
        for outcome in self._outcomes:
            results = [each for case in trial.cases for arm in ARMS for each in case.results[arm][outcome]]
            if doubts := doubts_of(results):
                summary = sentence(f"no verdict: {doubts}", provenance(trial.setting))
                shared |= {"settled_by": SOUND_RUNS, "evidence": trial.evidence()}
                return Judgement("inconclusive", summary, measured="nothing usable", **shared)
        level = FAIL_LEVEL / len(cases_of(design.sweep))
        cells = [cell for outcome in self._outcomes for cell in self._cells(trial.cases, outcome, level)]
        means = [cell.differences.mean.value for cell in cells]
        span = " to ".join(dict.fromkeys(f"{mean:+.3f}" for mean in (min(means), max(means))))
        quantity = plain(self._quantity())
        measured = f"{quantity} = {span} over {pairs}"
        if trial.reduced:
            scale = listed(written(trial.reduced.changes))
            reason = f"without a GPU this ran at reduced scale ({scale}), which gives no verdict"
            ruling = unsettled(reason, by="the runs at full scale, on a GPU")
            measured = f"at reduced scale ({scale}): {measured}"
        else:
            ruling = self._rule(cells)
            held = sum(cell.ruling.verdict == "pass" for cell in cells)
            measured += f"; shown to exceed {self._size:g} in {held} of {len(cells)} cases"
        ruled = not trial.reduced
        accounts = [
            f"{outcome}: {'; '.join(cell.account(ruled=ruled) for cell in cells if cell.outcome == outcome)}"
            for outcome in self._outcomes
        ]
        return Judgement(
            ruling.verdict,
            sentence(
                ruling.reason,
                each_figure_is(f"{quantity} over {pairs}"),
                *accounts,
                one_choice_of(self._untried()),
                provenance(trial.setting),
            ),
            measured=measured,
            leans=ruling.leans,
            settled_by=ruling.settled_by,
            evidence={"effect": self._size, "cases": [cell.evidence(ruled=ruled) for cell in cells]}
            | trial.evidence(),
            **shared,
        )

    def judge(self, context: Context) -> Asking[Judgement]:
        try:
            trial = yield from self.experiment.trial(context)
        except MissingData as missing:
            return skipped_for(missing)
        return self._judgement(trial, context)


@dataclass(frozen=True, eq=False)
class Gap(PairedCheck):
    """Does the treatment of `experiment` beat the control by more than `effect`, at every point?

    It is said of every outcome, unless `of` names one outcome or shown quantity, or several fair readings.
    With `lower`, it says that the treatment has the smaller value.
    """

    def _quantity(self) -> Phrase:
        return [_GAP]

    def _cells(self, cases: Sequence[Case], outcome: str, level: float) -> Iterator[Cell]:
        for case in cases:
            control, treatment = (statistics.fmean(case.numbers(arm, outcome)) for arm in ARMS)
            gap = self._gap(case, outcome)
            ruling = judge_differences(gap, self._size, level)
            detail = f"{treatment:.3f} against {control:.3f}" + ", where lower is claimed" * self.lower
            yield Cell(case.values, outcome, gap, ruling, detail)


@dataclass(frozen=True, eq=False, kw_only=True)
class GapGrowth(PairedCheck):
    """Does the gap grow by more than `effect` from the first value of `along` to the last?

    It does not pass if the gap is seen, at 95%, to shrink between two neighbouring values. `experiment`,
    `of` and `lower` are as for a `Gap`.
    """

    along: Parameter

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.experiment.grid.get(self.along, ())) < 2:
            raise InputError(f"{self.id} needs two or more values of {self.along} in its experiment's grid")

    def _quantity(self) -> Phrase:
        first, *_, last = self.experiment.grid[self.along]
        ends = (
            [_GAP, Mark("(", "("), self.along, sign("="), Written(end), Mark(")", ")")]
            for end in (last, first)
        )
        return joined(sign("-"), ends)

    def _grid(self) -> Sweep:
        return {each: values for each, values in self.experiment.grid.items() if each != self.along}

    def _untried(self) -> Sequence[str]:
        ours = [f"the range of {self.along}"] * (self.along in self.experiment.left_out)
        return [*ours, *self.experiment.untried]

    def _cells(self, cases: Sequence[Case], outcome: str, level: float) -> Iterator[Cell]:
        series: dict[tuple[tuple[str, str], ...], list[Differences]] = {}
        for case in cases:
            others = tuple(pair for pair in case.values.items() if pair[0] != self.along.name)
            series.setdefault(others, []).append(self._gap(case, outcome))
        for others, gaps in series.items():
            growth = gaps[-1] - gaps[0]
            ruling = judge_differences(growth, self._size, level)
            if ruling.verdict == "pass" and any((b - a).below(0) for a, b in itertools.pairwise(gaps)):
                ruling = unsettled("but it shrinks on the way", by=f"the authors' values of {self.along}")
            detail = "gaps " + ", ".join(f"{gap.mean.value:+.3f}" for gap in gaps)
            yield Cell(dict(others), outcome, growth, ruling, detail)
