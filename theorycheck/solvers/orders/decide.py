"""Decide whether an order statement follows from named hypotheses. docs/solvers.md gives the meaning."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import sympy

from theorycheck.solvers.decision import Decision
from theorycheck.solvers.orders.explain import family_text, in_time, leading_sides, named_time
from theorycheck.solvers.orders.families import families
from theorycheck.solvers.orders.prove import Hypothesis, OrderProof, OrderProver
from theorycheck.solvers.orders.recheck.family import AlongFamily, is_witness
from theorycheck.solvers.orders.recheck.proof import flaw, trial_families
from theorycheck.solvers.orders.statements import NoVerdict, conjuncts, domain, like_signs
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.formula import Relation
from theorycheck.terms.normal.reading import Unreadable
from theorycheck.terms.normal.sums import TooLarge, Undefined
from theorycheck.terms.printing.typed import write


def decide_order(goal: Relation, given: Mapping[str, Relation]) -> Decision:
    """Whether the goal holds along every sequence of positive values along which the hypotheses do."""
    try:
        parts = conjuncts(goal)
        hypotheses = [Hypothesis(name, part) for name in given for part in conjuncts(given[name])]
        decision = _OrderProblem(parts, hypotheses, beyond_logs=False).decide()
        if not any(_is_limit(each) and each.tilde for each in (*parts, *_relations(hypotheses))):
            return decision
        other = _OrderProblem(parts, hypotheses, beyond_logs=True).decide()
    except Unreadable as error:
        return Decision("undecided", f"the order solver cannot read {error.part}")
    except (NoVerdict, TooLarge, Undefined) as error:
        return Decision("undecided", str(error))
    if other.outcome == decision.outcome:
        return other if decision.outcome == "refuted" else decision
    return Decision(
        "undecided",
        f"a tilde on o or omega has two readings: {decision.outcome} if it forgives logarithms, "
        f"{other.outcome} if it asks for more than any power of them",
    )


class _OrderProblem:
    def __init__(self, goal: Sequence[Relation], given: Sequence[Hypothesis], *, beyond_logs: bool) -> None:
        self._goal, self._given, self._beyond_logs = goal, given, beyond_logs
        self._signed = [*given, *(Hypothesis(name, s) for name, each in given for s in like_signs(each))]
        self._conditions = [each for part in dict.fromkeys(goal) for each in self._conditions_of(part)]
        conditions = [relation for relation, _, _ in self._conditions]
        self._prover = OrderProver([*goal, *conditions], self._signed, beyond_logs)
        self._names = sorted({s.name for each in (*goal, *_relations(given)) for s in each.free_symbols})

    def decide(self) -> Decision:
        if (conflict := self._prover.contradiction(self._given)) is not None:
            self._check(conflict, None, self._given)
            summary = f"no positive values satisfy {_listed(conflict.hypotheses)}, so nothing is proved"
            return Decision("contradictory", summary, tuple(conflict.lines), hypotheses=conflict.hypotheses)
        found = {part: self._proof(part, self._usable(part)) for part in self._goal}
        arguments = {part: argument for part, argument in found.items() if argument is not None}
        if len(arguments) == len(found):
            return self._proved(arguments)
        unproved = [part for part in found if part not in arguments]
        for part in unproved:
            for along in self._candidates(part, refute=True):
                if is_witness(along, part, _relations(self._signed)):
                    return self._refuted(part, along)
        if all(self._usable(part) != self._given and self._proof(part, self._given) for part in unproved):
            return Decision(
                "undecided", "it holds far enough along the limit, but orders do not say from where"
            )
        return Decision("undecided", "neither a proof nor a refuting family was found")

    def _usable(self, part: Relation) -> Sequence[Hypothesis]:
        """A plain goal must hold at every point, so orders cannot help."""
        if isinstance(part, OrderRelation):
            return self._given
        return [each for each in self._given if not isinstance(each.relation, OrderRelation)]

    def _conditions_of(self, part: Relation) -> Iterator[tuple[Relation, Sequence[Hypothesis], str]]:
        """What else a proof must show, from which hypotheses, and what is known without it."""
        for relation in domain(part):
            yield relation, self._usable(part), "wherever it is defined"
        for relation in like_signs(part):
            yield relation, self._signed, "in absolute value"

    def _proof(self, part: Relation, among: Sequence[Hypothesis]) -> OrderProof | None:
        if (argument := self._prover.proof(part, among)) is not None:
            self._check(argument, part, among)
        return argument

    def _check(self, argument: OrderProof, part: Relation | None, among: Sequence[Hypothesis]) -> None:
        example = [] if part is None or self._example is None else [self._example]
        if reason := flaw(argument.certificate, part, _relations(among), example + self._trials):
            raise NoVerdict(f"a proof was found, but it failed its check: {reason}")

    @cached_property
    def _trials(self) -> list[AlongFamily]:
        return [AlongFamily(family, beyond_logs=self._beyond_logs) for family in trial_families(self._names)]

    @cached_property
    def _example(self) -> AlongFamily | None:
        """A family that meets the hypotheses, without which a proof could be empty."""
        candidates = self._candidates(self._goal[0], refute=False)
        return next((along for along in candidates if all(map(along.holds, _relations(self._signed)))), None)

    def _candidates(self, part: Relation, *, refute: bool) -> Iterator[AlongFamily]:
        for found in families(part, _relations(self._signed), refute=refute, beyond_logs=self._beyond_logs):
            family = {name: found.get(name, sympy.S.One) for name in self._names}
            yield AlongFamily(family, beyond_logs=self._beyond_logs)

    def _proved(self, arguments: Mapping[Relation, OrderProof]) -> Decision:
        lines: list[str] = []
        used = {name for argument in arguments.values() for name in argument.hypotheses}
        for part, argument in arguments.items():
            own = argument.lines or ["the two sides differ by a constant factor at most"]
            lines += [f"for {write(part)}:", *(f"  {line}" for line in own)] if len(arguments) > 1 else own
        for relation, among, without in self._conditions:
            if (side := self._proof(relation, among)) is None:
                return Decision("undecided", f"it holds {without}, but {write(relation)} was not shown")
            used.update(side.hypotheses)
            if side.hypotheses and (line := f"{write(relation)} by {_listed(side.hypotheses)}") not in lines:
                lines.append(line)
        if self._example is None:
            return Decision(
                "undecided", "it follows from the hypotheses, but no values were found that meet them"
            )
        if self._given and self._names:
            lines.append(f"the hypotheses can be met: {family_text(self._example)}")
        names = tuple(dict.fromkeys(name for name, _ in self._given if name in used))
        source = f"from {_listed(names)}" if names else "for all positive values"
        return Decision("proved", f"by comparing orders of magnitude, {source}", tuple(lines), None, names)

    def _refuted(self, part: Relation, along: AlongFamily) -> Decision:
        unsaid = _is_limit(part) and not any(map(_is_limit, _relations(self._given)))
        if unsaid and (limits := self._limits_that_prove(part)):
            return Decision("undecided", f"no hypothesis names a limit; it is proved if {_listed(limits)}")
        where = family_text(along)
        summary = f"{'the hypotheses hold and ' if self._given else ''}{write(part)} fails at {where}"
        lines = [f"take {where}", *["every hypothesis holds"] * bool(self._given)]
        lines.append(f"in {write(part)}, {leading_sides(part, along)}")
        witness = {name: in_time(value, along) for name, value in along.family.items()}
        values = {name: named_time(value, along) for name, value in along.family.items()}
        return Decision("refuted", summary, tuple(lines), witness, values=values)

    def _limits_that_prove(self, part: Relation) -> list[str]:
        """Limits, in the one direction left open to each variable, under which `part` would be true."""
        symbols = sorted(part.free_symbols, key=lambda symbol: symbol.name)
        options = [[OrderRelation(symbol, 1, kind) for kind in ("omega", "o")] for symbol in symbols]
        pairs = [[Hypothesis(write(limit), limit) for limit in pair] for pair in options]
        prover = OrderProver(
            [part], [*self._given, *(limit for pair in pairs for limit in pair)], self._beyond_logs
        )
        possible = ([each for each in pair if not prover.proof(None, [*self._given, each])] for pair in pairs)
        limits = [pair[0] for pair in possible if len(pair) == 1]
        among = [*self._given, *limits]
        if not limits or prover.proof(None, among) or (argument := prover.proof(part, among)) is None:
            return []
        return [name for name, _ in limits if name in argument.hypotheses]


def _relations(hypotheses: Sequence[Hypothesis]) -> list[Relation]:
    return [hypothesis.relation for hypothesis in hypotheses]


def _is_limit(relation: Relation) -> bool:
    return isinstance(relation, OrderRelation) and relation.kind in ("o", "omega")


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
