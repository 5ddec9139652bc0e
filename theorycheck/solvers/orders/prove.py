"""Prove a relation by showing that no sequence of points meets the hypotheses and breaks it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from theorycheck.solvers.conflict import smallest_conflict
from theorycheck.solvers.logic import TRUE, both, implies, negated
from theorycheck.solvers.orders.cases import Subsets, proof_by_cases
from theorycheck.solvers.orders.explain import explain
from theorycheck.solvers.orders.facts.collect import facts
from theorycheck.solvers.orders.facts.logarithms import POLYLOG_IS_SLOW
from theorycheck.solvers.orders.recheck.certificate import POLYLOG, Certificate, Linear, Premise
from theorycheck.solvers.orders.statements import OrderComparison, read_relation
from theorycheck.solvers.orders.vocabulary import Fact, big_o, little_o, met, ordered, plainly
from theorycheck.terms.formula import Relation
from theorycheck.terms.normal.holding import ProductReader
from theorycheck.terms.normal.products import Product, atoms_within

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
    lines: tuple[str, ...]


class OrderProver:
    """Answers for any one of `goals`, from any part of `given`. A goal is proved where it is defined."""

    def __init__(self, goals: Sequence[Relation], given: Sequence[Hypothesis], beyond_logs: bool) -> None:
        reader = ProductReader()
        assumed = {hypothesis: read_relation(hypothesis.relation, reader) for hypothesis in given}
        wanted = {goal: read_relation(goal, reader) for goal in goals}
        self._facts = facts([*wanted.values(), *assumed.values()], reader)
        self._problem = (wanted, assumed, reader.polylog(POLYLOG), beyond_logs)
        self._theories: dict[int, _Theory] = {}

    def contradiction(self, among: Sequence[Hypothesis]) -> OrderProof | None:
        """From a smallest set of hypotheses that has one."""

        def named(names: Sequence[str]) -> list[Hypothesis]:
            return [hypothesis for hypothesis in among if hypothesis.name in names]

        theory = self._theory(_POWERS[-1])
        if not theory.clash(None, among):
            return None
        everything = list(dict.fromkeys(name for name, _ in among))
        return self.proof(
            None, named(smallest_conflict(everything, lambda ns: theory.clash(None, named(ns))))
        )

    def proof(self, goal: Relation | None, among: Sequence[Hypothesis]) -> OrderProof | None:
        strongest = self._theory(_POWERS[-1])
        if not strongest.clash(goal, among):
            return None
        powers = _POWERS if strongest.has_logs else _POWERS[-1:]
        return next(filter(None, (self._theory(k).argue(goal, among) for k in powers)), None)

    def _theory(self, k: int) -> "_Theory":
        if k not in self._theories:
            self._theories[k] = _Theory(*self._problem, self._facts(k), k)
        return self._theories[k]


class _Theory:
    """Hypotheses, denials of the goals and facts in one solver, with `k` standing for any power."""

    def __init__(
        self,
        goals: dict[Relation, OrderComparison],
        given: dict[Hypothesis, OrderComparison],
        polylog: Product,
        beyond_logs: bool,
        known: Sequence[Fact],
        k: int,
    ) -> None:
        self._polylog, self._k, self._beyond_logs = polylog, k, beyond_logs
        self._premises: list[Premise] = []
        comparisons = [*goals.values(), *given.values()]
        atoms = atoms_within(term for c in comparisons for term in c.terms)
        self.has_logs = any(c.tilde for c in comparisons) or any(a.kind in ("log", "exp") for a in atoms)
        self._denials = {goal: self._add(self._denied(c), goal, denied=True) for goal, c in goals.items()}
        self._given = {each: self._add(self._assumed(c), each.relation) for each, c in given.items()}
        self._facts = {self._add(fact.formula): fact for fact in known}
        hidden = any(c.tilde for c in given.values())
        small = (big_o(a.term, self._polylog**k) for a in atoms if a.kind == "variable")
        some_large = self._add(negated(both(*small)) if hidden else TRUE)
        self._subsets = Subsets([premise.formula for premise in self._premises])
        # If the hypotheses leave no parameter large, their tildes must be hiding logs of an unnamed one.
        others = {index: fact for index, fact in self._facts.items() if fact.text != POLYLOG_IS_SLOW}
        if hidden and self._subsets.clash([some_large, *self._given.values(), *others]):
            self._facts = others

    def clash(self, goal: Relation | None, among: Sequence[Hypothesis]) -> bool:
        return self._subsets.clash(self._chosen(goal, among))

    def argue(self, goal: Relation | None, among: Sequence[Hypothesis]) -> OrderProof | None:
        if (core := self._subsets.core(self._chosen(goal, among))) is None:
            return None
        premises = tuple(self._premises[index] for index in core)
        if (proof := proof_by_cases([premise.formula for premise in premises])) is None:
            return None
        given: dict[str, Linear] = {}
        for hypothesis in among:
            if (index := self._given[hypothesis]) in core:
                given[hypothesis.name] = both(given.get(hypothesis.name, TRUE), self._premises[index].formula)
        used = [self._facts[index] for index in core if index in self._facts]
        denial = None if goal is None else self._premises[self._denials[goal]].formula
        return OrderProof(
            Certificate(premises, proof), tuple(given), tuple(explain(proof, given, used, denial))
        )

    def _chosen(self, goal: Relation | None, among: Sequence[Hypothesis]) -> list[int]:
        denial = [] if goal is None else [self._denials[goal]]
        return [*denial, *(self._given[hypothesis] for hypothesis in among), *self._facts]

    def _add(self, formula: Linear, source: Relation | None = None, *, denied: bool = False) -> int:
        self._premises.append(Premise(formula, source, denied))
        return len(self._premises) - 1

    def _assumed(self, c: OrderComparison) -> Linear:
        parts = [met(need) for need in c.needs]
        if c.plain:
            parts.append(plainly(c))
            parts += [ordered(c.small, c.large)] * (c.sign != "!=")
            parts += [ordered(c.large, c.small)] * (c.sign == "==")
        else:
            parts.append(self._order(c, -self._k if self._beyond_logs and c.sign == "o" else 1))
        # A variable power of a base that is not positive may have a value, so there nothing is assumed.
        return implies(both(*(met(need) for need in c.needs if need.disputed == "<=")), *parts)

    def _denied(self, c: OrderComparison) -> Linear:
        power = -1 if self._beyond_logs and c.sign == "o" else self._k
        return both(*map(met, c.needs), negated(plainly(c) if c.plain else self._order(c, power)))

    def _order(self, c: OrderComparison, power: int) -> Linear:
        large = c.large * self._polylog**power if c.tilde else c.large
        return (big_o if c.sign == "O" else little_o)(c.small, large)
