"""An experiment of a paper: two arms on paired seeds, over a grid that is fixed before any run."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from theorycheck.checks.check import Asking, Context, together
from theorycheck.checks.figures.curves import Curve, follow
from theorycheck.checks.figures.gaps import Differences
from theorycheck.checks.figures.words import listed, written
from theorycheck.checks.sampling.samples import calibration_round, measure, seeds
from theorycheck.checks.sampling.sweep import Changes, Sweep, cases_of
from theorycheck.errors import InputError
from theorycheck.runs.machine.equipment import equipment_of
from theorycheck.runs.request import Measured
from theorycheck.runs.trainer import Trainer
from theorycheck.settings.setting import Setting
from theorycheck.terms.operators import at, closed

ARMS = ("control", "treatment")


@dataclass(frozen=True)
class Reduced:
    """An experiment made smaller by `changes` and fewer `seeds`. It is reported, and is never a verdict."""

    changes: Changes
    _: KW_ONLY
    seeds: int


@dataclass(frozen=True)
class Case:
    """One point of the grid. `results[arm][name]` is an outcome, or a shown quantity, for each seed."""

    values: Mapping[str, str]
    results: Mapping[str, Mapping[str, Sequence[Measured]]]
    curves: Mapping[str, Mapping[str, Curve]]

    def numbers(self, arm: str, name: str) -> list[float]:
        return [each.value for each in self.results[arm][name]]

    def gap(self, outcome: str) -> Differences:
        return Differences(self.numbers("treatment", outcome)) - Differences(self.numbers("control", outcome))


@dataclass(frozen=True)
class Trial:
    """An experiment as it was run on this machine."""

    design: "Experiment"
    setting: Setting
    seeds: range
    reduced: Reduced | None
    cases: Sequence[Case]

    def _varied(self) -> list[str]:
        """The parameters that differ between runs, or from the setting. It may derive some from others."""
        design, base = self.design, self.setting.point
        arms = (design.control, design.treatment)
        points = [self.setting.but({**point, **arm}).point for point in design.points for arm in arms]
        return sorted({name for point in points for name in point if point[name] != base.get(name)})

    def evidence(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            "setting": self.setting.name,
            "parameters": self.setting.written(),
            "reduced": self.reduced is not None,
            "seeds": list(self.seeds),
            "arms": self.design.arm_names,
            "changes": {"control": written(self.design.control), "treatment": written(self.design.treatment)},
            "outcomes": list(self.design.outcomes),
            "left_out": [each.name for each in self.design.left_out],
            "varied": self._varied(),
        }
        if equipment := equipment_of(self.setting.trainer):
            data = equipment.data
            found["hardware"] = equipment.hardware
            found["data"] = {"name": data.name, "subset": data.subset, "sha256": data.sha256}
            found["data"] |= {"training_images": len(data.train), "test_images": len(data.test)}
        found["runs"] = [
            {"at": case.values, "arm": arm, **{name: case.numbers(arm, name) for name in case.results[arm]}}
            for case in self.cases
            for arm in ARMS
        ]
        if self.design.curves:
            found["curves"] = [
                {
                    "at": case.values,
                    "arm": arm,
                    "times": list(next(iter(curves.values())).times),
                    "of": {name: curve.evidence() for name, curve in curves.items()},
                }
                for case in self.cases
                for arm, curves in case.curves.items()
            ]
        return found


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
    outcomes: Mapping[str, Any]
    seeds: int
    sweep: Sweep = field(default_factory=dict)
    left_out: Sweep = field(default_factory=dict)
    untried: Sequence[str] = ()
    shows: Mapping[str, Any] = field(default_factory=dict)
    curves: Mapping[str, Any] = field(default_factory=dict)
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
    def points(self) -> Sequence[Changes]:
        return cases_of(self.grid)

    @property
    def quantities(self) -> dict[str, Any]:
        return {**self.outcomes, **self.shows}

    @property
    def arm_names(self) -> dict[str, str]:
        names = self.arms or [listed(written(changes)) for changes in (self.control, self.treatment)]
        return dict(zip(ARMS, names, strict=True))

    def _case(self, setting: Setting, values: Changes, run_seeds: range) -> Asking[Case]:
        arms = [setting.but(values).but(changes) for changes in (self.control, self.treatment)]
        wanted: list[Asking[Any]] = [
            *(measure(each, arm, run_seeds, None) for arm in arms for each in self.quantities.values()),
            *(follow(each, arm, run_seeds) for arm in arms for each in self.curves.values()),
        ]
        answers = iter((yield from together(wanted)))
        results = {arm: {name: next(answers) for name in self.quantities} for arm in ARMS}
        curves = {arm: {name: next(answers) for name in self.curves} for arm in ARMS}
        return Case(written(values), results, curves)

    def trial(self, context: Context) -> Asking[Trial]:
        """Raises `MissingData` before it asks for any run."""
        trainer = context.machine.equip(self.on.trainer, lambda each: self._trial(each, context))
        return (yield from self._trial(trainer, context))

    def _trial(self, trainer: Trainer, context: Context) -> Asking[Trial]:
        setting, equipment = replace(self.on, trainer=trainer), equipment_of(trainer)
        reduced = None if equipment and equipment.on_gpu else self.on_cpu
        setting = setting.but(reduced.changes) if reduced else setting
        run_seeds = seeds(context, (reduced or self).seeds)
        yield from calibration_round()
        cases = yield from together([self._case(setting, point, run_seeds) for point in self.points])
        return Trial(self, setting, run_seeds, reduced, cases)
