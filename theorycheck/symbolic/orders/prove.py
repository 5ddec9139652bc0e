"""Prove an order statement by showing that no sequence of points meets the hypotheses and breaks it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sympy.logic.boolalg import Boolean

from theorycheck.symbolic.feasible.conflict import smallest_conflict
from theorycheck.symbolic.orders.cases import Premises, proof_by_cases
from theorycheck.symbolic.orders.certificate import explain
from theorycheck.symbolic.orders.facts import POLYLOG_IS_SLOW, facts
from theorycheck.symbolic.orders.logic import TRUE, Formula, both, negated
from theorycheck.symbolic.orders.reading import Reader
from theorycheck.symbolic.orders.recheck.proof import refutes
from theorycheck.symbolic.orders.statements import Comparison, Statement, read_statement
from theorycheck.symbolic.orders.terms import atoms_within
from theorycheck.symbolic.orders.vocabulary import big_o, defined, little_o, ordered, plainly

# "Any power" is stood in for by one power. Each is sound; the smallest that works reads best.
_POWERS = (4, 100, 10**9)


@dataclass(frozen=True)
class Argument:
    """A proof that has passed the independent check."""

    hypotheses: tuple[str, ...]
    lines: tuple[str, ...]
    premises: tuple[Formula, ...]
    """The hypotheses and facts that it rests on."""


class Prover:
    def __init__(
        self, goal: Sequence[Boolean], given: Mapping[str, Sequence[Boolean]], beyond_logs: bool
    ) -> None:
        self._reader = Reader()
        self._beyond_logs = beyond_logs
        self._given = {name: read_statement(parts, self._reader) for name, parts in given.items()}
        self._goal = read_statement(goal, self._reader)
        self._theories: dict[int, _Theory] = {}

    def contradiction(self) -> Argument | None:
        """From a smallest set of hypotheses that has one."""
        theory = self._theory(_POWERS[-1])
        if not theory.clash(list(self._given), None):
            return None
        return self._argue(
            smallest_conflict(list(self._given), lambda names: theory.clash(names, None)), [None]
        )

    def proof(self, *, eventually: bool = False) -> Argument | None:
        """Plain parts of the goal must hold at every point, so orders cannot help; unless `eventually`."""
        targets: list[int | None] = list(range(len(self._goal.comparisons)))
        return self._argue(list(self._given), targets, eventually)

    def _argue(
        self, names: Sequence[str], targets: Sequence[int | None], eventually: bool = True
    ) -> Argument | None:
        parts = []
        for target in targets:
            exact = target is not None and self._goal.comparisons[target].plain and not eventually
            if not self._theory(_POWERS[-1]).clash(names, target, exact):
                return None
            attempts = (self._theory(k).argue(names, target, exact) for k in self._powers())
            if (part := next(filter(None, attempts), None)) is None:
                return None
            parts.append(part)
        lines = [line for part in parts for line in part.lines]
        if parts[1:]:
            lines = []
            for comparison, part in zip(self._goal.comparisons, parts, strict=True):
                lines += [f"for {_text(comparison)}:", *(f"  {line}" for line in part.lines)]
        used = tuple(name for name in names if any(name in part.hypotheses for part in parts))
        return Argument(used, tuple(lines), tuple(premise for part in parts for premise in part.premises))

    def _powers(self) -> Sequence[int]:
        statements = (self._goal, *self._given.values())
        atoms = atoms_within(term for statement in statements for term in statement.terms)
        tilde = any(part.tilde for statement in statements for part in statement.comparisons)
        return _POWERS if tilde or any(atom.kind in ("log", "exp") for atom in atoms) else _POWERS[-1:]

    def _theory(self, k: int) -> "_Theory":
        if k not in self._theories:
            self._theories[k] = _Theory(self._goal, self._given, self._reader, k, self._beyond_logs)
        return self._theories[k]


class _Theory:
    """Hypotheses, denials of the goal and facts in one solver, with `k` standing for any power."""

    def __init__(
        self, goal: Statement, given: Mapping[str, Statement], reader: Reader, k: int, beyond_logs: bool
    ) -> None:
        self._reader, self._k, self._beyond_logs = reader, k, beyond_logs
        self._formulas: list[Formula] = []
        statements = [goal, *given.values()]
        domain = both(*map(defined, goal.needs))
        self._denials = [self._add(both(domain, negated(self._wanted(c)))) for c in goal.comparisons]
        self._whole = {name: self._add(self._assumed(statement, False)) for name, statement in given.items()}
        self._plain = {name: self._add(self._assumed(statement, True)) for name, statement in given.items()}
        self._facts = {self._add(fact.formula): fact for fact in facts(statements, reader, k)}
        hidden = any(part.tilde for statement in given.values() for part in statement.comparisons)
        atoms = atoms_within(term for statement in statements for term in statement.terms)
        small = (big_o(a.term, reader.polylog() ** k) for a in atoms if a.kind == "variable")
        some_large = self._add(negated(both(*small)) if hidden else TRUE)
        self._solver = Premises(self._formulas)
        # If the hypotheses leave no parameter large, their tildes must be hiding logs of an unnamed one.
        others = {index: fact for index, fact in self._facts.items() if fact.text != POLYLOG_IS_SLOW}
        if hidden and self._solver.clash([some_large, *self._whole.values(), *others]):
            self._facts = others

    def clash(self, names: Sequence[str], target: int | None, exact: bool = False) -> bool:
        return self._solver.clash(self._chosen(names, target, exact))

    def argue(self, names: Sequence[str], target: int | None, exact: bool) -> Argument | None:
        if (core := self._solver.core(self._chosen(names, target, exact))) is None:
            return None
        premises = [self._formulas[index] for index in core]
        if (proof := proof_by_cases(premises)) is None or not refutes(proof, premises):
            return None
        positions = self._plain if exact else self._whole
        given = {name: self._formulas[positions[name]] for name in names if positions[name] in core}
        used = [self._facts[index] for index in core if index in self._facts]
        denial = None if target is None else self._formulas[self._denials[target]]
        lines = explain(proof, given, used, denial) or ["the two sides differ by a constant factor at most"]
        return Argument(tuple(given), tuple(lines), (*given.values(), *(fact.formula for fact in used)))

    def _chosen(self, names: Sequence[str], target: int | None, exact: bool) -> list[int]:
        positions = self._plain if exact else self._whole
        denial = [] if target is None else [self._denials[target]]
        return [*denial, *(positions[name] for name in names), *self._facts]

    def _add(self, formula: Formula) -> int:
        self._formulas.append(formula)
        return len(self._formulas) - 1

    def _assumed(self, statement: Statement, plain_only: bool) -> Formula:
        parts = list(map(defined, statement.needs))
        for c in statement.comparisons:
            if c.plain:
                parts.append(plainly(c))
                parts += [ordered(c.small, c.large)] * (c.sign != "!=")
                parts += [ordered(c.large, c.small)] * (c.sign == "==")
            elif not plain_only:
                parts.append(self._order(c, -self._k if self._beyond_logs and c.sign == "o" else 1))
        return both(*parts)

    def _wanted(self, c: Comparison) -> Formula:
        return (
            plainly(c) if c.plain else self._order(c, -1 if self._beyond_logs and c.sign == "o" else self._k)
        )

    def _order(self, c: Comparison, power: int) -> Formula:
        """The polylog stands for one power of the logarithms, high enough for every hypothesis."""
        large = c.large * self._reader.polylog() ** power if c.tilde else c.large
        return (big_o if c.sign == "O" else little_o)(c.small, large)


def _text(c: Comparison) -> str:
    return f"{c.small} {c.sign} {c.large}" if c.plain else f"{c.small} = {c.sign}{'~' * c.tilde}({c.large})"
