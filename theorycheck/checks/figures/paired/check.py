"""A statement on the differences between an experiment's arms, against an effect size."""

import itertools
import statistics
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial

import numpy as np
import sympy

from theorycheck.account.words import assignments
from theorycheck.checks.check import Asking, Context, Judgement, together
from theorycheck.checks.figures.check import (
    OUTCOME,
    Case,
    FigureCheck,
    each_figure,
    one_choice_of,
    outcome_among,
    passing,
    span,
    written,
)
from theorycheck.checks.figures.paired.evidence import ARMS, Arm
from theorycheck.checks.figures.paired.experiment import Experiment, Pairs
from theorycheck.checks.figures.panels import GridPoint
from theorycheck.checks.figures.rule import PerSeed, judge_mean, judge_over_choices
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import (
    FAIL_LEVEL,
    PASS_LEVEL,
    SOUND_RUNS,
    Ruling,
    all_of,
    all_settled_by,
    unsettled,
)
from theorycheck.checks.sampling.placing import regime_of
from theorycheck.checks.sampling.samples import doubts_of, seeds
from theorycheck.checks.sampling.sweep import Changes, Sweep, cases_of
from theorycheck.errors import InputError
from theorycheck.runs.machine.equipment import equipment_of
from theorycheck.settings.setting import Setting
from theorycheck.terms.printing.phrase import (
    Mark,
    NewLine,
    Phrase,
    Written,
    for_each,
    joined,
    one_of,
    plain,
    sign,
)
from theorycheck.terms.symbols import Number, Parameter, read_number, write_number

GAP = sympy.Symbol("gap")


def _assigned(changes: Changes) -> Phrase:
    values = written(changes)
    return joined(", ", ([each, sign("="), Written(values[each.name])] for each in changes))


def _worded(mean: Mean) -> str:
    return f"{mean.value:+.3f} ± {mean.reach(PASS_LEVEL):.3f}"


@dataclass(frozen=True, eq=False)
class PairedCheck(FigureCheck):
    """`Gap` describes its options."""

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

    @property
    def _setting(self) -> Setting:
        return self.experiment.on

    def _gap(self, pairs: Pairs, outcome: str) -> PerSeed:
        control, treatment = (PerSeed(pairs.numbers(arm, outcome)) for arm in ARMS)
        return -(treatment - control) if self.lower else treatment - control

    @property
    def _size(self) -> float:
        return float(read_number("effect", self.effect))

    @abstractmethod
    def _quantity(self) -> Phrase:
        """What is compared with the effect size, in terms of `gap`."""

    @abstractmethod
    def _case(self, at: GridPoint, outcome: str, found: Sequence[Pairs]) -> Case:
        """At one point of `_grid`, from all the runs there."""

    def _grid(self) -> Sweep:
        """The part of the experiment's grid at each point of which the statement is made."""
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
        opening = " = mean over paired seeds of (outcome with "
        return [GAP, opening, *ahead, ") - (outcome with ", *behind, ")"]

    def _ruled(self, at: GridPoint, outcome: str, effects: PerSeed, detail: str) -> Case:
        level = FAIL_LEVEL / len(cases_of(self.experiment.sweep))
        ruling = judge_mean(effects, self._size, level=level, by="more paired seeds")
        return Case(at, outcome, effects.mean, ruling, detail)

    def _cases(self, found: Sequence[Pairs]) -> list[Case]:
        return [
            self._case(at, outcome, [pairs for pairs in found if at.items() <= pairs.at.items()])
            for outcome in self._outcomes
            for at in map(written, cases_of(self._grid()))
        ]

    def _rule(self, cases: Sequence[Case]) -> Ruling:
        """The statement is made at each point of the sweep, so each is ruled on over our choices."""
        swept = {each.name for each in self.experiment.sweep}
        groups: dict[str, list[tuple[GridPoint, Ruling]]] = {}
        for case in cases:
            stated = assignments({name: number for name, number in case.at.items() if name in swept})
            groups.setdefault(stated, []).append((case.choices, case.ruling))
        rulings = {at: judge_over_choices(group, self._untried()) for at, group in groups.items()}
        verdict = all_of(each.verdict for each in rulings.values())
        deciding = {at: each for at, each in rulings.items() if each.verdict == verdict}
        return Ruling(
            verdict,
            "; ".join(f"at {at} {each.reason}" if at else each.reason for at, each in deciding.items()),
            "fail" if any(each.leans for each in deciding.values()) else None,
            all_settled_by(each.settled_by for each in deciding.values()),
        )

    def shape(self, point: Changes) -> float | None:
        """The gap at a point of the grid under an effect of 1, or None if an effect does not fix it."""
        return None

    def ruling_on(self, found: Sequence[Pairs]) -> Ruling:
        """From the runs at every point of the grid."""
        return self._rule(self._cases(found))

    def _judge_at(self, setting: Setting, context: Context) -> Asking[Judgement]:
        design, equipment = self.experiment, equipment_of(setting.trainer)
        reduced = None if equipment and equipment.on_gpu else design.on_cpu
        setting = setting.but(reduced.changes) if reduced else setting
        run_seeds = seeds(context, (reduced or design).seeds)
        found = yield from together(
            [design.pairs_at(setting, point, run_seeds) for point in cases_of(design.grid)]
        )
        evidence = design.evidence(setting, run_seeds, found, reduced=reduced is not None)
        judgement = partial(Judgement.of, basis="runs", regime=regime_of([setting], context))
        for outcome in self._outcomes:
            if doubts := doubts_of([x for each in found for arm in ARMS for x in each.results[arm][outcome]]):
                ruling = unsettled(f"no verdict: {doubts}", by=SOUND_RUNS)
                return judgement(ruling, ruling.reason, measured="nothing usable", evidence=evidence)
        cases = self._cases(found)
        quantity, over = plain(self._quantity()), f"over {len(run_seeds)} paired seeds"
        means = span((case.mean.value for case in cases if case.mean), "{:+.3f}".format)
        measured = f"{quantity} = {means} {over}"
        if reduced:
            scale = assignments(written(reduced.changes))
            reason = f"without a GPU this ran at reduced scale ({scale}), which gives no verdict"
            ruling = unsettled(reason, by="the runs at full scale, on a GPU")
            measured = f"at reduced scale ({scale}): {measured}"
            cases = [replace(case, ruling=Ruling("inconclusive", "")) for case in cases]
        else:
            ruling = self._rule(cases)
            measured += f"; shown to exceed {self._size:g} {passing(cases)}"
        figures = each_figure(f"{quantity} {over}", cases, _worded)
        clauses = [ruling.reason, *figures, one_choice_of(self._untried())]
        evidence = evidence.but(effect=self._size, cases=[case.evidence() for case in cases])
        return judgement(ruling, *clauses, measured=measured, evidence=evidence)


@dataclass(frozen=True, eq=False)
class Gap(PairedCheck):
    """Does the treatment of `experiment` beat the control by more than `effect`, at every point?

    It is said of every outcome, unless `of` names one outcome or shown quantity, or several fair readings.
    With `lower`, it says that the treatment has the smaller value.
    """

    def _quantity(self) -> Phrase:
        return [GAP]

    def shape(self, point: Changes) -> float:
        return 1

    def _case(self, at: GridPoint, outcome: str, found: Sequence[Pairs]) -> Case:
        (pairs,) = found
        control, treatment = (statistics.fmean(pairs.numbers(arm, outcome)) for arm in ARMS)
        detail = f"{treatment:.3f} against {control:.3f}" + ", where lower is claimed" * self.lower
        return self._ruled(at, outcome, self._gap(pairs, outcome), detail)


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
            [GAP, Mark("(", "("), self.along, sign("="), Written(x), Mark(")", ")")] for x in (last, first)
        )
        return joined(sign("-"), ends)

    def shape(self, point: Changes) -> float:
        values = list(self.experiment.grid[self.along])
        return values.index(point[self.along]) / (len(values) - 1)

    def _grid(self) -> Sweep:
        return {each: values for each, values in self.experiment.grid.items() if each != self.along}

    def _untried(self) -> Sequence[str]:
        ours = [f"the range of {self.along}"] * (self.along in self.experiment.left_out)
        return [*ours, *self.experiment.untried]

    def _case(self, at: GridPoint, outcome: str, found: Sequence[Pairs]) -> Case:
        gaps = [self._gap(pairs, outcome) for pairs in found]
        detail = "gaps " + ", ".join(f"{gap.mean.value:+.3f}" for gap in gaps)
        case = self._ruled(at, outcome, gaps[-1] - gaps[0], detail)
        if case.ruling.verdict == "pass" and any((b - a).below(0) for a, b in itertools.pairwise(gaps)):
            shrinks = unsettled("but it shrinks on the way", by=f"the authors' values of {self.along}")
            return replace(case, ruling=shrinks)
        return case


@dataclass(frozen=True, eq=False, kw_only=True)
class WiderRegion(PairedCheck):
    """Does the treatment reach `level` on a share of the sweep that beats the control's by over `effect`?

    The share is counted for each seed. With `lower`, a run reaches the level by being at most that.
    `experiment` and `of` are as for a `Gap`.
    """

    level: Number

    def __post_init__(self) -> None:
        super().__post_init__()
        read_number("level", self.level)
        if not self.experiment.sweep:
            raise InputError(f"{self.id} needs an experiment with a sweep, to take a share of")

    def _quantity(self) -> Phrase:
        return [Mark("gap in share", r"\text{gap in share}")]

    def _grid(self) -> Sweep:
        return self.experiment.left_out

    def _meaning(self) -> Phrase:
        names, sweep = self.experiment.arm_names, self.experiment.sweep
        points = joined(" and ", (one_of(each, values) for each, values in sweep.items()))
        reached = [OUTCOME, sign("<=" if self.lower else ">="), Written(self.level)]
        return [
            f"gap in share = mean over paired seeds of (share with {names['treatment']}) - ",
            *(f"(share with {names['control']})", NewLine()),
            *("share = the fraction of ", *points, " at which ", *reached),
        ]

    def _shares(self, found: Sequence[Pairs], arm: Arm, outcome: str) -> PerSeed:
        values = np.array([pairs.numbers(arm, outcome) for pairs in found])
        level = float(read_number("level", self.level))
        reached = values <= level if self.lower else values >= level
        return PerSeed(reached.mean(axis=0).tolist())

    def _case(self, at: GridPoint, outcome: str, found: Sequence[Pairs]) -> Case:
        control, treatment = (self._shares(found, arm, outcome) for arm in ARMS)
        detail = f"{treatment.mean.value:.3f} against {control.mean.value:.3f}"
        return self._ruled(at, outcome, treatment - control, detail)
