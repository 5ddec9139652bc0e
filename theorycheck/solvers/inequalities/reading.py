"""From sympy relations to formulas, with the conditions under which each is defined.

The tree is walked as it was written and never rebuilt in sympy, which would turn x/x into 1.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product as choices
from typing import Any

import sympy
from flint import fmpq

from theorycheck.solvers.inequalities import algebra
from theorycheck.solvers.inequalities.budget import TooLarge
from theorycheck.solvers.inequalities.formulas import (
    ANY_SIGN,
    FALSE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    TRUE,
    Formula,
    all_of,
    any_of,
    having,
)
from theorycheck.solvers.inequalities.terms import (
    ONE,
    PI,
    ZERO,
    Atom,
    Term,
    Undefined,
    as_exponent,
    constant,
    product,
    raised,
    total,
)
from theorycheck.terms.exact import Decimal

_SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_MAX_VANISHING_POWERS = 4


class Unsupported(Exception):
    """A function or a connective that the solver does not know. The argument is its name."""


@dataclass(frozen=True)
class Reading:
    holds: Formula
    """True exactly where the relation is defined and true."""
    may_hold: Formula
    """Also true where conventions differ, as on (-8)^(1/3): all that may be taken from a hypothesis."""
    guards: tuple[Formula, ...]
    """What makes every part defined, innermost first."""
    claim: Formula
    """Where the guards hold, the relation."""


def variables_for(symbols: Iterable[sympy.Symbol]) -> dict[sympy.Symbol, Atom]:
    ordered = sorted(symbols, key=lambda symbol: symbol.name)
    return {symbol: Atom("variable", name=symbol.name) for symbol in ordered}


def read(relation: Any, variables: dict[sympy.Symbol, Atom], negated: bool = False) -> Reading:
    if relation is sympy.true or relation is sympy.false:
        value = TRUE if bool(relation) != negated else FALSE
        return Reading(value, value, (), value)
    if isinstance(relation, sympy.Not):
        return read(relation.args[0], variables, not negated)
    if isinstance(relation, sympy.And | sympy.Or):
        parts = [read(part, variables, negated) for part in relation.args]
        join = all_of if isinstance(relation, sympy.And) != negated else any_of
        guards = tuple(dict.fromkeys(guard for part in parts for guard in part.guards))
        holds, may_hold = join(p.holds for p in parts), join(p.may_hold for p in parts)
        return Reading(holds, may_hold, guards, join(p.claim for p in parts))
    if not isinstance(relation, sympy.Rel):
        raise Unsupported(type(relation).__name__)
    signs = frozenset(_SIGNS[relation.rel_op])
    return _comparison(relation, ANY_SIGN - signs if negated else signs, variables)


def _comparison(relation: sympy.Rel, signs: frozenset[int], variables: dict[sympy.Symbol, Atom]) -> Reading:
    """x^y is exp(y log x) only for x > 0, so each base that may be zero makes a case of its own."""
    first = _Walk(variables, frozenset())
    cases = [(first, first.compare(relation, signs))]
    if len(first.vanishing) > _MAX_VANISHING_POWERS:
        first.vanishing.clear()
    for chosen in list(choices((False, True), repeat=len(first.vanishing)))[1:]:
        walk = _Walk(variables, frozenset(n for n, zero in zip(first.vanishing, chosen, strict=True) if zero))
        cases.append((walk, walk.compare(relation, signs)))
    holds = any_of(all_of([*walk.guards, claim]) for walk, claim in cases)
    may_hold = any_of([holds, *(doubt for walk, _ in cases for doubt in walk.doubts)])
    if len(cases) == 1:
        return Reading(holds, may_hold, tuple(first.guards), cases[0][1])
    return Reading(holds, may_hold, (any_of(all_of(walk.guards) for walk, _ in cases),), holds)


@dataclass
class _Walk:
    variables: dict[sympy.Symbol, Atom]
    zero_powers: frozenset[sympy.Expr]
    guards: list[Formula] = field(default_factory=list)
    doubts: list[Formula] = field(default_factory=list)
    vanishing: list[sympy.Expr] = field(default_factory=list)
    _seen: dict[sympy.Expr, Term] = field(default_factory=dict)

    def compare(self, relation: sympy.Rel, signs: frozenset[int]) -> Formula:
        try:
            return having(self._term(relation.lhs) - self._term(relation.rhs), signs)
        except Undefined:
            self.guards.append(FALSE)
            return FALSE

    def _require(self, term: Term, signs: Iterable[int]) -> None:
        guard = having(term, signs)
        if guard != TRUE and guard not in self.guards:
            self.guards.append(guard)

    def _term(self, node: sympy.Expr) -> Term:
        if node not in self._seen:
            self._seen[node] = self._convert(node)
        return self._seen[node]

    def _convert(self, node: sympy.Expr) -> Term:
        if isinstance(node, Decimal):
            return self._term(node.value)
        if isinstance(node, sympy.Rational):
            return constant(fmpq(int(node.p), int(node.q)))
        if isinstance(node, sympy.Symbol):
            return raised(self.variables[node])
        if node is sympy.pi or node is sympy.E:
            return raised(PI) if node is sympy.pi else algebra.exp(ONE)
        if not isinstance(node, sympy.Expr) or not node.args:
            raise Unsupported(str(node))
        name = node.func.__name__
        if node.func not in _KNOWN:
            raise Unsupported(name)
        terms = [self._term(argument) for argument in node.args]
        if name == "Pow":
            return self._power(node, *terms)
        if name == "log":
            return self._log(*terms)
        if name in ("Max", "Min"):
            return _extreme(terms, 1 if name == "Max" else -1)
        if name in ("Add", "Mul"):
            return total(terms) if name == "Add" else product(terms)
        return _UNARY[node.func](terms[0])

    def _log(self, argument: Term, base: Term | None = None) -> Term:
        self._require(argument, POSITIVE)
        if base is None:
            return algebra.log(argument)
        self._require(base, POSITIVE)
        self._require(base - ONE, NONZERO)
        return algebra.quotient(algebra.log(argument), algebra.log(base))

    def _doubt(self, base: Term, signs: Iterable[int]) -> None:
        self.doubts.append(all_of([*self.guards, having(base, signs)]))

    def _power(self, node: sympy.Expr, base: Term, exponent: Term) -> Term:
        number = exponent.rational
        if number is None:
            return self._symbolic_power(node, base, exponent)
        if number.q == 1:
            if number < 0:
                self._require(base, NONZERO)
        else:
            if number.q % 2:
                self._doubt(base, {-1})
            self._require(base, POSITIVE if number < 0 else NONNEGATIVE)
        try:
            return algebra.power(base, as_exponent(number))
        except TooLarge:
            if not algebra.evidently_positive(base):
                raise
            return algebra.exp(exponent * algebra.log(base))

    def _symbolic_power(self, node: sympy.Expr, base: Term, exponent: Term) -> Term:
        self._doubt(base, {-1, 0})
        if node in self.zero_powers:
            self._require(base, NULL)
            self._require(exponent, POSITIVE)
            return ZERO
        if not algebra.evidently_positive(base):
            self.vanishing.append(node)
        self._require(base, POSITIVE)
        return algebra.exp(exponent * algebra.log(base))


def _extreme(terms: list[Term], side: int) -> Term:
    if len(terms) == 1:
        return terms[0]
    left, right = _extreme(terms[: len(terms) // 2], side), _extreme(terms[len(terms) // 2 :], side)
    return (left + right + algebra.absolute(left - right).scaled(side)).scaled(Fraction(1, 2))


def _tanh(term: Term) -> Term:
    return ONE - algebra.quotient(constant(2), algebra.exp(term.scaled(2)) + ONE)


_UNARY: dict[Any, Callable[[Term], Term]] = {
    sympy.exp: algebra.exp,
    sympy.Abs: algebra.absolute,
    sympy.erf: algebra.erf,
    sympy.erfc: lambda term: ONE - algebra.erf(term),
    sympy.cosh: lambda term: (algebra.exp(term) + algebra.exp(-term)).scaled(Fraction(1, 2)),
    sympy.sinh: lambda term: (algebra.exp(term) - algebra.exp(-term)).scaled(Fraction(1, 2)),
    sympy.tanh: _tanh,
}
_KNOWN = {*_UNARY, sympy.Add, sympy.Mul, sympy.Pow, sympy.log, sympy.Max, sympy.Min}
