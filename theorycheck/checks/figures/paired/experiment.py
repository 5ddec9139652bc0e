"""An experiment of a paper: two arms on paired seeds, over a grid that is fixed before any run."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from theorycheck.account.words import assignments
from theorycheck.checks.check import Asking, together
from theorycheck.checks.figures.check import written
from theorycheck.checks.figures.curves import follow, reading_times
from theorycheck.checks.figures.paired.evidence import ARMS, Arm, ArmCurves, ArmRuns, Images, Paired
from theorycheck.checks.sampling.samples import measure, steps
from theorycheck.checks.sampling.sweep import Changes, Sweep, cases_of
from theorycheck.errors import InputError
from theorycheck.runs.machine.equipment import equipment_of
from theorycheck.runs.request import Measured
from theorycheck.settings.setting import Setting
from theorycheck.terms.formula import Quantity
from theorycheck.terms.operators import at, closed


@dataclass(frozen=True)
class Reduced:
    """An experiment made smaller by `changes` and fewer `seeds`. It is reported, and is never a verdict."""

    changes: Changes
    _: KW_ONLY
    seeds: int


@dataclass(frozen=True)
class Pairs:
    """The runs at one point of the grid. `results[arm][name]` has each seed's outcome or shown quantity."""

    at: Mapping[str, str]
    results: Mapping[Arm, Mapping[str, Sequence[Measured]]]
    curves: Sequence[ArmCurves]

    def numbers(self, arm: Arm, name: str) -> list[float]:
        return [each.value for each in self.results[arm][name]]

    def evidence(self, arm: Arm) -> ArmRuns:
        numbers = {name: self.numbers(arm, name) for name in self.results[arm]}
        return ArmRuns.model_validate(numbers | {"at": self.at, "arm": arm})


@dataclass(frozen=True, eq=False)
class Experiment:
    """For each of `seeds` seeds, a run at `on` with the `control` values and one with the `treatment` values.

    `outcomes` are the fair readings of what the paper measured, by name; larger is better. The statement is
    made at every value in `sweep`. `left_out` is our grid for each value that the paper does not give, and
    `untried` names the other choices of ours, which are made one way only. The quantities in `shows` go in
    the evidence, as do the `curves`, which are quantities of t. `arms` names the control and the treatment in
    a legend. Where there is no GPU, the `on_cpu` form is run instead, if there is one.
    """

    on: Setting
    _: KW_ONLY
    control: Changes
    treatment: Changes
    outcomes: Mapping[str, Quantity]
    seeds: int
    sweep: Sweep = field(default_factory=dict)
    left_out: Sweep = field(default_factory=dict)
    untried: Sequence[str] = ()
    shows: Mapping[str, Quantity] = field(default_factory=dict)
    curves: Mapping[str, Quantity] = field(default_factory=dict)
    arms: tuple[str, str] | None = None
    on_cpu: Reduced | None = None

    def __post_init__(self) -> None:
        name = f"the experiment at {self.on.name}"
        if min(self.seeds, self.on_cpu.seeds if self.on_cpu else self.seeds) < 2:
            raise InputError(f"{name} needs at least 2 seeds")
        if not self.outcomes or not all(self.grid.values()):
            raise InputError(f"{name} needs an outcome, and values for each parameter of its grid")
        if self.on.but(self.control).point == self.on.but(self.treatment).point:
            raise InputError(f"the control and the treatment of {name} are the same")
        varied = [*self.sweep, *self.left_out, *{*self.control, *self.treatment}]
        varied += self.on_cpu.changes if self.on_cpu else ()
        if twice := sorted(each.name for each in varied if varied.count(each) > 1):
            raise InputError(f"{name} varies {twice[0]} in two ways")
        if shared := sorted(self.outcomes.keys() & self.shows.keys()):
            raise InputError(f"{name} has both an outcome and a shown quantity called {shared[0]!r}")
        for label, quantity in self.quantities.items():
            closed(quantity, label)
        for label, quantity in self.curves.items():
            closed(at(quantity, 0), label)
        if self.arms is not None and (len(self.arms) != 2 or self.arms[0] == self.arms[1]):
            raise InputError(f"{name} needs two different names in `arms`, the control's first")
        for parameter, values in self.grid.items():
            if len(set(map(parameter.read, values))) < len(values):
                raise InputError(f"{name} has a value of {parameter.name} twice")

    @property
    def grid(self) -> Sweep:
        return {**self.sweep, **self.left_out}

    @property
    def quantities(self) -> dict[str, Quantity]:
        return {**self.outcomes, **self.shows}

    @property
    def changes(self) -> dict[Arm, Changes]:
        return {"control": self.control, "treatment": self.treatment}

    @property
    def arm_names(self) -> dict[Arm, str]:
        names = self.arms or [assignments(written(each)) for each in self.changes.values()]
        return dict(zip(ARMS, names, strict=True))

    def pairs_at(self, setting: Setting, point: Changes, run_seeds: range) -> Asking[Pairs]:
        """All is asked for in one round, so that each run trains once."""
        arms = {arm: setting.but(point).but(changes) for arm, changes in self.changes.items()}
        times = {arm: reading_times(steps(None, arms[arm])) for arm in ARMS if self.curves}
        wanted: list[Asking[Any]] = [
            measure(x, arms[arm], run_seeds, None) for arm in ARMS for x in self.quantities.values()
        ]
        wanted += [follow(x, arms[arm], run_seeds, times[arm]) for arm in times for x in self.curves.values()]
        answers = iter((yield from together(wanted)))
        results = {arm: {name: next(answers) for name in self.quantities} for arm in ARMS}
        curves = [
            ArmCurves(
                at=written(point), arm=arm, times=times[arm], of={x: next(answers) for x in self.curves}
            )
            for arm in times
        ]
        return Pairs(written(point), results, curves)

    def evidence(
        self, setting: Setting, run_seeds: range, found: Sequence[Pairs], *, reduced: bool
    ) -> Paired:
        """`setting` is `on` as it was run."""
        grid = cases_of(self.grid)
        points = [setting.but({**point, **arm}).point for point in grid for arm in self.changes.values()]
        varied = {name for point in points for name in point if point[name] != setting.point.get(name)}
        evidence = Paired.at(
            setting,
            run_seeds,
            reduced=reduced,
            arms=self.arm_names,
            changes={arm: written(changes) for arm, changes in self.changes.items()},
            outcomes=list(self.outcomes),
            left_out=[each.name for each in self.left_out],
            varied=sorted(varied),
            runs=[pairs.evidence(arm) for pairs in found for arm in ARMS],
            curves=[each for pairs in found for each in pairs.curves] or None,
        )
        if (equipment := equipment_of(setting.trainer)) is None:
            return evidence
        data = equipment.data
        images = Images(
            name=data.name,
            subset=data.subset,
            sha256=data.sha256,
            training_images=len(data.train),
            test_images=len(data.test),
        )
        return evidence.but(hardware=equipment.hardware, images=images)
