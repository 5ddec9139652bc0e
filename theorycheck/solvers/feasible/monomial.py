"""Relations between positive variables, read as bounds on monomials.

A monomial is a `Term`: a positive constant, times rational powers of variables and of logs of monomials.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from math import lcm
from operator import mul

import sympy
from flint import ctx
from sympy.core.relational import Relational

from theorycheck.solvers.feasible import fixedpoint
from theorycheck.solvers.simplex import Polyhedron, sparse
from theorycheck.terms.exact import undecimal
from theorycheck.terms.formula import Quantity
from theorycheck.terms.normal import algebra
from theorycheck.terms.normal.algebra import evidently_positive, power, quotient
from theorycheck.terms.normal.balls import Balls
from theorycheck.terms.normal.printing import as_sympy
from theorycheck.terms.normal.reading import TermReader, Unreadable
from theorycheck.terms.normal.sums import ONE, Atom, Term, TooLarge, Undefined, constant, raised

Values = Mapping[Atom, Fraction]

_MOST_TERMS = 256
# Enough for a constant that was only just shown to be positive.
_CONSTANT_BITS = 8192
_OF_VARIABLES = sympy.Symbol | sympy.Mul | sympy.Pow | sympy.log


@dataclass(frozen=True, eq=False)
class Bound:
    """`monomial <= 1`, or `< 1`."""

    monomial: Term
    strict: bool = False
    logs: tuple[Atom, ...] = ()
    """Every log of the constraint, even one that cancels. The bound is valid where they are all positive."""

    def __pow__(self, exponent: Fraction) -> "Bound":
        return Bound(power(self.monomial, exponent), self.strict, self.logs)

    def __mul__(self, other: "Bound") -> "Bound":
        return Bound(self.monomial * other.monomial, self.strict or other.strict, self.logs + other.logs)

    def power_of(self, atom: Atom) -> Fraction:
        return unknowns(self.monomial).get(atom, Fraction())

    def holds_at(self, values: Values) -> bool | None:
        """Exactly, given a value for each of its variables. None if that is out of reach."""
        with suppress(TooLarge):
            number = at(self.monomial, values)
            # Irrational roots that tie are compared by raising them to a power.
            whole = power(number, lcm(*(exponent.denominator for _, exponent in number.powers)))
            if (sign := algebra.closed_sign(whole - ONE)) is not None:
                return sign < 0 or (sign == 0 and not self.strict)
        return None


def polyhedron_of(rows: Sequence[Bound], variables: Sequence[Atom], room: int = 0) -> Polyhedron:
    """In the logarithms of the variables. Strict bounds are kept by `room`."""
    polyhedron = Polyhedron(len(variables))
    for row in rows:
        bound = fixedpoint.ROUNDING - log_constant(row.monomial) - room * row.strict
        polyhedron.add(sparse([row.power_of(each) for each in variables]), bound)
    return polyhedron


def clashing_product(rows: Sequence[Bound], variables: Sequence[Atom], room: int = 0) -> Bound | None:
    """If their polyhedron is empty, a product of the rows in which every variable cancels."""
    weights = polyhedron_of(rows, variables, room).conflict
    return None if weights is None else reduce(mul, (rows[i] ** weights[i] for i in sorted(weights)))


def variable(name: str) -> Atom:
    return Atom("variable", name=name, positive=True)


@lru_cache(maxsize=4096)
def unknowns(term: Term) -> Mapping[Atom, Fraction]:
    return {atom: Fraction(exponent) for atom, exponent in term.parts[0][0] if atom.variables}


def has_logs(term: Term) -> bool:
    return any(atom.kind == "log" for atom in unknowns(term))


def at(term: Term, values: Values) -> Term:
    """It must have no log of a variable."""
    return algebra.substituted(term, {each: constant(values[each]) for each in term.variables & {*values}})


def _constant_factor(term: Term) -> Term:
    return Term({tuple(each for each in powers if not each[0].variables): c for powers, c in term.parts})


@lru_cache(maxsize=4096)
def log_constant(term: Term) -> int:
    """The fixed-point logarithm of the constant factor."""
    with ctx.workprec(_CONSTANT_BITS):
        logarithm = Balls({}).of(algebra.log(_constant_factor(term)))
        return int((logarithm * fixedpoint.ONE).mid().floor().unique_fmpz())


class _MonomialReader(TermReader):
    def _leaf(self, node: Quantity) -> Term:
        return raised(variable(node.name)) if isinstance(node, sympy.Symbol) else super()._leaf(node)

    def log(self, term: Term) -> Term:
        if term.variables and has_logs(term):
            raise Unreadable(sympy.log(as_sympy(term), evaluate=False))
        return raised(Atom("log", term, positive=True)) if term.variables else super().log(term)


@lru_cache(maxsize=4096)
def monomial(expression: Quantity) -> Term:
    """Anything else is `Unreadable`."""
    parts = sympy.preorder_traversal(expression)
    if all(isinstance(part, _OF_VARIABLES) or not part.free_symbols for part in parts):
        with suppress(TooLarge, Undefined, Unreadable):
            reader = _MonomialReader()
            (term,) = reader.read(expression)
            positive = [term, *(need.term for need in reader.needs if need.sign != "!=")]
            if all(evidently_positive(_constant_factor(each)) for each in positive) and all(
                atom.positive and atom.kind != "exp" for atom, _ in term.powers if atom.variables
            ):
                return term
    raise Unreadable(expression)


@lru_cache(maxsize=4096)
def bounds(relation: Relational) -> tuple[Bound, ...] | None:
    """Bounds that together say what the relation says, wherever its logs are positive, if there are any."""
    with suppress(Unreadable, TooLarge):
        arguments = (monomial(part) for log in sympy.ordered(relation.atoms(sympy.log)) for part in log.args)
        logs = tuple(Atom("log", argument, positive=True) for argument in arguments if argument.variables)
        strict = isinstance(relation, sympy.Lt | sympy.Gt)
        return tuple(Bound(ratio, strict, logs) for ratio in _ratios(relation))
    return None


def _ratios(relation: Relational) -> list[Term]:
    if isinstance(relation, sympy.Eq):
        ratio = quotient(monomial(relation.lhs), monomial(relation.rhs))
        return [ratio, power(ratio, -1)]
    if not isinstance(relation, sympy.Lt | sympy.Le | sympy.Gt | sympy.Ge):
        raise Unreadable(relation)
    if undecimal(relation.lts) == 0 and not has_logs(monomial(relation.gts)):
        return []
    smalls, larges = _options(relation.lts, sympy.Max), _options(relation.gts, sympy.Min)
    return [quotient(small, large) for small in smalls for large in larges]


def _options(expression: Quantity, join: type) -> list[Term]:
    """Monomials whose `join`, Max or Min, is the expression."""
    if isinstance(expression, sympy.Mul):
        terms = [ONE]
        for factor in expression.args:
            terms = [a * b for b in _options(factor, join) for a in terms]
            if len(terms) > _MOST_TERMS:
                raise Unreadable(expression)
        return terms
    if isinstance(expression, sympy.Pow) and (exponent := undecimal(expression.exp).doit()).is_Rational:
        inner = join if exponent > 0 else {sympy.Max: sympy.Min, sympy.Min: sympy.Max}[join]
        return [power(term, Fraction(exponent.p, exponent.q)) for term in _options(expression.base, inner)]
    if expression.func is join:
        return [term for part in sympy.ordered(expression.args) for term in _options(part, join)]
    return [monomial(expression)]
