"""A step with explicit constants: an inequality or an identity."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Self

import sympy

from theorycheck.checks.check import Context, Judgement, sentence
from theorycheck.checks.places import items_of, place_of
from theorycheck.checks.planting.in_bounds import room_at
from theorycheck.checks.planting.plantable import Ground, Mutant
from theorycheck.checks.planting.restating import restated
from theorycheck.checks.rules.depth import DEPTHS_NEEDED, Sighting, across_depths, gap_between
from theorycheck.checks.rules.ruling import Ruling
from theorycheck.checks.sampling.depths import deeper_points
from theorycheck.checks.sampling.samples import Sample, regime_of, samples
from theorycheck.checks.step.declarations import with_values
from theorycheck.checks.step.deduction import Deduction, as_judgement
from theorycheck.checks.step.evidence import Evaluated, Solved
from theorycheck.checks.step.planting import clearance
from theorycheck.checks.step.scan import Scan
from theorycheck.settings.setting import Family
from theorycheck.solvers.decision import Decision
from theorycheck.terms.exact import rational, undecimal
from theorycheck.terms.formula import Amount, Relation
from theorycheck.terms.operators import expanded, term
from theorycheck.terms.printing.phrase import (
    Phrase,
)
from theorycheck.terms.printing.plain import figure, text
from theorycheck.terms.values import holds, value


@dataclass(frozen=True, eq=False, kw_only=True)
class Inequality(Deduction):
    """Does `goal`, an inequality with explicit constants, follow from the relations in `given`?

    One in the parameters, claimed under the assumption, names a family as `on`: it fails only if it is false
    at the family's point at every depth. If the paper is free to choose the constants in `for_some`, it fails
    only if the values in `against` meet the hypotheses and break the goal for every such choice.
    """

    on: Family | None = None
    for_some: Mapping[sympy.Symbol, Relation] = field(default_factory=dict)
    """Each free constant, with the relation that gives its range."""
    against: Mapping[sympy.Symbol, Amount] = field(default_factory=dict)
    scan: Scan | None = None

    def phrase(self) -> Phrase:
        choices = (("there is ", name, " with ", allowed, ": ") for name, allowed in self.for_some.items())
        return [*(part for choice in choices for part in choice), *super().phrase()]

    def _decide(self, context: Context) -> Judgement:
        if self.on is not None:
            judgement = self._under_assumption(self.on, context)
        else:
            judgement = (
                self._for_every_choice(context)
                if self.for_some
                else as_judgement(self._at_a_point(context), context)
            )
        if self.scan is None:
            return judgement
        return replace(judgement, summary=f"{judgement.summary} {sentence(self.scan.describe(self.goal))}")

    def hasty(self) -> Self:
        return replace(self, scan=None)

    def _restated(self, context: Context, ground: Ground) -> Iterator[Mutant]:
        if self.on is None:
            return super()._restated(context, ground)
        return restated(self, "goal", room_at(self.goal, self.on, {}, context, clearance), ground)

    def _admits(self, sample: Sample) -> bool:
        return all(holds(with_values(each), sample.setting.point) for each in self._hypotheses().values())

    def _breaks(self, sample: Sample) -> bool:
        return holds(with_values(self.goal), sample.setting.point) is False

    def _under_assumption(self, family: Family, context: Context) -> Judgement:
        planned = samples(family, context)
        admitted = all(self._admits(each) for each in planned)
        if admitted and len(planned) >= DEPTHS_NEEDED and all(map(self._breaks, planned)):
            planned += takewhile(self._admits, deeper_points(family, context))
            settings = [sample.setting for sample in planned]
            sides = [[value(with_values(side), each.point) for side in self.goal.args] for each in settings]
            margins = [value(with_values(self.goal.lhs - self.goal.rhs), each.point) for each in settings]
            sightings = [
                Sighting(
                    each.depth, broken := self._breaks(each), int(broken), gap=gap_between(lhs, rhs, margin)
                )
                for each, (lhs, rhs), margin in zip(planned, sides, margins, strict=True)
            ]
            ruling = across_depths(sightings, Ruling("fail", ""))
            found = ", ".join(figure(lhs) for lhs, _ in (sides[0], sides[-1]))
            measured = f"{text(self.goal.lhs)} = {found} at depths {planned[0].depth}, {planned[-1].depth}"
            points = [
                Evaluated(**place_of(s, context), lhs=a, rhs=b)
                for s, (a, b) in zip(settings, sides, strict=True)
            ]
            exact = {name: rational(number) for name, number in settings[0].point.items()}
            fails = ruling.verdict == "fail"
            return Judgement(
                ruling.verdict,
                sentence(
                    f"false, in exact arithmetic, on {family.name}: {measured}", ruling.reason.lstrip("; ")
                ),
                basis="counterexample" if fails else None,
                measured=measured,
                regime=regime_of(settings, context),
                settled_by=ruling.settled_by,
                evidence=Solved(points=points, exact=exact, assumption=items_of(context)),
            )
        decision = context.decide(with_values(self.goal), self._in_force())
        if decision.outcome == "refuted":
            reason = "It is not false inside the assumption at every depth, only elsewhere."
            decision = Decision("undecided", f"{reason} {decision.summary}")
        elif decision.outcome == "proved" and not admitted:
            decision = Decision(
                "undecided", "It follows from its hypotheses, but they fail inside the assumption"
            )
        return as_judgement(decision, context)

    def _for_every_choice(self, context: Context) -> Judgement:
        ranges = {f"range of {constant}": allowed for constant, allowed in self.for_some.items()}
        values = {symbol: expanded(term(number)) for symbol, number in self.against.items()}
        goals = [sympy.Not(with_values(self.goal)), *self._in_force().values()]
        decisions = [context.decide(goal.xreplace(values), ranges) for goal in goals]
        choices = " and ".join(map(str, self.for_some))
        if failed := [each for each in decisions if each.outcome != "proved"]:
            always = context.decide(with_values(self.goal), self._in_force() | ranges)
            reason = f"No one case was shown to break it for every {choices}. {failed[0].summary}"
            return as_judgement(
                always if always.outcome == "proved" else Decision("undecided", reason), context
            )
        witness = {str(symbol): text(number) for symbol, number in self.against.items()}
        case = ", ".join(
            f"{symbol} = {text(number) if number.free_symbols else format(value(number, {}), '.4g')}"
            for symbol, number in values.items()
        )
        measured = f"false for every {choices}" + (f", at about {case}" if case else "")
        refuted = Decision("refuted", f"proved {measured}", decisions[0].certificate, witness or None)
        judgement = as_judgement(refuted, context)
        exact = {symbol.name: undecimal(number) for symbol, number in values.items()}
        return replace(
            judgement, measured=measured, evidence=judgement.evidence.but(for_every_choice=True, exact=exact)
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Identity(Inequality):
    """An equation, written `Eq(lhs, rhs)`. It is decided in the same way."""
