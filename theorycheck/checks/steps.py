"""The kinds of step that a solver decides: inequalities, identities and orders of magnitude."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

import sympy

from theorycheck.checks import declarations
from theorycheck.checks.check import Context, Judgement, sentence
from theorycheck.checks.declarations import with_values
from theorycheck.checks.deduction import Deduction, as_judgement
from theorycheck.checks.deepening import deeper_points
from theorycheck.checks.sampling import Sample, describe, regime_of, samples
from theorycheck.checks.scan import Scan
from theorycheck.checks.sides import may_be_whole
from theorycheck.errors import InputError
from theorycheck.probes.depth import DEPTHS_NEEDED, Sighting, across_depths, gap_between
from theorycheck.probes.ruling import Ruling
from theorycheck.settings.setting import Family
from theorycheck.solvers.decision import Decision
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.operators import expanded, term
from theorycheck.terms.phrase import (
    Phrase,
)
from theorycheck.terms.printing import figure, text
from theorycheck.terms.symbols import Axis, Parameter, t
from theorycheck.terms.values import holds, value


@dataclass(frozen=True, eq=False)
class Asymptotic(Deduction):
    """A statement such as `O(n**2).contains(d)`, over the whole range that the hypotheses allow."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.goal.has(OrderRelation):
            raise InputError(f"{self.id} needs a statement of order, such as O(n).contains(d)")

    def _met(self, context: Context) -> dict[str, Any]:
        items = context.assumption.as_orders() if context.assumption and self._constrained(context) else {}
        return items | self._hypotheses()

    def _decide(self, context: Context) -> Judgement:
        """A refuting family must meet every item of the assumption; a proof may use unconditional ones."""
        goal, given = with_values(self.goal), self._in_force()
        given |= {"range of t": t >= 1} if "range of t" in given else {}
        decision = context.decide(goal, given)
        if decision.outcome == "refuted" and context.assumption and self._constrained(context):
            items = context.assumption.as_orders()
            always = {
                item.id: items[item.id] for item in context.assumption.on_parameters if item.when is None
            }
            decision = context.decide(goal, items | given)
            if decision.outcome == "proved":
                decision = context.decide(goal, always | given)
                if decision.outcome == "refuted":
                    decision = Decision("undecided", "It holds only where the conditional items apply")
            elif decision.outcome == "refuted" and context.assumption.hides_constants:
                decision = context.decide(goal, context.assumption.as_orders(tilde=False) | given)
                if decision.outcome == "proved":
                    decision = Decision("undecided", "It holds only if the assumption hides no logarithm")
        of_runs = [x for x in context.assumption.items if x.on_runs] if context.assumption else []
        if decision.outcome == "refuted" and any(map(self._is_about, of_runs)):
            decision = Decision(
                "undecided", f"The assumption on a run's data may rule this out. {decision.summary}"
            )
        return as_judgement(self._as_declared(decision), context)

    def declared(self, evidence: Mapping[str, Any]) -> Sequence[Any]:
        """Orders are about sizes, so every other symbol is taken to be positive too."""
        found = [t >= 1 if each == (t >= 0) else each for each in super().declared(evidence)]
        symbols = {x for each in self._relations for x in with_values(each).atoms(sympy.Symbol)}
        return [
            *found,
            *(each > 0 for each in sorted(symbols, key=str) if not isinstance(each, Parameter | Axis)),
        ]

    def _as_declared(self, decision: Decision) -> Decision:
        """The solver of orders knows only positive real numbers."""
        parameters = self._parameters()
        signed = [each for each in parameters if each.between and each.between[0] < 0]
        if decision.outcome == "proved" and signed:
            return Decision("undecided", f"It holds for positive {signed[0]}, but that may be negative.")
        witness = decision.witness or {}
        if broken := [
            x for x in declarations.whole(self._relations) if not may_be_whole(witness.get(x, "1"))
        ]:
            return Decision(
                "undecided", f"The counterexample has {broken[0]} between whole numbers. {decision.summary}"
            )
        return decision


@dataclass(frozen=True, eq=False, kw_only=True)
class Inequality(Deduction):
    """Does `goal`, an inequality with explicit constants, follow from the relations in `given`?

    One in the parameters, claimed under the assumption, names a family as `on`: it fails only if it is false
    at the family's point at every depth. If the paper is free to choose the constants in `for_some`, it fails
    only if the values in `against` meet the hypotheses and break the goal for every such choice.
    """

    on: Family | None = None
    for_some: Mapping[sympy.Symbol, Any] = field(default_factory=dict)
    """Each free constant, with the relation that gives its range."""
    against: Mapping[sympy.Symbol, Any] = field(default_factory=dict)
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
                describe(s, context) | {"lhs": a, "rhs": b} for s, (a, b) in zip(settings, sides, strict=True)
            ]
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
                evidence={"points": points},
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
        return replace(as_judgement(refuted, context), measured=measured)


@dataclass(frozen=True, eq=False, kw_only=True)
class Identity(Inequality):
    """An equation, written `Eq(lhs, rhs)`. It is decided in the same way."""
