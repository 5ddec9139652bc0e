"""What was found on a flow, and each condition that lets it count."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from pydantic import SerializeAsAny

from theorycheck.account.account import Account, Adverse, Cell, Section, Table
from theorycheck.account.picture import ACROSS, Chart, Marks, Picture, in_rows
from theorycheck.account.words import cell, counted, listing
from theorycheck.checks.check import Datum, Evidence, Judgement, Maybe, sentence
from theorycheck.checks.places import Place
from theorycheck.checks.probe.evidence import Probed
from theorycheck.runs.flows.approach import PARTS
from theorycheck.terms.printing.plain import figure
from theorycheck.verdicts import Verdict

_OUTCOMES = {"pass": "agrees", "fail": "too slow", "inconclusive": "too noisy", "error": "runs were lost"}


class Distance(Datum):
    """Of the furthest real run from the flow, at each rung, as a share of the observable's size."""

    observable: str
    part: str
    distances: Sequence[float]
    verdict: Verdict
    exponent: float
    error: float


class Approached(Place):
    sizes: Sequence[float]
    """Of the parameter, at each rung."""
    window: float
    """In the flow's units."""
    seeds: int
    distances: Sequence[Distance]

    def section(self, falls: str) -> Section:
        rows: list[list[Cell]] = [
            [
                each.observable,
                each.part,
                *(f"{x:.2g}" for x in (each.distances[0], each.distances[-1])),
                f"{each.exponent:.2f} ± {each.error:.2f}" * math.isfinite(each.exponent),
                _OUTCOMES["pass"] if each.verdict == "pass" else Adverse(_OUTCOMES[each.verdict]),
            ]
            for each in self.distances
        ]
        ends = [f"at {falls} = {figure(each)}" for each in (self.sizes[0], self.sizes[-1])]
        about = f"Over {cell(self.window)} units of time, with {counted(self.seeds, 'run')} at each value."
        table = Table(["observable", "when", *ends, "exponent", "outcome"], rows)
        return Section(f"Distance of real runs from the flow: {self.title}", [about, table])

    def chart(self, falls: str, rate: float) -> Chart | None:
        shown: dict[str, Distance] = {}
        for each in sorted(self.distances, key=lambda each: -each.distances[-1]):
            if math.isfinite(each.exponent):
                shown.setdefault(each.observable, each)
        series = [
            Marks(f"distance in {name}", self.sizes, each.distances, form="band")
            for name, each in shown.items()
        ]
        if not series:
            return None
        theory = [1.5 * series[0].ys[-1] * (each / self.sizes[-1]) ** rate for each in self.sizes]
        series.append(Marks(f"slope {rate:g}, from theory", self.sizes, theory, form="guide"))
        agree = all(each.verdict == "pass" for each in self.distances)
        title = "real runs approach the flow" if agree else "real runs against the flow"
        return Chart(title, falls, "relative distance", series, x_scale="log", y_scale="log", shares_y=False)


class Curve(Datum):
    name: str
    steps: Sequence[float]
    values: Sequence[float]


class OnTheFlow(Evidence):
    shape = "limit"

    falls: str
    unit: str
    rate: float
    items: Sequence[str]
    """Those of the assumption that name the parameter."""
    time: float
    """The last that the claim names at the first setting, in units."""
    steps: float
    """In a unit, at that setting."""
    multiples: Sequence[int] = ()
    approaches: Sequence[Approached] = ()
    flows: int = 0
    lost: int = 0
    error: float = 0
    """The largest of any flow that was not lost, as a share of the state's largest entry."""
    at_rest: int = 0
    rest_by: float = 0
    finest: float = 0
    """The least margin that counts, as a share of the sides."""
    curves: Sequence[Curve] = ()
    found: Maybe[SerializeAsAny[Evidence]] = None
    """As a probe tells it. There is none unless real runs approach the flow."""

    @property
    def against(self) -> tuple[Approached, Distance] | None:
        """A fault in the first steps alone comes last, since the flow may be right after them."""
        found = [(each, x) for each in self.approaches for x in each.distances if x.verdict != "pass"]
        return min(found, key=lambda pair: pair[1].part == PARTS[0], default=None)

    def remedy(self) -> str:
        if self.against and self.against[1].verdict == "error":
            return "a flow with a continuous velocity, and the trainer's count of steps as length="
        if self.against and self.against[1].part == PARTS[0]:
            return "a claim that names no time before some multiple of the flow's unit"
        return (
            "a flow and a unit that match the trainer, from the same start for each seed; "
            "and rate=0.5 if its steps are random"
        )

    def approach(self) -> str:
        if self.against:
            ladder, distance = self.against
            if distance.verdict == "error":
                return f"the flow or the real runs were lost before {cell(ladder.window)} units of time"
            when = " in the first steps" * (distance.part == PARTS[0])
            return (
                f"real runs are not shown to approach the flow{when}: in {distance.observable} their "
                f"distance is still {distance.distances[-1]:.2g} at {self.falls} = "
                f"{figure(ladder.sizes[-1])}, and is not seen to keep falling with the exponent {self.rate:g}"
            )
        exponents = [
            x.exponent
            for each in self.approaches
            for x in each.distances
            if math.isfinite(x.exponent) and x.part != PARTS[0]
        ]
        window = f"over {cell(min(each.window for each in self.approaches))} units of time"
        if not exponents:
            return f"real runs agree with the flow {window}"
        span = " to ".join(dict.fromkeys(f"{each:.2f}" for each in (min(exponents), max(exponents))))
        return f"real runs approach the flow {window}, with the exponent {span} (theory: {self.rate:g})"

    def followed(self) -> str:
        parts = [
            f"{counted(self.flows - self.lost, 'flow')} followed to within {self.error:.1g} of the state"
        ]
        parts += [f"{self.at_rest} at rest for good by {figure(self.rest_by)} units"] * bool(self.at_rest)
        parts += [f"{self.lost} lost before the end"] * bool(self.lost)
        return ", ".join(parts)

    def _conditions(self) -> Section:
        rows = [
            (f"{self.falls} may fall to 0", f"the assumption asks only that {listing(self.items)}"),
            ("the time is fixed", f"it is {figure(self.time)} units, each of {self.unit} steps"),
            ("real runs approach the flow", self.approach()),
        ]
        if self.found:
            rows.append(("the whole window is covered", self.followed()))
            rows.append(("the margin is wide enough", f"one under {self.finest:.0%} decides nothing"))
        if self.found and self.multiples:
            rows.append(
                ("the time may hide a constant", f"judged at {listing(map(str, self.multiples))} times it")
            )
        return Section("Conditions of the limit", [Table(["condition", "what was found"], rows)])

    def _bound(self, name: str) -> dict[str, float]:
        """What the claim holds that observable to, if that is a number."""
        found = self.found
        if not (isinstance(found, Probed) and found.sides and (run := found.runs[0].closest)):
            return {}
        own = found.sides.lhs == name or found.sides.lhs.startswith(f"({name} at t = ")
        fixed = not {"t", *(x.observable for x in self.approaches[0].distances)} & {
            *re.findall(r"\w+", found.sides.rhs)
        }
        return {f"claimed: {found.sides.relation} {figure(run.rhs)}": run.rhs} if own and fixed else {}

    def _over_time(self, curve: Curve) -> Chart:
        series = [Marks("on the flow", curve.steps, curve.values, form="guide")]
        series.append(Marks("the stated time", [self.time * self.steps] * 2, ACROSS, form="moment"))
        levels = self._bound(curve.name)
        return Chart(
            curve.name,
            "step t",
            curve.name,
            series,
            levels=levels,
            x_scale="log",
            y_scale="linear",
            shares_y=False,
        )

    def _pictures(self) -> list[Picture]:
        first = self.against[0] if self.against else self.approaches[0]
        charts = [self._over_time(each) for each in self.curves]
        flow = f"The flow that training follows as {self.falls} falls to 0"
        caption = [f"{flow}, for one seed, with time in the steps of its setting." * bool(charts)]
        charts += filter(None, [first.chart(self.falls, self.rate)])
        caption.append(
            f"The distance is that of real runs from the flow, over {counted(first.seeds, 'seed')}."
        )
        about = f"{flow}, and the distance of real runs from it."
        return [Picture(about, caption, in_rows(charts), telling=True)] * bool(charts)

    def account(self, judgement: Judgement) -> Account:
        told = replace(judgement, evidence=self.found).account() if self.found else Account()
        ladders = (each.section(self.falls) for each in self.approaches)
        limit = f"That is on the flow that training follows as {self.falls} falls to 0."
        how = f" as {self.falls} falls to 0"
        if self.multiples and judgement.verdict == "fail":
            how += f", even at {self.multiples[-1]:,} times the stated time"
        return replace(
            told,
            decisive=f"{told.decisive.removesuffix('.')}{how}."
            if told.decisive
            else sentence(self.approach()),
            witness=[*told.witness, limit] if told.witness else [],
            sections=[self._conditions(), *told.sections, *ladders],
            pictures=self._pictures(),
        )
