"""Formulas written for z3 as polynomial arithmetic, with exp, log, erf and pi as unknown numbers.

Any real point that satisfies a formula gives a model of its encoding, so "unsat" is a proof.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import gcd, lcm

from theorycheck.solvers.inequalities.formulas import Condition, Constraint, constraints_of, factors_in
from theorycheck.solvers.inequalities.intervals import bounding_box
from theorycheck.solvers.logic import Both
from theorycheck.terms.normal.algebra import evidently_positive
from theorycheck.terms.normal.factoring import factored
from theorycheck.terms.normal.printing import smt_number
from theorycheck.terms.normal.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE
from theorycheck.terms.normal.sums import Atom, Exponent, Term

_OPERATORS = {POSITIVE: ">", NONNEGATIVE: ">=", NULL: "=", NONZERO: "distinct"}
MAX_POWER = 16
# Z3's count of work misses the cost of computing with algebraic numbers of high degree.
_MAX_ROOT_OF_NUMBER = 4


def visible_powers(formula: Condition) -> list[tuple[Atom, Exponent]]:
    """Those that an encoding speaks of: not the ones inside an exp, a log or an erf."""
    return list(dict.fromkeys(power for base in factors_in(formula) for power in _visible_in(base)))


def _visible_in(term: Term) -> Iterator[tuple[Atom, Exponent]]:
    for monomial, _ in term.parts:
        for atom, exponent in monomial:
            yield atom, exponent
            if atom.kind in ("group", "abs"):
                yield from _visible_in(atom.argument)


def _joined(operator: str, parts: Iterable[str], empty: str) -> str:
    texts = list(parts)
    return empty if not texts else texts[0] if len(texts) == 1 else f"({operator} {' '.join(texts)})"


def _times(text: str, count: int) -> str:
    return _joined("*", [text] * count, "1.0")


class Encoding:
    def __init__(self, formula: Condition) -> None:
        self.exact, self.bits = True, 0
        self.variables: dict[Atom, tuple[str, int]] = {}
        """Each is a power of a named unknown."""
        self._lines: list[str] = []
        self._names: dict[tuple[Atom, Exponent], str] = {}
        self._exponents: dict[Atom, set[Exponent]] = {}
        for atom, exponent in visible_powers(formula):
            self._exponents.setdefault(atom, set()).add(exponent)
        box = bounding_box(constraints_of(formula))
        self._nonnegative = {variable for variable, interval in box.items() if interval.lo >= 0}
        claim = self._formula(formula)
        self.script = "\n".join([*self._lines, f"(assert {claim})"])

    def _formula(self, formula: Condition) -> str:
        if not isinstance(formula, Constraint):
            operator, empty = ("and", "true") if isinstance(formula, Both) else ("or", "false")
            return _joined(operator, map(self._formula, formula.parts), empty)
        form = factored(formula.term)
        # Where the term is defined it has the sign of this product.
        factors = [smt_number(form.sign)]
        for base, exponent in form.powers:
            if not evidently_positive(base):
                factors.append(_times(self._polynomial(base), 2 if exponent % 2 == 0 else 1))
        return f"({_OPERATORS[formula.signs]} {_joined('*', factors, '1.0')} 0.0)"

    def _polynomial(self, term: Term) -> str:
        self.bits = max([self.bits, *(c.height_bits() for _, c in term.parts)])
        monomials = (
            _joined("*", [smt_number(c), *(self._power(*power) for power in monomial)], "1.0")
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
