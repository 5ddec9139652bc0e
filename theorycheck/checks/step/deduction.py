"""A goal and its hypotheses, put to a solver, and what its answer means for the paper."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from typing import Self

import sympy

from theorycheck.checks.check import Asking, Check, Context, Evidence, Judgement, sentence
from theorycheck.checks.planting.plantable import Ground, Mutant, Plantable
from theorycheck.checks.planting.restating import restated
from theorycheck.checks.rules.depth import DEPTHS_NEEDED
from theorycheck.checks.sampling.scope import judged
from theorycheck.checks.step import declarations
from theorycheck.checks.step.declarations import with_values
from theorycheck.checks.step.evidence import Solved
from theorycheck.checks.step.planting import without_a_hypothesis
from theorycheck.checks.step.sides import sides_at
from theorycheck.errors import InputError
from theorycheck.settings.assumption import Assumption, Item
from theorycheck.solvers.decision import Decision
from theorycheck.terms.exact import rational
from theorycheck.terms.formula import Quantity, Relation
from theorycheck.terms.operators import Operator, expanded, term
from theorycheck.terms.printing.phrase import (
    Phrase,
    clause,
    where,
)
from theorycheck.terms.printing.plain import text
from theorycheck.terms.symbols import Constant, Observable, Parameter, write_number
from theorycheck.terms.values import holds, pinned


def as_judgement(decision: Decision, context: Context) -> Judgement:
    evidence = Solved(
        certificate=decision.certificate,
        witness=decision.witness,
        hypotheses=decision.hypotheses,
        exact=decision.values,
    )
    evidence = evidence.but(grows=decision.grows) if decision.grows else evidence
    undecided = Judgement(
        "inconclusive",
        sentence(decision.summary.removesuffix(".")),
        measured=decision.outcome,
        regime="inside" if context.assumption else None,
        settled_by="hypotheses that can all hold"
        if decision.outcome == "contradictory"
        else "a written proof, or a counterexample that meets every hypothesis",
        evidence=evidence,
    )
    if decision.outcome == "proved":
        return replace(undecided, verdict="pass", basis="proof")
    if decision.outcome == "refuted":
        witness = ", ".join(f"{name} = {number}" for name, number in (decision.witness or {}).items())
        measured = f"false at {witness}" if witness else "false"
        return replace(undecided, verdict="fail", basis="counterexample", measured=measured)
    return undecided


def _as_hypotheses(assumption: Assumption) -> dict[str, Relation]:
    """With the range of each symbol that it has. The solver cannot read a maximum over a run's data."""
    items = {
        f"{assumption.id}/{item.id}": with_values(
            item.relation if item.when is None else ~item.when | item.relation
        )
        for item in assumption.items
        if not _is_opaque(item)
    }
    return items | declarations.ranges(items.values())


def _is_opaque(item: Item) -> bool:
    return bool(expanded(item.relation).has(Operator))


@dataclass(frozen=True, eq=False)
class Deduction(Plantable):
    """Does `goal` follow from `given`, a list of relations or a dict that names them?

    Each symbol also keeps to its declaration, and the report prints those that a proof used.
    """

    planted_as = "step"

    goal: Relation
    _: KW_ONLY
    given: Mapping[str, Relation] | Sequence[Relation] = ()

    def __post_init__(self) -> None:
        for relation in (self.goal, *self._hypotheses().values()):
            if isinstance(term(relation), sympy.Expr):
                raise InputError(f"{self.id} needs relations, and {relation} is a quantity")

    def _hypotheses(self) -> dict[str, Relation]:
        if isinstance(self.given, Mapping):
            return dict(self.given)
        return {f"H{number}": relation for number, relation in enumerate(self.given, start=1)}

    def phrase(self) -> Phrase:
        given = self._hypotheses().values()
        return [self.goal, *clause("given", ([each] for each in given)), *where(self.goal, *given)]

    def declared(self, evidence: Evidence) -> Sequence[Relation]:
        used = evidence.hypotheses if isinstance(evidence, Solved) else ()
        ranges = declarations.ranges(self._relations, self._too_narrow)
        return [
            *declarations.values(self._relations),
            *(each for name, each in ranges.items() if name in used),
        ]

    @property
    def _relations(self) -> list[Relation]:
        return [self.goal, *self._hypotheses().values()]

    @property
    def _too_narrow(self) -> list[Relation]:
        return declarations.narrower_than(list(self._hypotheses().values()))

    def _parameters(self) -> list[Parameter]:
        return sorted({x for each in self._relations for x in with_values(each).atoms(Parameter)}, key=str)

    def _in_force(self) -> dict[str, Relation]:
        """Where a hypothesis is wider than a declaration, the step is put over the wider range."""
        given = {name: with_values(relation) for name, relation in self._hypotheses().items()}
        return given | declarations.ranges(self._relations, self._too_narrow)

    def _constrained(self, context: Context) -> bool:
        """Whether the claim's assumption says anything about these parameters."""
        items = context.assumption.items if context.assumption else ()
        return any(map(self._is_about, items))

    def _is_about(self, item: Item) -> bool:
        observables = {x for each in self._relations for x in each.atoms(Observable)}
        return bool(item.relation.has(*self._parameters(), *observables))

    def _at_a_point(self, context: Context) -> Decision:
        """The solver's witness is any real point. It must also be one that the paper allows."""
        decision = context.decide(with_values(self.goal), self._in_force())
        if decision.outcome != "refuted":
            return decision
        if context.assumption and self._constrained(context) and not context.assumption.hides_constants:
            decision = context.decide(
                with_values(self.goal), _as_hypotheses(context.assumption) | self._in_force()
            )
            if decision.outcome != "refuted":
                return decision
        elif context.assumption and self._constrained(context):
            inside = self._far_inside(context.assumption, context)
            if inside is None:
                reason = (
                    "The counterexample may lie outside the assumption, and none was found at every depth."
                )
                return Decision("undecided", f"{reason} {decision.summary}")
            decision = inside
        items = context.assumption.items if context.assumption else ()
        if unread := [item.id for item in items if _is_opaque(item) and self._is_about(item)]:
            reason = f"The counterexample may break {unread[0]}, which the solver cannot read."
            return Decision("undecided", f"{reason} {decision.summary}")
        counted = declarations.whole([*self._relations, *(item.relation for item in items)])
        if not all(decision.values[name].is_Integer for name in counted if name in decision.values):
            return Decision("undecided", f"The counterexample is not in whole numbers. {decision.summary}")
        return decision

    def _far_inside(self, assumption: Assumption, context: Context) -> Decision | None:
        """A refutation at a point far inside the assumption, if every such point has one."""
        if len(assumption.far_inside) < DEPTHS_NEEDED:
            return None
        for point in map(assumption.far_point, assumption.far_inside):
            given = {name: pinned(each, point) for name, each in self._in_force().items()}
            decision = context.decide(pinned(with_values(self.goal), point), given)
            if decision.outcome != "refuted":
                return None
        names = {each.name for each in self._parameters()}
        values = {name: write_number(number) for name, number in sorted(point.items()) if name in names}
        depths = ", ".join(map(str, assumption.far_inside))
        at = ", ".join(f"{name} = {number}" for name, number in values.items())
        summary = f"It is false at depths {depths}. The last has {at}. {decision.summary}"
        exact = {name: rational(point[name]) for name in values} | dict(decision.values)
        return replace(decision, summary=summary, witness=values | dict(decision.witness or {}), values=exact)

    @abstractmethod
    def _decide(self, context: Context) -> Judgement: ...

    @property
    def trains(self) -> bool:
        return False

    def judge(self, context: Context) -> Asking[Judgement]:
        yield []
        judgement = self._decide(context)
        solved = judgement.evidence
        assert isinstance(solved, Solved)
        shown = {
            "given": {name: text(each) for name, each in self._hypotheses().items()},
            "sides": sides_at(solved.exact, self.goal, self._met(context)) if solved.exact else [],
        }
        evidence = solved.but(**{field: part for field, part in shown.items() if part})
        return self._fairly(replace(judgement, evidence=evidence), solved.exact)

    def _fairly(self, judgement: Judgement, witness: Mapping[str, Quantity]) -> Judgement:
        """Without a verdict that would rest on how the suite is written, and not on the paper."""

        def withheld(reason: str, by: str) -> Judgement:
            summary = f"{sentence(reason)} {judgement.summary}"
            return replace(
                judgement, verdict="inconclusive", basis=None, measured=reason, summary=summary, settled_by=by
            )

        goal, ours = (
            self.goal.canonical if isinstance(self.goal, sympy.Rel) else self.goal,
            self.goal.atoms(Constant),
        )
        given = (x for each in self._hypotheses().values() for x in (each, *sympy.And.make_args(each)))
        if judgement.verdict == "pass" and goal in (
            x.canonical if isinstance(x, sympy.Rel) else x for x in given
        ):
            summary = f"It assumes its own goal, so it adds nothing to a proof. {judgement.summary}"
            return replace(judgement, summary=summary, circular=True)
        if judgement.verdict != "fail":
            return judgement
        for end in self._too_narrow:
            if not _meets(end, witness):
                wider = f"it is false where `given` lets {end.lhs} go, but {text(end)} is declared"
                return withheld(wider, f"between= for {end.lhs}, or a `given` that keeps to its declaration")
        ours |= {x for each in self._hypotheses().values() for x in each.atoms(Constant)}
        if names := ", ".join(sorted(each.name for each in ours - set(getattr(self, "for_some", ())))):
            return withheld(
                f"it is false for one value of {names}, and another may do", f"for_some= with {names}"
            )
        return judgement

    def _met(self, context: Context) -> dict[str, Relation]:
        """The hypotheses that a counterexample meets."""
        return self._hypotheses()

    def _restated(self, context: Context, ground: Ground) -> Iterator[Mutant]:
        return restated(self, "goal", None, ground, everywhere=True)

    def _mutants(self, evidence: Evidence, context: Context, ground: Ground) -> Iterator[Mutant]:
        yield from self._restated(context, ground)
        used = evidence.hypotheses if isinstance(evidence, Solved) else ()
        yield from without_a_hypothesis(self._hypotheses(), used, context.assumption)

    def survey(self, context: Context, ground: Ground) -> Asking[tuple[Judgement, Iterable[Mutant]]]:
        judgement = yield from judged(self.hasty(), context)
        return judgement, self._mutants(judgement.evidence, context, ground)

    def given_that(self, original: Self) -> Check | None:
        given = self._hypotheses() | {"the original goal": original.goal}
        return replace(self, given=given) if self.goal != original.goal else None


def _meets(bound: Relation, witness: Mapping[str, Quantity]) -> bool:
    found = witness.get(bound.lhs.name, sympy.S.One)
    return bool(found.is_Rational and holds(bound, {bound.lhs.name: Fraction(found.p, found.q)}))
