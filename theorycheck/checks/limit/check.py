"""A relation that should hold in the limit in which a parameter, such as the step size, falls to 0."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Self

import sympy

from theorycheck.checks.check import Asking, Context, Judgement, sentence, together
from theorycheck.checks.limit.clock import Clock
from theorycheck.checks.limit.evidence import OnTheFlow
from theorycheck.checks.limit.falling import items_that_let_it_fall
from theorycheck.checks.limit.following import FINEST, Follower
from theorycheck.checks.limit.ladder import approached
from theorycheck.checks.planting.plantable import Ground, LeftOut, Mutant
from theorycheck.checks.planting.restating import Room, one_bound, restated
from theorycheck.checks.probe.check import Probe, clearance
from theorycheck.checks.probe.outcomes import Outcomes
from theorycheck.checks.rules.ruling import FAIL_LEVEL, LONGER_RUNS, SOUND_RUNS, Ruling, unsettled
from theorycheck.checks.sampling.samples import Sample, Undecidable, every_sample
from theorycheck.checks.sampling.scope import judged
from theorycheck.checks.sampling.sweep import cases_of
from theorycheck.errors import InputError
from theorycheck.runs.flows.trainer import FlowTrainer
from theorycheck.runs.functions.trainer import FunctionTrainer
from theorycheck.settings.flow import Flow
from theorycheck.settings.setting import Setting
from theorycheck.terms import operators as op
from theorycheck.terms.formula import Formula, Quantity
from theorycheck.terms.printing.phrase import NewLine, Phrase, one_of
from theorycheck.terms.printing.plain import text
from theorycheck.terms.symbols import Constant, Observable, Parameter
from theorycheck.terms.values import Point

MULTIPLE, MULTIPLES = Parameter("multiple", "of a time that is given only as an order"), (1, 10, 1000)

_REMEDIES = {
    LONGER_RUNS: "a flow that can be followed to the end, or one that shows when it is at rest",
    SOUND_RUNS: "a Probe, on real runs, since a tie or a narrow margin on the flow says nothing of them",
}


def _times_multiplied(formula: Formula, time: Quantity) -> Formula:
    def multiplied(part: Formula) -> Formula:
        if isinstance(part, op.Reduction | op.Quantifier):
            ends = (MULTIPLE * each if each == time else each for each in part.args[2])
            return part.func(*part.args[:2], sympy.Tuple(*ends))
        if isinstance(part, op.At):
            return op.At(part.args[0], MULTIPLE * time) if part.args[1] == time else part
        deadline = (MULTIPLE * each if each == time else each for each in part.args)
        return part.func(*deadline, evaluate=False) if part.has(op.First) else part

    return formula.replace(lambda part: isinstance(part, op.Binder | op.At | sympy.Rel), multiplied)


def _not_approached(evidence: OnTheFlow) -> Judgement:
    by = "a flow, a unit and a rate that match the trainer, with the same start for each seed"
    ruling, measured = unsettled(evidence.approach(), by=by), "real runs do not confirm the flow"
    return Judgement.of(ruling, ruling.reason, basis="limit", measured=measured, evidence=evidence)


@dataclass(frozen=True, eq=False)
class Limit(Probe):
    """Does `relation` hold, with at least `probability`, on the `flow` of the setting `on`?

    It is for times that no run reaches, and gives a verdict only if the claim covers that limit and real runs
    approach it. If the paper gives a time only as an order, name it as `of_order`: the outcome
    must then be the same at 1, 10 and 1,000 times it. `sweep` and `shows` are as for a `Probe`.
    """

    planted_as = "limit"

    _: KW_ONLY
    of_order: Quantity | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.on.flow is None:
            raise InputError(f"limit {self.id} needs a setting with flow=, and {self.on.name} has none")
        if self.horizon is not None or self.lasting is not None:
            raise InputError(
                f"limit {self.id} takes no horizon or lasting, since a flow is followed to the end"
            )
        if self.of_order is not None and _times_multiplied(self.relation, self.of_order) == self.relation:
            raise InputError(f"of_order= of limit {self.id} must be a time of its relation, as written there")

    @property
    def _flow(self) -> Flow:
        assert self.on.flow is not None
        return self.on.flow

    def _multiplied(self) -> Self:
        """With the multiples of its time as the last parameter of its sweep."""
        if (time := self.of_order) is None:
            return self
        return replace(
            self,
            relation=_times_multiplied(self.relation, time),
            shows={name: _times_multiplied(each, time) for name, each in self.shows.items()},
            sweep={**self.sweep, MULTIPLE: MULTIPLES},
            of_order=None,
        )

    def phrase(self) -> Phrase:
        limit = [NewLine(", "), "as ", self._flow.falls, " falls to 0"]
        limit += [", for ", *one_of(MULTIPLE, MULTIPLES)] * (self.of_order is not None)
        stated = Probe.phrase(self._multiplied())
        end = next((k for k, part in enumerate(stated) if isinstance(part, NewLine)), len(stated))
        return [*stated[:end], *limit, *stated[end:]]

    def _flowing(self, context: Context) -> Self:
        """With the flow for its trainer."""
        flow, check = self._flow, self._multiplied()
        setting = check._planned(context)[0][0].setting
        if flow.falls.name not in setting.trainer.parameters:
            raise InputError(
                f"the flow is a limit in {flow.falls}, which {setting.traits.title} does not take"
            )
        given = {each.name: each for each in setting.values if each not in (flow.falls, MULTIPLE)}
        function = FunctionTrainer.of(flow.function, given, None)
        if flow.falls.name in function.parameters:
            raise InputError(
                f"a flow is what is left as {flow.falls} falls to 0, so it cannot take {flow.falls}"
            )
        return replace(check, on=replace(self.on, trainer=FlowTrainer(setting.trainer, function)))

    def _batch(
        self, chosen: Point, context: Context, sample: Sample, cap: int | None = None
    ) -> Asking[Outcomes]:
        """A few runs come first, and are enough if all break it. A flow with no seed is certain."""
        if not sample.setting.traits.seeded:
            return replace((yield from super()._batch(chosen, context, sample, cap)), delta=0.0)
        level = FAIL_LEVEL / (10 * len(cases_of(self.sweep)))
        delta = min(max(self._delta(sample.setting), level), 0.9)
        few = sample.seeds[: max(math.ceil(math.log(level) / math.log(delta)), 3)]
        found = yield from super()._batch(chosen, context, replace(sample, seeds=few), cap)
        if len(few) == len(sample.seeds) or found.tally.violations == len(few):
            return found
        return (yield from super()._batch(chosen, context, sample, cap))

    def _holds_a_step_earlier(self, batch: Outcomes, chosen: Point) -> Asking[bool]:
        """A step has no length on a flow."""
        yield from ()
        return False

    def _of_cases(self, rulings: Sequence[Ruling]) -> Sequence[Ruling]:
        if MULTIPLE not in self.sweep:
            return rulings
        found: list[Ruling] = []
        for start in range(0, len(rulings), len(MULTIPLES)):
            alike = rulings[start : start + len(MULTIPLES)]
            if len({each.verdict for each in alike}) > 1:
                told = ", ".join(f"{x.verdict} at {k}" for k, x in zip(MULTIPLES, alike, strict=True))
                by = next((x.settled_by for x in alike if x.settled_by), "the constant in the time")
                alike = [unsettled(f"the outcome turns on the multiple of the time: {told}", by=by)] * len(
                    alike
                )
            found += alike
        return found

    def _observables(self) -> tuple[list[Observable], list[Observable]]:
        """Those of the relation, and all that real runs are compared on."""
        own = sorted(self.relation.atoms(Observable), key=str)
        every = list({each.name: each for each in (*own, *self._flow.compare)}.values())
        if all(each.fixed or each.uncertainty for each in every):
            reason = "real runs cannot be held to the flow by estimates and fixed data alone"
            raise Undecidable(reason, by="an observable that training moves, in compare= of the flow")
        return own, every

    def _conditions(
        self, settings: Sequence[Setting], context: Context, *, longer: bool
    ) -> Asking[OnTheFlow]:
        """`settings` has the first of each case, at the stated time."""
        flow, (own, every) = self._flow, self._observables()
        if sympy.sympify(self.probability).has(flow.falls):
            raise Undecidable(f"its probability changes as {flow.falls} falls", by="a Probe, on real runs")
        items = [items_that_let_it_fall(flow, each.point, context) for each in settings]
        ladders: dict[object, tuple[Setting, Clock, float]] = {}
        for setting in settings:
            clock, key = Clock(flow, setting.point), setting.run(0)
            time = max(clock.times(self.relation), default=0)
            if not time * clock.steps > 0:
                raise Undecidable("it names no time after the start", by="a Probe, on real runs")
            ladders[key] = max(
                ladders.get(key, (setting, clock, 0)), (setting, clock, time), key=lambda x: x[2]
            )
        found = yield from together(
            [approached(*each, every, context, longer=longer) for each in ladders.values()]
        )
        names = {each.name for each in own}
        confirmed = max(x.distances[-1] for each in found for x in each.distances if x.observable in names)
        _, clock, time = next(iter(ladders.values()))
        return OnTheFlow(
            falls=flow.falls.name,
            unit=text(flow.unit),
            rate=flow.rate,
            items=items[0],
            time=time,
            steps=clock.steps,
            multiples=MULTIPLES if MULTIPLE in self.sweep else (),
            approaches=found,
            finest=max(FINEST, 2 * confirmed),
        )

    def judge(self, context: Context) -> Asking[Judgement]:
        check = self._flowing(context)
        firsts = [each[0].setting for each in check._planned(context)]
        stated = [each for each in firsts if each.point.get(MULTIPLE.name, 1) == 1]
        drawn = [each for each in check._observables()[1] if not each.fixed][:2]
        for longer in (False, True):
            evidence = yield from check._conditions(stated, context, longer=longer)
            if any(each.against for each in evidence.approaches):
                return _not_approached(evidence)
            follower = Follower(self._flow, evidence.finest, drawn)
            found = yield from follower.answering(Probe.judge(check, context))
            if found.verdict != "inconclusive" or not follower.wants_closer_runs:
                break
        errors = [each for each in follower.errors.values() if not math.isnan(each)]
        evidence = evidence.but(
            flows=len(follower.errors),
            lost=len(follower.errors) - len(errors),
            error=max(errors, default=0),
            at_rest=len(follower.rests),
            rest_by=max(follower.rests.values(), default=0),
            curves=follower.curves,
            found=found.evidence,
        )
        falls = self._flow.falls
        opening = sentence(f"on the flow that training follows as {falls} falls to 0")
        settled_by = found.settled_by
        for of_runs, of_a_flow in _REMEDIES.items():
            settled_by = settled_by.replace(of_runs, of_a_flow)
        return replace(
            found,
            basis="limit",
            summary=f"{opening} {found.summary} {sentence(evidence.approach(), evidence.followed())}",
            reach=", ".join(filter(None, [f"as {falls} falls to 0", found.reach])),
            settled_by=settled_by,
            evidence=evidence,
        )

    def hasty(self) -> Self:
        return replace(self, shows={})

    def survey(self, context: Context, ground: Ground) -> Asking[tuple[Judgement, Iterable[Mutant]]]:
        if self.relation.has(Constant):
            raise LeftOut("it has a constant of ours, so by rule it cannot fail")
        judgement = yield from judged(self.hasty(), context)
        bound, check = one_bound(self.relation, context.seed), self._flowing(context)
        if judgement.verdict != "pass" or bound is None:
            return judgement, restated(self, "relation", None, ground)
        whole = (
            _times_multiplied(bound.alone(bound.part), self.of_order) if self.of_order is not None else None
        )
        gauged = (whole is not None and one_bound(whole, context.seed)) or bound
        few = (replace(x, seeds=x.seeds[:8]) for x in every_sample(check.on, check.sweep, context))
        gauges = together([clearance(gauged, each, None, None) for each in few])
        found = list(filter(None, (yield from Follower(self._flow).answering(gauges))))
        return judgement, restated(self, "relation", Room(bound, found) if found else None, ground)
