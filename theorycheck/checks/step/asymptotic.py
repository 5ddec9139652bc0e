"""A step about orders of magnitude."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy

from theorycheck.checks.check import Context, Evidence, Judgement
from theorycheck.checks.step import declarations
from theorycheck.checks.step.declarations import with_values
from theorycheck.checks.step.deduction import Deduction, as_judgement, doubted
from theorycheck.errors import InputError
from theorycheck.solvers.decision import Decision
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.formula import Quantity, Relation
from theorycheck.terms.sorts import Axis, t
from theorycheck.terms.symbols import Parameter


def _may_be_whole(found: Quantity) -> bool:
    """Of a witness to an order. A family that grows without bound can be rounded."""
    try:
        if not found.free_symbols:
            return bool(found.is_integer)
        return bool(found.limit(next(iter(found.free_symbols)), sympy.oo) == sympy.oo)
    except (ValueError, TypeError, NotImplementedError):
        return False


@dataclass(frozen=True, eq=False)
class Asymptotic(Deduction):
    """A statement such as `O(n**2).contains(d)`, over the whole range that the hypotheses allow."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.goal.has(OrderRelation):
            raise InputError(f"{self.id} needs a statement of order, such as O(n).contains(d)")

    def _met(self, context: Context) -> dict[str, Relation]:
        items = assumption.as_orders() if (assumption := self._bearing(context)) else {}
        return items | self._hypotheses()

    def _decide(self, context: Context) -> Judgement:
        """A refuting family must meet every item of the assumption; a proof may use unconditional ones."""
        goal, given = with_values(self.goal), self._in_force()
        given |= {"range of t": t >= 1} if "range of t" in given else {}
        decision = context.decide(goal, given)
        if decision.outcome == "refuted" and (assumption := self._bearing(context)):
            items = assumption.as_orders()
            always = {item.id: items[item.id] for item in assumption.on_parameters if item.when is None}
            decision = context.decide(goal, items | given)
            if decision.outcome == "proved":
                decision = context.decide(goal, always | given)
                if decision.outcome == "refuted":
                    decision = Decision("undecided", "It holds only where the conditional items apply")
            elif decision.outcome == "refuted" and assumption.hides_constants:
                decision = context.decide(goal, assumption.as_orders(tilde=False) | given)
                if decision.outcome == "proved":
                    decision = Decision("undecided", "It holds only if the assumption hides no logarithm")
        of_runs = [x for x in context.assumption.items if x.on_runs] if context.assumption else []
        if decision.outcome == "refuted" and any(map(self._is_about, of_runs)):
            decision = doubted("The assumption on a run's data may rule this out.", decision)
        return as_judgement(self._as_declared(decision), context)

    def declared(self, evidence: Evidence) -> Sequence[Relation]:
        """Orders are about sizes, so every other symbol is taken to be positive too."""
        found = [t >= 1 if each == (t >= 0) else each for each in super().declared(evidence)]
        symbols = {x for each in self._relations for x in with_values(each).atoms(sympy.Symbol)}
        return found + [x > 0 for x in sorted(symbols, key=str) if not isinstance(x, Parameter | Axis)]

    def _as_declared(self, decision: Decision) -> Decision:
        """The solver of orders knows only positive real numbers."""
        parameters = self._parameters()
        signed = [each for each in parameters if each.between and each.between[0] < 0]
        if decision.outcome == "proved" and signed:
            return Decision("undecided", f"It holds for positive {signed[0]}, but that may be negative.")
        counts = (x for x in declarations.whole(self._relations) if x in decision.values)
        if broken := [x for x in counts if not _may_be_whole(decision.values[x])]:
            return doubted(f"The counterexample has {broken[0]} between whole numbers.", decision)
        return decision
