"""Whether a relation between probabilities holds at one exact point."""

import math
from functools import lru_cache

import sympy
from flint import ctx, fmpq

from theorycheck.errors import InputError
from theorycheck.solvers.decision import Decision
from theorycheck.solvers.tails.distributions import binomial_tail, chi_square_tail, gaussian_tail
from theorycheck.terms.exact import exact_formula
from theorycheck.terms.formula import Amount, Formula, Quantity, Relation
from theorycheck.terms.probability import BinomialLowerTail, BinomialTail, GaussianTail, Tail
from theorycheck.terms.truth import (
    ONE,
    TRUE_SIGNS,
    Evaluation,
    NoValue,
    Real,
    Unsettled,
    Values,
    decimal_text,
    minus,
    sign_at,
)

_ROUNDED_SIZE = 2**4096
_PRECISIONS = (256, 2048)
_SIGN_TEXT = {-1: "<", 0: "=", 1: ">"}
_DIGITS, _MOST_DIGITS = 4, 30


def decide_tail(relation: Relation, point: Values) -> Decision:
    """Prove or refute one comparison at `point`. It is undecided if undefined there, or too close to call."""
    if not isinstance(relation, sympy.Rel):
        raise InputError(f"expected one comparison such as GaussianTail(z) <= delta, not {relation!r}")
    values = _values(relation, point)
    shown = {symbol.name: str(value) for symbol, value in values.items()}
    where = f"at {', '.join(f'{name} = {value}' for name, value in shown.items())}: " if shown else ""
    for bits in _PRECISIONS:
        with ctx.workprec(bits):
            at = _TailEvaluation(values)
            try:
                sign = at.sign(minus(relation.lhs, relation.rhs))
                sides = _comparison(at.of(relation.lhs), sign, at.of(relation.rhs))
                certificate = tuple(f"{name} = {_text(at.of(x), _DIGITS)}" for name, x in _tails_in(relation))
            except NoValue as reason:
                return Decision("undecided", f"{where}{reason}")
            except Unsettled:
                continue
        if sign in TRUE_SIGNS[relation.rel_op]:
            return Decision("proved", f"{where}{sides}", certificate)
        named = {symbol.name: value for symbol, value in values.items()}
        return Decision("refuted", f"{where}{sides}", certificate, shown, values=named)
    return Decision("undecided", f"{where}{_too_close(at, relation)}")


def log_probability(expression: Amount, point: Values) -> float:
    """The natural log of `expression` at `point`, to 1e-5 or better; -inf where it is exactly 0."""
    expression = exact_formula(expression, "the probability")
    values = _values(expression, point)
    for bits in _PRECISIONS:
        with ctx.workprec(bits):
            at = _TailEvaluation(values)
            try:
                sign = at.sign(expression)
            except NoValue as reason:
                raise InputError(str(reason)) from None
            except Unsettled:
                continue
            if sign < 0:
                raise InputError(f"{expression} is negative, so it is not a probability")
            log = at.of(expression).log()
            if sign == 0 or log.rad() < 1e-5:
                return float(log) if sign else -math.inf
    raise InputError(f"{expression} cannot be told from its rounding error at this point")


@lru_cache(maxsize=256)
def _tails_in(relation: Relation) -> tuple[tuple[str, Tail], ...]:
    return tuple(sorted(((str(tail), tail) for tail in relation.atoms(Tail)), key=lambda pair: pair[0]))


def _values(formula: Formula, point: Values) -> Values:
    exact_formula(formula, "the formula")
    values = {}
    for symbol in sorted(formula.free_symbols, key=str):
        if symbol not in point:
            raise InputError(f"the point gives no value for {symbol}")
        values[symbol] = exact_formula(point[symbol], f"the value of {symbol}")
        if values[symbol].free_symbols:
            raise InputError(f"the value of {symbol} must be a number, not {values[symbol]}")
    return values


def _comparison(left: Real, sign: int, right: Real) -> str:
    """Both sides, with as many digits as it takes to tell them apart."""
    for digits in range(_DIGITS, _MOST_DIGITS):
        texts = _text(left, digits), _text(right, digits)
        if sign == 0 or texts[0] != texts[1]:
            return f"{texts[0]} {_SIGN_TEXT[sign]} {texts[1]}"
    gap = decimal_text(abs((left - right).ball), _DIGITS)
    return f"{_text(left, _DIGITS)} {_SIGN_TEXT[sign]} {_text(right, _DIGITS)}, by {gap}"


def _too_close(at: Evaluation, relation: sympy.Rel) -> str:
    with ctx.workprec(_PRECISIONS[-1]):
        try:
            left, right = (at.of(side).ball.str(10) for side in relation.args)
        except Unsettled:
            return "a sign or a rounding inside the formula is too close to call"
    return f"the sides, {left} and {right}, are too close to call"


def _text(value: Real, digits: int) -> str:
    shortfall = (ONE - value).ball
    if 0 < shortfall < 1e-3:
        return f"1 - {decimal_text(shortfall, digits)}"
    return decimal_text(value.ball, digits)


class _TailEvaluation(Evaluation):
    """It also reads tails, floors and ceilings."""

    def _close_sign(self, node: Quantity) -> int:
        if (sign := sign_at(node, self._point)) is None:
            raise Unsettled
        return sign

    def _power(self, node: sympy.Pow) -> Real:
        # As in (1 - p)^n, the chance that none of no trials succeeds.
        return ONE if self.sign(node.base) == 0 and self.sign(node.exp) == 0 else super()._power(node)

    def _other(self, node: Quantity) -> Real:
        if isinstance(node, Tail):
            return _tail_at(node, frozenset((x, self._point[x]) for x in node.free_symbols), ctx.prec)
        if node.func in (sympy.floor, sympy.ceiling):
            return Real(fmpq(self._rounded(node.args[0], up=node.func is sympy.ceiling)))
        raise InputError(f"{node} cannot be evaluated in a relation between probabilities")

    def _rounded(self, node: Quantity, *, up: bool) -> int:
        value = self.of(node)
        if value.is_exact:
            return int(value.rational.ceil() if up else value.rational.floor())
        if not (value.ball.rad() < 0.25 and abs(value.ball) < _ROUNDED_SIZE):
            raise Unsettled
        # With a radius this small, the value is less than 1 from the integer nearest to the midpoint.
        nearest = int((value.ball.mid() + 0.5).mid().floor().unique_fmpz())
        side = self.sign(minus(node, sympy.Integer(nearest)))
        return nearest + (max(side, 0) if up else min(side, 0))

    def tail(self, node: Tail) -> Real:
        if isinstance(node, GaussianTail):
            return gaussian_tail(self.of(node.args[0]))
        if isinstance(node, BinomialTail | BinomialLowerTail):
            trials, chance, threshold = node.args
            n = self._rounded(trials, up=False)
            if n < 0 or n != self._rounded(trials, up=True):
                raise NoValue("the number of trials, {}, is not a whole number", trials)
            if self.sign(chance) < 0 or self.sign(minus(chance, sympy.S.One)) > 0:
                raise NoValue("{} is not a probability", chance)
            k = self._rounded(threshold, up=node.upper)
            upper = binomial_tail(n, self.of(chance), k if node.upper else k + 1)
        else:
            freedom, threshold = node.args
            if self.sign(freedom) <= 0:
                raise NoValue("the degrees of freedom, {}, are not positive", freedom)
            upper = chi_square_tail(self.of(freedom), self.of(threshold))
        return upper if node.upper else ONE - upper


# A far tail is an integral in thousands of pieces, and several bounds are held against each.
@lru_cache(maxsize=1024)
def _tail_at(tail: Tail, values: frozenset[tuple[sympy.Symbol, Quantity]], bits: int) -> Real:
    with ctx.workprec(bits):
        return _TailEvaluation(dict(values)).tail(tail)
