"""From sympy expressions to terms. Each rewriting keeps the value wherever the expression is defined."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import Literal, NamedTuple

import sympy

from theorycheck.solvers.orders.recheck.certificate import POLYLOG
from theorycheck.solvers.orders.terms import ONE, ZERO, Atom, AtomKind, Term, merged
from theorycheck.terms.exact import Decimal, rational, undecimal

_MOST_ATOMS = 400
_MOST_EXPANDED = 40
_MOST_BITS = 4096


class UnsupportedError(Exception):
    """The statement is outside what the order solver reads. The message says which part."""


class Need(NamedTuple):
    """How a part of an expression must compare with zero for the expression's term to be its value."""

    part: sympy.Expr
    term: Term
    sign: Literal[">", ">=", "!="]
    necessary: bool = True
    """Otherwise the expression may have a value where this fails, as 0^x has."""


class Reader:
    def __init__(self) -> None:
        self._atoms: dict[object, Atom] = {}
        self._logs: dict[Term, list[Term]] = {}

    def read(self, expression: sympy.Expr, needs: list[Need]) -> Term:
        """The term of an expression. What it takes to be defined is appended to `needs`."""
        if isinstance(expression, Decimal):
            expression = expression.value
        if expression.is_Rational:
            return Term(Fraction(expression.p, expression.q))
        if expression.is_Symbol:
            return self._atom("variable", leaf=sympy.Symbol(expression.name)).term
        if expression in (sympy.E, sympy.pi):
            return self._constant(expression)
        kinds = (sympy.Add, sympy.Mul, sympy.Pow, sympy.Abs, sympy.Max, sympy.Min, sympy.log, sympy.exp)
        if not isinstance(expression, kinds):
            raise UnsupportedError(f"the order solver cannot read {expression}")
        parts = [self.read(part, needs) for part in expression.args]
        if isinstance(expression, sympy.Add):
            return self.sum(parts)
        if isinstance(expression, sympy.Mul):
            return prod(parts, start=ONE)
        if isinstance(expression, sympy.Abs):
            return abs(parts[0])
        if isinstance(expression, sympy.exp):
            return self._exp(parts[0])
        if isinstance(expression, sympy.Pow):
            needs += _power_needs(expression.base, *parts)
            return self._power(*parts)
        if isinstance(expression, sympy.log):
            needs += [Need(part, term, ">") for part, term in zip(expression.args, parts, strict=True)]
            logs = [self.log(part) for part in parts]
            if not logs[1:]:
                return logs[0]
            needs.append(Need(sympy.log(expression.args[1], evaluate=False), logs[1], "!="))
            return logs[0] * self._power(logs[1], -ONE)
        distinct = tuple(sorted(set(parts), key=_rank))
        kind: AtomKind = "max" if isinstance(expression, sympy.Max) else "min"
        return self._atom(kind, distinct).term if distinct[1:] else distinct[0]

    def variables(self) -> list[Term]:
        """Every variable read so far, even one that cancelled."""
        return [atom.term for atom in self._atoms.values() if atom.kind == "variable"]

    def polylog(self) -> Term:
        return self._atom("polylog", leaf=POLYLOG).term

    def log(self, term: Term) -> Term:
        """log |term|"""
        return self.sum(self.log_parts(term))

    def log_parts(self, term: Term) -> list[Term]:
        """Terms that add up to log |term|, one for each factor."""
        if not term.coefficient:
            raise UnsupportedError("the logarithm of zero is not defined")
        if term in self._logs:
            return self._logs[term]
        parts = []
        for atom, power in (*self._primes(abs(term.coefficient)), *term.powers):
            if atom.kind == "exp":
                parts.append(atom.parts[0] * power)
            elif atom.kind == "constant":
                parts.append(self._constant(sympy.log(atom.leaf)) * power)
            else:
                parts.append(self._atom("log", (abs(atom.term),)).term * power)
        self._logs[term] = parts
        return parts

    def sum(self, terms: Sequence[Term]) -> Term:
        terms, factor = _collected([part for term in terms for part in _summands(term)]), ONE
        differences = any(atom.kind == "sum" for term in terms for atom in term.signed)
        if len({term.coefficient > 0 for term in terms}) > 1 or (differences and terms[1:]):
            # Terms of a difference can cancel, so bring them over one denominator and multiply out.
            if all(term.atoms for term in terms):
                factor = common_factor(terms)
            factor *= _divisors([term * factor**-1 for term in terms])
            terms = _collected([part for term in terms for part in expanded(term * factor**-1)])
        if len(terms) <= 1:
            return terms[0] * factor if terms else ZERO
        if all(atom.kind == "constant" for term in terms for atom in term.atoms):
            return self._constant(sympy.Add(*(term.expression.doit() for term in terms))) * factor
        # With its constant term 1, log(1 + 2x) stays in one piece.
        scale = terms[0].coefficient
        return self._atom("sum", tuple(term * (1 / scale) for term in terms)).term * factor * scale

    def _power(self, base: Term, exponent: Term) -> Term:
        if exponent.atoms:
            return self._exp(self.sum([exponent * part for part in self.log_parts(base)]))
        power = exponent.coefficient
        if not base.coefficient:
            return ZERO if power else ONE
        height = max(abs(base.coefficient.numerator), base.coefficient.denominator)
        if (height.bit_length() - 1) * abs(power) > _MOST_BITS:
            raise UnsupportedError(f"{base} to the power {power} is too large")
        if power.denominator == 1:
            return base ** int(power)
        primes = [(atom, own * power) for atom, own in self._primes(abs(base.coefficient))]
        whole = prod((Fraction(int(atom.leaf)) ** (own // 1) for atom, own in primes), start=Fraction(1))
        roots = [(atom, own % 1) for atom, own in primes]
        return Term(whole, merged([*roots, *((atom, own * power) for atom, own in base.powers)]))

    def _exp(self, exponent: Term) -> Term:
        powers = []
        for part in _collected(expanded(exponent)):
            if all(atom.kind == "constant" for atom in part.atoms):
                inner = self._constant(sympy.exp(part.unit.expression.doit()))
                powers += [
                    (a, p * part.coefficient) for a, p in (*self._primes(inner.coefficient), *inner.powers)
                ]
            elif part.unit.is_atom and part.atoms[0].kind == "log":
                powers.append((part.atoms[0].parts[0].atoms[0], part.coefficient))
            else:
                powers.append((self._atom("exp", (part.unit,)), part.coefficient))
        return Term(Fraction(1), merged(powers))

    def _primes(self, value: Fraction) -> list[tuple[Atom, Fraction]]:
        if value == 1:
            return []
        sides = ((value.numerator, 1), (value.denominator, -1))
        return [
            (self._atom("constant", leaf=sympy.Integer(prime)), Fraction(int(count) * way))
            for whole, way in sides
            for prime, count in sorted(_factors(whole).items())
        ]

    def _constant(self, value: sympy.Expr) -> Term:
        if value.is_Rational:
            return Term(Fraction(value.p, value.q))
        sign = 1 if approximately(value) > 0 else -1
        return self._atom("constant", leaf=sign * value).term * sign

    def _atom(self, kind: AtomKind, parts: tuple[Term, ...] = (), leaf: sympy.Expr = None) -> Atom:
        key = (kind, parts, leaf)
        if key not in self._atoms:
            if len(self._atoms) == _MOST_ATOMS:
                raise UnsupportedError("the statement has too many parts for the order solver")
            self._atoms[key] = Atom(len(self._atoms), kind, parts, _positive(kind, parts), leaf)
        return self._atoms[key]


def _power_needs(part: sympy.Expr, base: Term, exponent: Term) -> list[Need]:
    if exponent.atoms:
        return [Need(part, base, ">", necessary=False)]
    if exponent.coefficient.denominator > 1:
        return [Need(part, base, ">=" if exponent.coefficient > 0 else ">")]
    return [Need(part, base, "!=")] if exponent.coefficient < 0 else []


def approximately(constant: sympy.Expr) -> Fraction:
    """A constant that is not zero, to 40 digits."""
    try:
        value = undecimal(constant).evalf(40, strict=True)
    except ArithmeticError:
        value = sympy.nan
    if not value.is_Float or not rational(Fraction(1, 10**1000)) < abs(value) < 10**1000:
        raise UnsupportedError(f"the order solver cannot evaluate {constant}")
    exact = sympy.Rational(value)
    return Fraction(exact.p, exact.q)


def _factors(whole: int) -> dict[int, int]:
    """Small prime factors, and what is left as if it were one more."""
    factors: dict[int, int] = {}
    for prime in sympy.primerange(100):
        if count := sympy.multiplicity(prime, whole):
            factors[prime], whole = count, whole // prime**count
    return factors | ({whole: 1} if whole > 1 else {})


def _positive(kind: AtomKind, parts: Sequence[Term]) -> bool:
    signs = [part.sign == 1 for part in parts]
    if kind == "sum":
        return any(signs) and all(part.coefficient > 0 and not part.signed for part in parts)
    if kind == "log":
        inner = parts[0].atoms[0]
        return inner.kind == "sum" and inner.parts[0] == ONE and _positive("sum", inner.parts[1:])
    return any(signs) if kind == "max" else all(signs) if kind == "min" else True


def _rank(term: Term) -> tuple[object, ...]:
    return [(a.index, power) for a, power in term.powers], [a.index for a in term.signed], term.coefficient


def _collected(terms: Sequence[Term]) -> list[Term]:
    totals: dict[Term, Fraction] = {}
    for term in terms:
        totals[term.unit] = totals.get(term.unit, 0) + term.coefficient
    return [unit * totals[unit] for unit in sorted(totals, key=_rank) if totals[unit]]


def _summands(term: Term) -> list[Term]:
    if term.unit.is_atom and term.atoms[0].kind == "sum":
        return [part * term.coefficient for part in term.atoms[0].parts]
    return [term]


def expanded(term: Term) -> list[Term]:
    """Summands of the term, with whole powers of sums multiplied out while they stay few."""
    done: list[Term] = []
    waiting = [term]
    while waiting:
        term = waiting.pop()
        for atom, power in term.powers:
            whole = power.denominator == 1 and (atom.positive or power % 2 == (atom in term.signed))
            if atom.kind == "sum" and whole and 0 < power < 6 and len(done) + len(waiting) < _MOST_EXPANDED:
                waiting += [term * atom.term**-1 * part for part in atom.parts]
                break
        else:
            done.append(term)
    return done


def _divisors(terms: Sequence[Term]) -> Term:
    """The sums that any of the terms is divided by, each to its lowest whole power."""
    lowest: dict[Atom, int] = {}
    for atom, power in (each for term in terms for each in term.powers):
        if atom.kind == "sum" and power.denominator == 1 and power < lowest.get(atom, 0):
            lowest[atom] = int(power)
    return prod((atom.term**power for atom, power in lowest.items()), start=ONE)


def common_factor(terms: Sequence[Term]) -> Term:
    """The lowest power of each positive atom."""
    atoms = {atom for term in terms for atom in term.atoms if atom.positive and atom.kind != "constant"}
    least = ((atom, min(dict(term.powers).get(atom, Fraction()) for term in terms)) for atom in atoms)
    return Term(Fraction(1), merged(least))
