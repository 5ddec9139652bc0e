"""What an experiment found. Its picture is of heat maps, of curves, or of outcomes against a parameter."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Literal, Self

from pydantic import ConfigDict, Field

from theorycheck.account.account import Account, Cell, Section, Table
from theorycheck.account.picture import Chart, HeatMap, Panel, Picture, band
from theorycheck.account.words import Math, assignments, listing
from theorycheck.checks.check import Datum, Judgement, Maybe
from theorycheck.checks.figures.curves import Curve
from theorycheck.checks.figures.evidence import CaseMean, OnSeeds
from theorycheck.checks.figures.panels import BAND, Grid, GridPoint, against, heat_map, points
from theorycheck.checks.figures.rule import REFUTED
from theorycheck.checks.intervals import INTERVAL, ONE_SIDED, estimate, mean_and_reach

Arm = Literal["control", "treatment"]
ARMS: tuple[Arm, Arm] = ("control", "treatment")


class ArmRuns(Datum):
    """One arm at one point. Each other key is a quantity's name, and has each seed's value."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Sequence[float]]

    at: GridPoint
    arm: Arm


class ArmCurves(Datum):
    at: GridPoint
    arm: Arm
    times: Sequence[int]
    of: Mapping[str, Curve]


class Images(Datum):
    name: str
    subset: bool
    sha256: str
    training_images: int
    test_images: int

    def __str__(self) -> str:
        sizes = f"{self.training_images:,} training and {self.test_images:,} test images"
        return f"Images are drawn from {'a subset of ' * self.subset}{self.name} with {sizes}."


class Paired(OnSeeds):
    """It has no `effect` and no `cases` if a run gave no value."""

    shape = "experiment"

    effect: Maybe[float] = None
    cases: Sequence[CaseMean] = ()
    reduced: bool
    arms: Mapping[Arm, str]
    changes: Mapping[Arm, GridPoint]
    outcomes: Sequence[str]
    left_out: Sequence[str]
    varied: Sequence[str]
    """The parameters that differ between runs, or from the setting. It may derive some from others."""
    hardware: Maybe[str] = None
    images: Maybe[Images] = Field(default=None, alias="data")
    runs: Maybe[Sequence[ArmRuns]] = None
    curves: Maybe[Sequence[ArmCurves]] = None
    runs_in: Maybe[str] = None
    """The check that has the `runs` and `curves`, if an earlier one shares the experiment."""

    def after(self, holders: dict[str, str], check: str) -> Self:
        if not self.runs:
            return self
        # As text, NaN is equal to itself.
        bulk = repr((self.runs, self.curves))
        if bulk in holders:
            return self.but(runs=None, curves=None, runs_in=holders[bulk])
        holders[bulk] = check
        return self

    @property
    def _grid(self) -> Grid:
        rows = [each.at for each in self.runs or ()]
        return {name: list(dict.fromkeys(row[name] for row in rows)) for name in rows[0]}

    @property
    def _order(self) -> tuple[Arm, ...]:
        """The subtracted arm comes first. Where lower is better, the sign of an effect shows it."""
        points = [each.at for each in self.runs or ()]
        for case in self.cases:
            if case.mean and case.at in points and case.outcome in self.outcomes:
                control, treatment = (fmean(self._values(arm, case.outcome, case.at)) for arm in ARMS)
                return ARMS[::-1] if math.isclose(case.mean, control - treatment, rel_tol=1e-3) else ARMS
        return ARMS

    @property
    def _difference(self) -> str:
        control, treatment = (self.arms[arm] for arm in self._order)
        return f"({treatment}) − ({control})" if "=" in control else f"{treatment} − {control}"

    def _values(self, arm: Arm | None, name: str, point: GridPoint) -> Sequence[float]:
        """For each seed. With no arm, the differences within pairs."""
        if arm is None:
            pairs = zip(*(self._values(each, name, point) for each in self._order), strict=True)
            return [b - a for a, b in pairs]
        (found,) = (each for each in self.runs or () if (each.arm, each.at) == (arm, point))
        return found.__pydantic_extra__[name]

    def _design(self) -> list[str]:
        """What tells the arms apart, unless their names do, and which values are ours."""
        arms = {self.arms[arm]: assignments(self.changes[arm]) for arm in ARMS}
        told = "; ".join(f"{name} has {values}" for name, values in arms.items() if values not in (name, ""))
        ours = listing(self.left_out)
        return [f"Arms: {told}."] * bool(told) + [f"The values of {ours} are our choice."] * bool(ours)

    def _curves(self, point: GridPoint) -> list[Panel]:
        both = [each for each in self.curves or () if each.at == point]
        charts: list[Panel] = []
        for name in both[0].of:
            series = [band(self.arms[x.arm], x.times, x.of[name].mean, x.of[name].reach) for x in both]
            charts.append(Chart(assignments(point), "step", name, series))
        return charts

    def _heat_maps(self, axes: Sequence[str], held: GridPoint, outcome: str) -> list[Panel]:
        def one(arm: Arm | None, name: str, quantity: str) -> HeatMap:
            title = f"{name}\n{assignments(held)}".strip()
            values = partial(self._values, arm, outcome)
            return heat_map(title, self._grid, axes, held, quantity, lambda point: estimate(values(point)))

        difference = one(None, self._difference, f"difference in {outcome}")
        return [*(one(arm, self.arms[arm], outcome) for arm in ARMS), replace(difference, signed=True)]

    def _outcomes(self, x: str | None, held: GridPoint, outcome: str) -> list[Panel]:
        def chart(y: str, arms: Mapping[str, Arm | None]) -> Chart:
            samples = {name: partial(self._values, arm, outcome) for name, arm in arms.items()}
            return against(assignments(held), self._grid, x, held, y, samples)

        difference = chart("difference within a pair", {self._difference: None})
        arms = chart(outcome, {self.arms[arm]: arm for arm in ARMS})
        return [arms, replace(difference, levels={"no difference": 0})]

    def _picture(self) -> Picture:
        grid, outcomes, seeds = self._grid, self.outcomes, f"{len(self.seeds)} paired seeds"
        longest = sorted((name for name in grid if len(grid[name]) > 1), key=lambda name: -len(grid[name]))
        stated = [name for name in longest if name not in self.left_out]
        if len(stated) > 1:
            axes = [name for name in grid if name in stated[:2]]
            rows = [self._heat_maps(axes, held, y) for y in outcomes for held in points(grid, without=axes)]
            about = f"Heat maps of {' and '.join(outcomes)} over {' and '.join(axes)}"
            key = f"A tile has the mean over {seeds}, and ± is its {INTERVAL}."
        elif self.curves:
            rows = list(map(self._curves, points(grid)))
            about = f"Curves over time of {', '.join(self.curves[0].of)}"
            key = f"A line is the mean over {seeds}, read at the marked steps. {BAND}"
        else:
            x = next(iter([*stated, *longest, *grid]), None)
            rows = [self._outcomes(x, held, y) for held in points(grid, without=[x or ""]) for y in outcomes]
            about = f"A chart of {' and '.join(outcomes)}" + f" against {x}" * bool(x)
            key = f"A marker is the mean over {seeds}, and a dot is one seed. A bar is the {INTERVAL}."
        held = assignments({name: x for name, x in self.parameters.items() if name not in self.varied})
        provenance = [f"Setting: {held}."] * bool(held) + [str(self.images)] * bool(self.images)
        subset = self.images is not None and self.images.subset
        return Picture(
            f"{about}, for {' and for '.join(self.arms.values())}.",
            [key, *self._design(), *provenance],
            rows,
            marks=["reduced run"] * self.reduced + ["subset of the data"] * subset,
            telling=True,
        )

    def _sections(self) -> Iterator[Section]:
        yield self.setting_section(
            *self._design(),
            "This is a reduced run, which gives no verdict." * self.reduced,
            f"It was run on {self.hardware}." * bool(self.hardware),
            f"{self.images} Their SHA-256 is {self.images.sha256}." if self.images else "",
            f"Its runs are shown under {self.runs_in}." * bool(self.runs_in),
        )
        if self.effect is not None:
            yield self.cases_section(f"Effects that are claimed to exceed {self.effect:g}", self.cases)
        for name in sorted(self.runs[0].__pydantic_extra__) if self.runs else ():
            rows: list[list[Cell]] = [
                [Math(assignments(point)), *(mean_and_reach(self._values(arm, name, point)) for arm in ARMS)]
                for point in points(self._grid)
            ]
            yield Section(f"Mean {name}, {ONE_SIDED}", [Table(["at", *(self.arms[x] for x in ARMS)], rows)])

    def _witness(self) -> list[str]:
        """At the first point that the paper states, and at which every choice of ours is refuted."""
        stated: dict[str, list[CaseMean]] = {}
        for case in self.cases:
            at = {name: value for name, value in case.at.items() if name not in self.left_out}
            stated.setdefault(assignments(at), []).append(case)
        cases = next(each for each in stated.values() if all(case.ruling == REFUTED for case in each))
        return self.refutation("effect on", cases, f", and is claimed to exceed {self.effect:g}")

    def _decisive(self) -> str:
        claimed = f", where more than {self.effect:g} is claimed" if self.effect is not None else ""
        return f"{self.means('effect on', self.cases)}{' at reduced scale' if self.reduced else claimed}."

    def account(self, judgement: Judgement) -> Account:
        failed = judgement.verdict == "fail"
        return Account(
            decisive=self._decisive(),
            place=self.start() if failed else "",
            witness=self._witness() if failed else [],
            sections=list(self._sections()),
            pictures=[self._picture()] if self.runs else [],
        )
