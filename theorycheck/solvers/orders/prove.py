"""Prove a relation by showing that no sequence of points meets the hypotheses and breaks it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from theorycheck.solvers.conflict import smallest_conflict
from theorycheck.solvers.logic import TRUE, both, implies, negated
from theorycheck.solvers.orders.cases import Subsets, proof_by_cases
from theorycheck.solvers.orders.explain import explain
from theorycheck.solvers.orders.facts import facts
from theorycheck.solvers.orders.logarithms import POLYLOG_IS_SLOW
from theorycheck.solvers.orders.recheck.certificate import POLYLOG, Certificate, Linear, Premise
from theorycheck.solvers.orders.statements import OrderComparison, read_relation
from theorycheck.solvers.orders.vocabulary import Fact, big_o, little_o, met, ordered, plainly
from theorycheck.terms.formula import Relation
from theorycheck.terms.normal.holding import ProductReader
from theorycheck.terms.normal.products import atoms_within

# "Any power" is stood in for by one power. Each is sound; the smallest that works reads best.
_POWERS = (4, 100, 10**9)


class Hypothesis(NamedTuple):
    """One relation of a named hypothesis, which may assert several."""

    name: str
    relation: Relation


@dataclass(frozen=True)
class OrderProof:
    """What the search found. It is not to be believed until its certificate has been checked."""

    certificate: Certificate
    hypotheses: tuple[str, ...]
    lines: list[str]


class _Theory(NamedTuple):
    """Denials of the goals, hypotheses and facts in one solver, with one k standing for any power."""

    premises: list[Premise]
    subsets: Subsets
    facts: dict[int, Fact]
    """Those that a proof may use, by their positions among the premises."""


class OrderProver:
    """Answers for any one of `goals`, from any part of `given`. A goal is proved where it is defined."""

    def __init__(self, goals: Sequence[Relation], given: Sequence[Hypothesis], beyond_logs: bool) -> None:
        reader = ProductReader()
        self._given = {hypothesis: read_relation(hypothesis.relation, reader) for hypothesis in given}
        self._goals = {goal: read_relation(goal, reader) for goal in goals}
        self._position = {each: index for index, each in enumerate([*self._goals, *self._given])}
        comparisons = [*self._goals.values(), *self._given.values()]
        self._facts = facts(comparisons, reader)
        self._polylog, self._beyond_logs = reader.polylog(POLYLOG), beyond_logs
        self._atoms = atoms_within(term for c in comparisons for term in c.terms)
        has_logs = any(c.tilde for c in comparisons) or any(a.kind in ("log", "exp") for a in self._atoms)
        self._powers = _POWERS if has_logs else _POWERS[-1:]
        self._theories: dict[int, _Theory] = {}

    def contradiction(self, among: Sequence[Hypothesis]) -> OrderProof | None:
        """From a smallest set of hypotheses that has one."""

        def named(names: Sequence[str]) -> list[Hypothesis]:
            return [hypothesis for hypothesis in among if hypothesis.name in names]

        if not self._clash(None, among):
            return None
        everything = list(dict.fromkeys(name for name, _ in among))
        conflict = smallest_conflict(everything, lambda names: self._clash(None, named(names)))
        return self.proof(None, named(conflict))

    def proof(self, goal: Relation | None, among: Sequence[Hypothesis]) -> OrderProof | None:
        if not self._clash(goal, among):
            return None
        return next(filter(None, (self._argued(self._theory(k), goal, among) for k in self._powers)), None)

    def _clash(self, goal: Relation | None, among: Sequence[Hypothesis]) -> bool:
        strongest = self._theory(_POWERS[-1])
        return strongest.subsets.clash([*self._positions(goal, among), *strongest.facts])

    def _argued(
        self, theory: _Theory, goal: Relation | None, among: Sequence[Hypothesis]
    ) -> OrderProof | None:
        if (core := theory.subsets.core([*self._positions(goal, among), *theory.facts])) is None:
            return None
        premises = tuple(theory.premises[index] for index in core)
        if (proof := proof_by_cases([premise.formula for premise in premises])) is None:
            return None
        given: dict[str, Linear] = {}
        for each in among:
            if (index := self._position[each]) in core:
                given[each.name] = both(given.get(each.name, TRUE), theory.premises[index].formula)
        used = [theory.facts[index] for index in core if index in theory.facts]
        denial = TRUE if goal is None else theory.premises[self._position[goal]].formula
        return OrderProof(Certificate(premises, proof), tuple(given), explain(proof, given, used, denial))

    def _positions(self, goal: Relation | None, among: Iterable[Hypothesis]) -> list[int]:
        return [self._position[each] for each in (goal, *among) if each is not None]

    def _theory(self, k: int) -> _Theory:
        if k in self._theories:
            return self._theories[k]
        known = dict(enumerate(self._facts(k), len(self._position)))
        premises = [Premise(self._denied(c, k), goal, denied=True) for goal, c in self._goals.items()]
        premises += [Premise(self._assumed(c, k), each.relation) for each, c in self._given.items()]
        premises += [Premise(fact.formula) for fact in known.values()]
        hidden = any(c.tilde for c in self._given.values())
        small = (big_o(a.term, self._polylog**k) for a in self._atoms if a.kind == "variable")
        some_large = negated(both(*small)) if hidden else TRUE
        subsets = Subsets([*(premise.formula for premise in premises), some_large])
        # If the hypotheses leave no parameter large, their tildes must be hiding logs of an unnamed one.
        others = {index: fact for index, fact in known.items() if fact.text != POLYLOG_IS_SLOW}
        none_large = hidden and subsets.clash([len(premises), *self._positions(None, self._given), *others])
        self._theories[k] = _Theory(premises, subsets, others if none_large else known)
        return self._theories[k]

    def _assumed(self, c: OrderComparison, k: int) -> Linear:
        parts = [met(need) for need in c.needs]
        if c.plain:
            parts.append(plainly(c))
            parts += [ordered(c.small, c.large)] * (c.sign != "!=")
            parts += [ordered(c.large, c.small)] * (c.sign == "==")
        else:
            parts.append(self._order(c, -k if self._beyond_logs and c.sign == "o" else 1))
        # A variable power of a base that is not positive may have a value, so there nothing is assumed.
        return implies(both(*(met(need) for need in c.needs if need.disputed == "<=")), *parts)

    def _denied(self, c: OrderComparison, k: int) -> Linear:
        power = -1 if self._beyond_logs and c.sign == "o" else k
        return both(*map(met, c.needs), negated(plainly(c) if c.plain else self._order(c, power)))

    def _order(self, c: OrderComparison, power: int) -> Linear:
        large = c.large * self._polylog**power if c.tilde else c.large
        return (big_o if c.sign == "O" else little_o)(c.small, large)
