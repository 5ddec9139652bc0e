"""The pictures of an experiment with two arms: curves, heat maps, or outcomes against a parameter."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from theorycheck.account.picture import Chart, HeatMap, Panel, Picture, assignments, band
from theorycheck.checks.figures.panels import BAND, INTERVAL, Point, against, estimate, heat_map, points

_ARMS = ("control", "treatment")
_DIFFERENCE = "difference"


def is_experiment(evidence: Mapping[str, Any]) -> bool:
    runs = evidence.get("runs")
    return isinstance(runs, list) and bool(runs) and all(isinstance(r, dict) and "arm" in r for r in runs)


def _provenance(evidence: Mapping[str, Any], varied: Sequence[str]) -> str:
    """The values held, and the data."""
    held = {name: value for name, value in evidence.get("parameters", {}).items() if name not in varied}
    words = [f"Setting: {assignments(held)}."] * bool(held)
    if data := evidence.get("data"):
        extent = f"a subset of {data['name']}" if data["subset"] else data["name"]
        sizes = f"{data['training_images']:,} training and {data['test_images']:,} test images"
        words.append(f"Images are drawn from {extent} with {sizes}.")
    return " ".join(words)


def _titled(title: str, evidence: Mapping[str, Any]) -> str:
    marks = ["reduced run"] * bool(evidence.get("reduced"))
    marks += ["subset of the data"] * bool(evidence.get("data", {}).get("subset"))
    return f"{title} ({'; '.join(marks)})" if marks else title


@dataclass(frozen=True)
class _Experiment:
    evidence: Mapping[str, Any]
    formula: str

    @cached_property
    def grid(self) -> dict[str, list[str]]:
        rows = [row["at"] for row in self.evidence["runs"]]
        return {name: list(dict.fromkeys(row[name] for row in rows)) for name in rows[0]}

    @cached_property
    def names(self) -> dict[str, str]:
        """An older report tells the arms apart only in its formula."""
        if "arms" in self.evidence:
            return dict(self.evidence["arms"])
        found = re.search(r"\(outcome with (.+?)\) - \(outcome with (.+?)\)", self.formula)
        return dict(zip(_ARMS, (found[2], found[1]) if found else _ARMS, strict=True))

    @cached_property
    def varied(self) -> list[str]:
        older = [*self.grid, *re.findall(r"(\w+) = ", " ".join(self.names.values()))]
        return list(self.evidence.get("varied", older))

    @cached_property
    def outcomes(self) -> list[str]:
        judged = [case["outcome"] for case in self.evidence.get("cases", ()) if "outcome" in case]
        measured = [name for name in self.evidence["runs"][0] if name not in ("at", "arm")]
        return list(dict.fromkeys(self.evidence.get("outcomes") or judged or measured))

    @property
    def difference(self) -> str:
        control, treatment = (self.names[arm] for arm in _ARMS)
        return f"({treatment}) − ({control})" if "=" in control else f"{treatment} − {control}"

    def row(self, kind: str, arm: str, point: Point) -> Mapping[str, Any]:
        (found,) = (row for row in self.evidence[kind] if (row["arm"], row["at"]) == (arm, point))
        return found

    def sample(self, arm: str, outcome: str, point: Point) -> list[float]:
        if arm != _DIFFERENCE:
            return [float(each) for each in self.row("runs", arm, point)[outcome]]
        return [b - a for a, b in zip(*(self.sample(each, outcome, point) for each in _ARMS), strict=True)]

    def design(self) -> list[str]:
        """What tells the arms apart, unless their names do, and which values are ours."""
        arms = {self.names[arm]: assignments(each) for arm, each in self.evidence.get("changes", {}).items()}
        told = "; ".join(f"{name} has {values}" for name, values in arms.items() if values not in (name, ""))
        ours = " and ".join(", ".join(self.evidence.get("left_out", ())).rsplit(", ", 1))
        return [f"Arms: {told}."] * bool(told) + [f"The values of {ours} are our choice."] * bool(ours)


def _curves(experiment: _Experiment, point: Point) -> list[Panel]:
    rows = {experiment.names[arm]: experiment.row("curves", arm, point) for arm in _ARMS}
    return [
        Chart(
            assignments(point),
            "step",
            quantity,
            [
                band(
                    name, row["times"], *(list(map(float, row["of"][quantity][k])) for k in ("mean", "reach"))
                )
                for name, row in rows.items()
            ],
        )
        for quantity in experiment.evidence["curves"][0]["of"]
    ]


def _heat_maps(experiment: _Experiment, axes: Sequence[str], held: Point, outcome: str) -> list[Panel]:
    def one(arm: str, name: str, quantity: str) -> HeatMap:
        title = "\n".join(filter(None, [name, assignments(held)]))
        sample = partial(experiment.sample, arm, outcome)
        return heat_map(title, experiment.grid, axes, held, quantity, lambda point: estimate(sample(point)))

    difference = one(_DIFFERENCE, experiment.difference, f"difference in {outcome}")
    return [*(one(arm, experiment.names[arm], outcome) for arm in _ARMS), replace(difference, signed=True)]


def _outcomes(experiment: _Experiment, x: str | None, held: Point, outcome: str) -> list[Panel]:
    """Without a parameter, the one place on the axis has no label."""

    def chart(y: str, arms: Mapping[str, str]) -> Chart:
        title = assignments(held)
        samples = {name: partial(experiment.sample, arm, outcome) for arm, name in arms.items()}
        if x is None:
            alone = {name: lambda _, sample=sample: sample(held) for name, sample in samples.items()}
            return replace(against(title, {"": ["0"]}, "", held, y, alone), ticks={0: ""})
        return against(title, experiment.grid, x, held, y, samples)

    difference = chart("difference within a pair", {_DIFFERENCE: experiment.difference})
    return [chart(outcome, experiment.names), replace(difference, levels={"no difference": 0})]


def experiment_picture(title: str, evidence: Mapping[str, Any], formula: str) -> Picture:
    experiment = _Experiment(evidence, formula)
    grid, outcomes = experiment.grid, experiment.outcomes
    longest = sorted((name for name in grid if len(grid[name]) > 1), key=lambda name: -len(grid[name]))
    stated = [name for name in longest if name not in evidence.get("left_out", ())]
    seeds = f"{len(evidence['seeds'])} paired seeds"
    if len(stated) > 1:
        axes = [name for name in grid if name in stated[:2]]
        rows = [
            _heat_maps(experiment, axes, held, y) for y in outcomes for held in points(grid, without=axes)
        ]
        about = f"Heat maps of {' and '.join(outcomes)} over {' and '.join(axes)}"
        key = f"A tile has the mean over {seeds}, and ± is its {INTERVAL}."
    elif evidence.get("curves"):
        rows = [_curves(experiment, point) for point in points(grid)]
        about = f"Curves over time of {', '.join(evidence['curves'][0]['of'])}"
        key = f"A line is the mean over {seeds}, read at the marked steps. {BAND}"
    else:
        x = next(iter([*stated, *longest, *grid]), None)
        others = points(grid, without=[x] if x else [])
        rows = [_outcomes(experiment, x, held, y) for held in others for y in outcomes]
        about = f"A chart of {' and '.join(outcomes)}" + f" against {x}" * bool(x)
        key = f"A marker is the mean over {seeds}, and a dot is one seed. A bar is the {INTERVAL}."
    return Picture(
        _titled(title, evidence),
        f"{about}, for {' and for '.join(experiment.names.values())}.",
        " ".join([key, *experiment.design(), _provenance(evidence, experiment.varied)]).strip(),
        rows,
    )
