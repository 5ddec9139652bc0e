"""From a formula to a normal form, with what it takes for the formula to be defined.

The tree is walked as it was written and never rebuilt in sympy, which would turn x/x into 1.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, Literal, Protocol, TypeVar

import sympy
from flint import fmpq

from theorycheck.terms.exact import Decimal
from theorycheck.terms.formula import Formula, Quantity
from theorycheck.terms.normal import algebra
from theorycheck.terms.normal.sums import (
    ONE,
    PI,
    Atom,
    Term,
    TooLarge,
    as_exponent,
    constant,
    product,
    raised,
    total,
)


class _Normal(Protocol):
    @property
    def rational(self) -> fmpq | Fraction | None: ...


Form = TypeVar("Form", bound=_Normal)


class Unreadable(Exception):
    """A part of a formula, such as a function or a connective, that a reader has no form for."""

    def __init__(self, part: Formula) -> None:
        self.part = part


@dataclass(frozen=True)
class Need(Generic[Form]):
    """How a part of a formula must compare with zero for the normal form to be the formula's value."""

    part: Quantity
    term: Form
    sign: str
    disputed: Literal["<", "<="] | None = None
    """Where some authors give the formula a value all the same, as they do (-8)^(1/3) and 0^x."""


class Reader(ABC, Generic[Form]):
    """Powers and logs, which are not defined everywhere, are read here. `functions` are the rest."""

    def __init__(self, functions: Mapping[type, Callable[..., Form]]) -> None:
        self._functions = functions
        self._seen: dict[Quantity, Form] = {}
        self.needs: list[Need[Form]] = []
        """Of what was last read, innermost first."""

    def read(self, *quantities: Quantity) -> list[Form]:
        self._seen, self.needs = {}, []
        return [self._form(quantity) for quantity in quantities]

    @abstractmethod
    def _leaf(self, node: Quantity) -> Form:
        """A rational, a symbol, e or pi."""

    @abstractmethod
    def _power(self, base: Form, exponent: Form) -> Form: ...

    @abstractmethod
    def log(self, term: Form) -> Form:
        """log |term|"""

    @abstractmethod
    def _not_one(self, part: Quantity, base: Form) -> Need[Form]:
        """What the base of a log needs, beyond being positive."""

    def _form(self, node: Quantity) -> Form:
        if node not in self._seen:
            self._seen[node] = self._converted(node.value if isinstance(node, Decimal) else node)
        return self._seen[node]

    def _converted(self, node: Quantity) -> Form:
        if isinstance(node, sympy.Rational | sympy.Symbol) or node is sympy.pi or node is sympy.E:
            return self._leaf(node)
        if node.func not in (sympy.Pow, sympy.log) and node.func not in self._functions:
            raise Unreadable(node)
        parts = [self._form(part) for part in node.args]
        if node.func is sympy.Pow:
            return self._read_power(node, *parts)
        return self._read_log(node, parts) if node.func is sympy.log else self._functions[node.func](*parts)

    def _read_power(self, node: sympy.Pow, base: Form, exponent: Form) -> Form:
        if (number := exponent.rational) is None:
            self.needs.append(Need(node.base, base, ">", "<="))
        elif (root := number.denominator) > 1:
            self.needs.append(Need(node.base, base, ">" if number < 0 else ">=", "<" if root % 2 else None))
        elif number < 0:
            self.needs.append(Need(node.base, base, "!="))
        return self._power(base, exponent)

    def _read_log(self, node: sympy.log, parts: list[Form]) -> Form:
        self.needs += [Need(part, term, ">") for part, term in zip(node.args, parts, strict=True)]
        logs = [self.log(part) for part in parts]
        if not logs[1:]:
            return logs[0]
        self.needs.append(self._not_one(node.args[1], parts[1]))
        return self._functions[sympy.Mul](logs[0], self._power(logs[1], self._leaf(sympy.S.NegativeOne)))


class TermReader(Reader[Term]):
    """Variables are real."""

    def __init__(self) -> None:
        super().__init__(_FUNCTIONS)

    def _leaf(self, node: Quantity) -> Term:
        if isinstance(node, sympy.Symbol):
            return raised(Atom("variable", name=node.name))
        if isinstance(node, sympy.Rational):
            return constant(fmpq(int(node.p), int(node.q)))
        return raised(PI) if node is sympy.pi else algebra.exp(ONE)

    def _power(self, base: Term, exponent: Term) -> Term:
        if (number := exponent.rational) is not None:
            try:
                return algebra.power(base, as_exponent(number))
            except TooLarge:
                if not algebra.evidently_positive(base):
                    raise
        return algebra.exp(exponent * algebra.log(base))

    def log(self, term: Term) -> Term:
        return algebra.log(term)

    def _not_one(self, part: Quantity, base: Term) -> Need[Term]:
        return Need(sympy.Add(part, -1, evaluate=False), base - ONE, "!=")


def _extreme(terms: tuple[Term, ...], side: int) -> Term:
    if len(terms) == 1:
        return terms[0]
    left, right = _extreme(terms[: len(terms) // 2], side), _extreme(terms[len(terms) // 2 :], side)
    return (left + right + algebra.absolute(left - right).scaled(side)).scaled(Fraction(1, 2))


def _tanh(term: Term) -> Term:
    return ONE - algebra.quotient(constant(2), algebra.exp(term.scaled(2)) + ONE)


_FUNCTIONS: dict[type, Callable[..., Term]] = {
    sympy.Add: lambda *terms: total(terms),
    sympy.Mul: lambda *terms: product(terms),
    sympy.Max: lambda *terms: _extreme(terms, 1),
    sympy.Min: lambda *terms: _extreme(terms, -1),
    sympy.exp: algebra.exp,
    sympy.Abs: algebra.absolute,
    sympy.erf: algebra.erf,
    sympy.erfc: lambda term: ONE - algebra.erf(term),
    sympy.cosh: lambda term: (algebra.exp(term) + algebra.exp(-term)).scaled(Fraction(1, 2)),
    sympy.sinh: lambda term: (algebra.exp(term) - algebra.exp(-term)).scaled(Fraction(1, 2)),
    sympy.tanh: _tanh,
}
