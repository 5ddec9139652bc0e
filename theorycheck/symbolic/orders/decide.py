"""Decide whether an order statement follows from named hypotheses. docs/orders.md gives the meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import sympy
from sympy.logic.boolalg import Boolean

from theorycheck.symbolic.asymptotic import OrderRelation
from theorycheck.symbolic.decision import Decision
from theorycheck.symbolic.orders.families import Family, families
from theorycheck.symbolic.orders.prove import Argument, Prover
from theorycheck.symbolic.orders.reading import UnsupportedError
from theorycheck.symbolic.orders.recheck.family import holds_along
from theorycheck.symbolic.orders.recheck.premises import Along
from theorycheck.symbolic.orders.recheck.series import T
from theorycheck.symbolic.orders.statements import conjuncts


def decide_order(goal: Boolean, given: Mapping[str, Boolean]) -> Decision:
    """Whether the goal holds along every sequence of positive values along which the hypotheses do."""
    try:
        problem = _Problem(conjuncts(goal), {name: conjuncts(statement) for name, statement in given.items()})
        decision = problem.decide()
        if not any(_is_limit(relation) and relation.tilde for relation in problem.relations):
            return decision
        other = replace(problem, beyond_logs=True).decide()
    except UnsupportedError as error:
        return Decision("undecided", str(error))
    if other.outcome == decision.outcome:
        return other if decision.outcome == "refuted" else decision
    return Decision(
        "undecided",
        f"a tilde on o or omega has two readings: {decision.outcome} if it forgives logarithms, "
        f"{other.outcome} if it asks for more than any power of them",
    )


@dataclass(frozen=True)
class _Problem:
    goal: Sequence[Boolean]
    given: Mapping[str, Sequence[Boolean]]
    beyond_logs: bool = False

    @property
    def hypotheses(self) -> list[Boolean]:
        return [relation for parts in self.given.values() for relation in parts]

    @property
    def relations(self) -> list[Boolean]:
        return [*self.goal, *self.hypotheses]

    @property
    def names(self) -> list[str]:
        return sorted({symbol.name for relation in self.relations for symbol in relation.free_symbols})

    def decide(self) -> Decision:
        prover = self._prover()
        if (conflict := prover.contradiction()) is not None:
            summary = f"no positive values satisfy {_listed(conflict.hypotheses)}, so nothing is proved"
            return Decision("contradictory", summary, conflict.lines, hypotheses=conflict.hypotheses)
        if (argument := prover.proof()) is not None:
            return self._proved(argument)
        for part in self.goal:
            if (family := self._family(part, refute=True)) is not None:
                return self._refuted(part, family)
        if not all(isinstance(part, OrderRelation) for part in self.goal) and prover.proof(eventually=True):
            return Decision(
                "undecided", "it holds far enough along the limit, but orders do not say from where"
            )
        return Decision("undecided", "neither a proof nor a refuting family was found")

    def _prover(self) -> Prover:
        return Prover(self.goal, self.given, self.beyond_logs)

    def _proved(self, argument: Argument) -> Decision:
        family = self._family(self.goal[0], refute=False)
        if family is None:
            summary = (
                "it follows from the hypotheses, but no values were found that satisfy them and define it"
            )
            return Decision("undecided", summary)
        along = Along(family)
        truths = [*(self._holds(part, family) for part in self.goal), *map(along.truth, argument.premises)]
        if False in truths:
            return Decision(
                "undecided", f"a proof was found, but it failed its check at {self._where(family)}"
            )
        source = f"from {_listed(argument.hypotheses)}" if argument.hypotheses else "for all positive values"
        example = [f"the hypotheses can be met: {self._where(family)}"] if self.given and family else []
        lines = (*argument.lines, *example)
        return Decision(
            "proved", f"by comparing orders of magnitude, {source}", lines, None, argument.hypotheses
        )

    def _refuted(self, part: Boolean, family: Family) -> Decision:
        if (
            _is_limit(part)
            and not any(map(_is_limit, self.hypotheses))
            and (limits := self._unsaid_limits(part))
        ):
            return Decision("undecided", f"no hypothesis names a limit; it is proved if {_listed(limits)}")
        where = self._where(family)
        lines = [f"{name} holds" for name in self.given]
        summary = f"{'the hypotheses hold and ' if self.given else ''}{part} fails at {where}"
        return Decision("refuted", summary, (f"take {where}", *lines, f"{part} does not"), self._text(family))

    def _unsaid_limits(self, part: Boolean) -> list[str]:
        """Limits, in the one direction left open to each variable, under which `part` would be true."""
        limits = {}
        for symbol in sorted(part.free_symbols, key=lambda s: s.name):
            options = (OrderRelation(symbol, 1, kind) for kind in ("omega", "o"))
            possible = [o for o in options if self._with([part], {str(o): [o]}).contradiction() is None]
            if len(possible) == 1:
                limits[str(possible[0])] = possible
        prover = self._with([part], limits)
        if not limits or prover.contradiction() is not None or (argument := prover.proof()) is None:
            return []
        return [name for name in limits if name in argument.hypotheses]

    def _with(self, goal: Sequence[Boolean], more: Mapping[str, Sequence[Boolean]]) -> Prover:
        return Prover(goal, {**self.given, **more}, self.beyond_logs)

    def _family(self, part: Boolean, *, refute: bool) -> Family | None:
        for found in families(part, self.hypotheses, refute=refute, beyond_logs=self.beyond_logs):
            family = {name: found.get(name, sympy.S.One) for name in self.names}
            truth = self._holds(part, family)
            if (truth is False if refute else truth is not None) and all(
                self._holds(relation, family) for relation in self.hypotheses
            ):
                return family
        return None

    def _holds(self, relation: Boolean, family: Family) -> bool | None:
        return holds_along(relation, family, beyond_logs=self.beyond_logs)

    def _time(self) -> sympy.Symbol:
        return sympy.Symbol(
            next(name for name in ("t" + "_" * i for i in range(99)) if name not in self.names)
        )

    def _text(self, family: Family) -> dict[str, str]:
        with sympy.evaluate(True):
            values = {name: value.xreplace({T: self._time()}) for name, value in family.items()}
        return {name: str(value).replace("**", "^") for name, value in values.items()}

    def _where(self, family: Family) -> str:
        values = ", ".join(f"{name} = {value}" for name, value in self._text(family).items()) or "any point"
        return values + (f" as {self._time()} grows" if any(v.has(T) for v in family.values()) else "")


def _is_limit(relation: Boolean) -> bool:
    return isinstance(relation, OrderRelation) and relation.kind in ("o", "omega")


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
