"""Formulas handed to z3 as polynomial arithmetic, with exp, log, erf and pi as unknown numbers.

Any real point that satisfies a formula gives a model of its encoding, so "unsat" is a proof.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from math import gcd, lcm
from typing import TYPE_CHECKING, Literal

from flint import fmpq

from theorycheck.solvers.inequalities.budget import Budget
from theorycheck.solvers.inequalities.formulas import Condition, Constraint, constraints_of
from theorycheck.solvers.inequalities.intervals import bounding_box
from theorycheck.solvers.logic import Both, leaves
from theorycheck.terms.normal.algebra import evidently_positive
from theorycheck.terms.normal.factoring import factored
from theorycheck.terms.normal.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE
from theorycheck.terms.normal.sums import Atom, Exponent, Term

if TYPE_CHECKING:
    from theorycheck.solvers.inequalities.nlsat import Nlsat

_OPERATORS = {POSITIVE: ">", NONNEGATIVE: ">=", NULL: "=", NONZERO: "distinct"}
MAX_POWER = 16
# Z3's count of work misses the cost of computing with algebraic numbers of high degree.
_MAX_ROOT_OF_NUMBER = 4
_MAX_SIZE = 1_500
_MAX_COEFFICIENT_BITS = 1_000
_STEPS_PER_CALL = 600
_RLIMIT_PER_STEP = 4


@dataclass(frozen=True)
class Answer:
    status: Literal["sat", "unsat", "unknown"]
    exact: bool = False
    """Nothing was abstracted, so "sat" shows that a real point exists."""
    model: Callable[[], dict[Atom, fmpq]] = dict
    """The variables' values, rounded where they are irrational."""


class Polynomials:
    """One z3 context for one problem, so that no answer depends on what was decided before."""

    def __init__(self) -> None:
        self._answers: dict[tuple[Condition, int], tuple[Answer, int]] = {}

    @cached_property
    def _nlsat(self) -> "Nlsat":
        # Many problems are settled without z3, which is slow to import and to start.
        from theorycheck.solvers.inequalities.nlsat import Nlsat

        return Nlsat()

    def check(self, formula: Condition, rlimit: int, budget: Budget) -> Answer:
        constraints = list(leaves(formula))
        size = sum(constraint.term.size for constraint in constraints)
        budget.spend(_STEPS_PER_CALL + 10 * min(size, _MAX_SIZE))
        if size > _MAX_SIZE:
            return Answer("unknown")
        if (formula, rlimit) not in self._answers:
            self._answers[formula, rlimit] = self._solved(_Encoding(formula), rlimit)
        answer, work = self._answers[formula, rlimit]
        budget.spend(work // _RLIMIT_PER_STEP)
        return answer

    def _solved(self, encoding: "_Encoding", rlimit: int) -> tuple[Answer, int]:
        if encoding.bits > _MAX_COEFFICIENT_BITS:
            return Answer("unknown"), 0
        call = self._nlsat.call(encoding.script, rlimit)
        if call.status == "sat":
            return Answer("sat", encoding.exact, partial(call.values, encoding.variables)), call.work
        return Answer(call.status), call.work


def _number(c: fmpq) -> str:
    text = f"{abs(c.p)}.0" if c.q == 1 else f"(/ {abs(c.p)}.0 {c.q}.0)"
    return f"(- {text})" if c < 0 else text


def _joined(operator: str, parts: Iterable[str], empty: str) -> str:
    texts = list(parts)
    return empty if not texts else texts[0] if len(texts) == 1 else f"({operator} {' '.join(texts)})"


def _times(text: str, count: int) -> str:
    return _joined("*", [text] * count, "1.0")


class _Encoding:
    def __init__(self, formula: Condition) -> None:
        self.exact, self.bits = True, 0
        self.variables: dict[Atom, tuple[str, int]] = {}
        self._lines: list[str] = []
        self._names: dict[tuple[Atom, Exponent], str] = {}
        self._powers: dict[tuple[Atom, Exponent], str] = {}
        self._exponents: dict[Atom, set[Exponent]] = {}
        for constraint in leaves(formula):
            for base, _ in factored(constraint.term).powers:
                self._note_exponents(base)
        box = bounding_box(constraints_of(formula))
        self._nonnegative = {variable for variable, interval in box.items() if interval.lo >= 0}
        claim = self._formula(formula)
        self.script = "\n".join([*self._lines, f"(assert {claim})"])

    def _note_exponents(self, term: Term) -> None:
        for monomial, _ in term.parts:
            for atom, exponent in monomial:
                if atom not in self._exponents and atom.kind in ("group", "abs"):
                    self._note_exponents(atom.argument)
                self._exponents.setdefault(atom, set()).add(exponent)

    def _formula(self, formula: Condition) -> str:
        if not isinstance(formula, Constraint):
            parts = (self._formula(part) for part in formula.parts)
            return (
                _joined("and", parts, "true") if isinstance(formula, Both) else _joined("or", parts, "false")
            )
        form = factored(formula.term)
        # Where the term is defined it has the sign of this product.
        factors = [_number(fmpq(form.sign))]
        for base, exponent in form.powers:
            if not evidently_positive(base):
                factors.append(_times(self._polynomial(base), 2 if exponent % 2 == 0 else 1))
        return f"({_OPERATORS[formula.signs]} {_joined('*', factors, '1.0')} 0.0)"

    def _polynomial(self, term: Term) -> str:
        self.bits = max([self.bits, *(c.height_bits() for _, c in term.parts)])
        monomials = (
            _joined("*", [_number(c), *(self._power(*power) for power in monomial)], "1.0")
            for monomial, c in term.parts
        )
        return _joined("+", monomials, "0.0")

    def _unknown(self, atom: Atom, exponent: Exponent) -> tuple[str, bool]:
        """The name that stands for a power of an atom, and whether it is new."""
        new = (atom, exponent) not in self._names
        if new:
            self._names[atom, exponent] = f"v{len(self._names)}"
            self._lines.append(f"(declare-const {self._names[atom, exponent]} Real)")
        return self._names[atom, exponent], new

    def _power(self, atom: Atom, exponent: Exponent) -> str:
        if (atom, exponent) not in self._powers:
            self._powers[atom, exponent] = self._new_power(atom, exponent)
        return self._powers[atom, exponent]

    def _new_power(self, atom: Atom, exponent: Exponent) -> str:
        exponents = self._exponents[atom]
        order = lcm(*(e.denominator for e in exponents))
        unit = Fraction(gcd(*(int(e * order) for e in exponents)) if atom.positive else 1, order)
        if order > (MAX_POWER if atom.variables else _MAX_ROOT_OF_NUMBER) and not atom.positive:
            order, unit = 1, Fraction(1)
        count = Fraction(exponent) / unit
        if count.denominator != 1 or not 0 < count <= MAX_POWER:
            return self._opaque(atom, exponent)
        if atom.positive:
            return _times(self._opaque(atom, unit), int(count))
        if order == 1:
            return _times(self._value(atom), int(count))
        if atom in self._nonnegative and max(exponents) * order <= MAX_POWER:
            name, new = self._unknown(atom, unit)
            self._lines += [f"(assert (>= {name} 0.0))"] * new
            self.variables[atom] = name, order
            return _times(name, int(count))
        if isinstance(exponent, int):
            return _times(self._value(atom), exponent)
        value = self._value(atom)
        name, new = self._unknown(atom, unit)
        if new:
            self._lines.append(
                f"(assert (and (>= {name} 0.0) (or (< {value} 0.0) (= {_times(name, order)} {value}))))"
            )
        return _times(name, int(count))

    def _opaque(self, atom: Atom, exponent: Exponent) -> str:
        self.exact = False
        if exponent == 1 and not atom.positive:
            return self._value(atom)
        name, new = self._unknown(atom, exponent)
        if new and (atom.positive or atom.kind == "abs" or exponent % 2 != 1):
            self._lines.append(f"(assert ({'>' if atom.positive else '>='} {name} 0.0))")
        return name

    def _value(self, atom: Atom) -> str:
        if atom.kind == "group":
            return self._polynomial(atom.argument)
        name, new = self._unknown(atom, 1)
        if atom.kind == "variable":
            self.variables[atom] = name, 1
        elif atom.kind != "abs":
            self.exact = False
        elif new:
            inner = self._polynomial(atom.argument)
            self._lines.append(
                f"(assert (and (>= {name} 0.0) (or (= {name} {inner}) (= (- {name}) {inner}))))"
            )
        return name
