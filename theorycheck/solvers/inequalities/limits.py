"""One-sided limits, from the leading behaviour of each monomial as a variable t grows without bound.

A scale is a product of powers of t, its iterated logs and exponentials. "c times a scale" stands for
(c + o(1)) times it. Where leading parts cancel and nothing further is known, there is no answer.
"""

from collections.abc import Callable
from fractions import Fraction

from theorycheck.solvers.inequalities.budget import Budget
from theorycheck.terms.normal.algebra import (
    absolute,
    derivative,
    erf,
    exp,
    is_zero,
    log,
    power,
    quotient,
    substituted,
)
from theorycheck.terms.normal.sums import (
    ONE,
    PI,
    ZERO,
    Atom,
    Monomial,
    Term,
    TooLarge,
    Undefined,
    raised,
    total,
)

Limit = Term | int
"""A value, or 1 or -1 for an infinity."""

_MAX_NESTING = 12


class _Unknown(Exception):
    pass


def limit(
    term: Term,
    variable: Atom,
    end: Term | None,
    side: int,
    strict_sign: Callable[[Term], int | None],
    budget: Budget,
) -> Limit | None:
    """The limit on moving in the direction `side` up to `end`, or for ever if that is None.

    The term must be defined on the way. `strict_sign` gives the sign of a term in the other variables.
    """
    moving = raised(variable).scaled(side) if end is None else end - raised(variable, -1).scaled(side)
    try:
        moved = substituted(term, {variable: moving})
        return _Growth(variable, strict_sign, budget).limit(moved, _MAX_NESTING)
    except (_Unknown, Undefined, TooLarge):
        return None


class _Growth:
    def __init__(self, t: Atom, strict_sign: Callable[[Term], int | None], budget: Budget) -> None:
        self._t, self._strict_sign, self._budget = t, strict_sign, budget
        self._leads: dict[Atom, tuple[Term, Term]] = {}

    def limit(self, term: Term, fuel: int) -> Limit:
        c, scale = self._dominant(self._with_simple_logs(term, fuel), fuel)
        growth = self._log_limit(scale, fuel)
        if isinstance(growth, Term):
            return c * exp(growth)
        if growth < 0:
            return ZERO
        if not is_zero(c):
            return self._sign(c)
        if is_zero(term):
            return ZERO
        # Over a common denominator the cancellation may happen exactly.
        c, scale = self._leading(power(term, -1), fuel - 1)
        return self.limit(power(c, -1) * power(scale, -1), fuel - 1)

    def _sign(self, c: Term) -> int:
        sign = self._strict_sign(c)
        if not sign:
            raise _Unknown
        return sign

    def _with_simple_logs(self, term: Term, fuel: int) -> Term:
        """Change the term by o(1), so that log(1 + t) - log(t) cancels down to log(1 + 1/t)."""
        summands = []
        for monomial, c in term.collected(self._t).items():
            for atom, exponent in monomial:
                piece = raised(atom, exponent)
                if atom.kind == "log" and exponent == 1:
                    lead, scale = self._leading(atom.argument, fuel - 1)
                    ratio = quotient(atom.argument, lead * scale)
                    piece = log(lead) + log(scale)
                    if len(monomial) > 1 and not is_zero(ratio - ONE):
                        # Not `log(ratio)`, which would take the quotient apart again.
                        piece += raised(Atom("log", ratio))
                c *= piece
            summands.append(c)
        return total(summands)

    def _log_limit(self, scale: Term, fuel: int) -> Limit:
        ((monomial, _),) = scale.parts
        if any(atom.kind == "exp" for atom, _ in monomial):
            return self.limit(log(scale), fuel - 1)
        if not monomial:
            return ZERO
        _, exponent = min(monomial, key=lambda factor: factor[0].depth)
        return 1 if exponent > 0 else -1

    def _dominant(self, term: Term, fuel: int) -> tuple[Term, Term]:
        """The coefficient may be zero."""
        self._budget.spend(20 * term.size)
        if fuel <= 0:
            raise _Unknown
        best: tuple[Term, Term] | None = None
        for monomial, c in term.collected(self._t).items():
            lead, scale = self._of_monomial(monomial, fuel)
            ratio = 1 if best is None else self._log_limit(scale * power(best[1], -1), fuel)
            if best is not None and isinstance(ratio, Term):
                best = best[0] + c * lead * exp(ratio), best[1]
            elif ratio == 1:
                best = c * lead, scale
        return best or (ZERO, ONE)

    def _leading(self, term: Term, fuel: int) -> tuple[Term, Term]:
        """The coefficient is not zero."""
        c, scale = self._dominant(term, fuel)
        if is_zero(c):
            c, scale = self._leading_from_slope(term, scale, fuel)
        self._sign(c)
        return c, scale

    def _leading_from_slope(self, term: Term, cancelled: Term, fuel: int) -> tuple[Term, Term]:
        """L'Hopital's rule, for a ratio that tends to zero and whose slope is a power of t."""
        ratio = term * power(cancelled, -1)
        if any(atom.kind == "abs" and atom.argument.atom is None for atom, _ in ratio.powers):
            raise _Unknown
        c, scale = self._leading(derivative(ratio, self._t), fuel - 1)
        ((monomial, _),) = scale.parts
        if len(monomial) != 1 or monomial[0][0] != self._t or monomial[0][1] >= -1:
            raise _Unknown
        exponent = monomial[0][1] + 1
        return c.scaled(1 / Fraction(exponent)), raised(self._t, exponent) * cancelled

    def _of_monomial(self, monomial: Monomial, fuel: int) -> tuple[Term, Term]:
        c, scale = ONE, ONE
        for atom, exponent in monomial:
            if atom not in self._leads:
                self._leads[atom] = self._of_atom(atom, fuel - 1)
            lead, unit = self._leads[atom]
            c *= power(lead, exponent)
            for factor, inner in unit.parts[0][0]:
                scale *= raised(factor, inner * exponent)
        return c, scale

    def _of_atom(self, atom: Atom, fuel: int) -> tuple[Term, Term]:
        if _is_iterated_log(atom):
            return ONE, raised(atom)
        if atom.kind in ("exp", "erf"):
            inner = self.limit(atom.argument, fuel)
            if atom.kind == "exp":
                return (exp(inner), ONE) if isinstance(inner, Term) else (ONE, raised(atom))
            if isinstance(inner, int):
                return ONE.scaled(inner), ONE
            if not is_zero(inner):
                self._sign(inner)
                return erf(inner), ONE
        c, scale = self._leading(atom.argument, fuel)
        if atom.kind == "erf":
            return c * raised(PI, Fraction(-1, 2)).scaled(2), scale
        if atom.kind != "log":
            return absolute(c) if atom.kind == "abs" else c, scale
        growth = self._log_limit(scale, fuel)
        if isinstance(growth, int):
            return self._leading(log(scale), fuel)
        value = log(c) + growth
        if is_zero(value):
            return self._leading(atom.argument.scaled(self._sign(c)) - ONE, fuel)
        self._sign(value)
        return value, ONE


def _is_iterated_log(atom: Atom) -> bool:
    inner = atom.argument.atom
    return atom.kind == "variable" or (atom.kind == "log" and inner is not None and _is_iterated_log(inner))
