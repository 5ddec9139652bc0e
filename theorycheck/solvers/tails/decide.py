"""Whether a relation between probabilities holds at one exact point."""

import math
from collections.abc import Mapping
from typing import Any

import sympy
from flint import arb, ctx

from theorycheck.errors import InputError
from theorycheck.solvers.decision import Decision
from theorycheck.solvers.tails.evaluation import Evaluation, logarithm
from theorycheck.solvers.tails.values import ONE, Undefined, Unsettled, Value
from theorycheck.terms.exact import exact_formula
from theorycheck.terms.tails import Tail

_PRECISIONS = (256, 2048)
_TRUE_SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_SIGN_TEXT = {-1: "<", 0: "=", 1: ">"}
_DIGITS, _MOST_DIGITS = 4, 30


def decide_tail(relation: Any, point: Mapping[sympy.Symbol, sympy.Rational]) -> Decision:
    """Prove or refute one comparison at `point`. It is undecided if undefined there, or too close to call."""
    if not isinstance(relation, sympy.Rel):
        raise InputError(f"expected one comparison such as GaussianTail(z) <= delta, not {relation!r}")
    values = _values(relation, point)
    shown = {symbol.name: str(value) for symbol, value in values.items()}
    where = f"at {', '.join(f'{name} = {value}' for name, value in shown.items())}: " if shown else ""
    for bits in _PRECISIONS:
        with ctx.workprec(bits):
            at = Evaluation(values)
            try:
                sign = at.compare(relation.lhs, relation.rhs)
                sides = _comparison(at.of(relation.lhs), sign, at.of(relation.rhs))
                tails = sorted(relation.atoms(Tail), key=str)
                certificate = tuple(f"{tail} = {_text(at.of(tail), _DIGITS)}" for tail in tails)
            except Undefined as reason:
                return Decision("undecided", f"{where}{reason}")
            except Unsettled:
                continue
        if sign in _TRUE_SIGNS[relation.rel_op]:
            return Decision("proved", f"{where}{sides}", certificate)
        return Decision("refuted", f"{where}{sides}", certificate, witness=shown)
    return Decision("undecided", f"{where}{_too_close(at, relation)}")


def log_probability(expression: Any, point: Mapping[sympy.Symbol, sympy.Rational]) -> float:
    """The natural log of `expression` at `point`, to 1e-5 or better; -inf where it is exactly 0."""
    expression = exact_formula(expression, "the probability")
    values = _values(expression, point)
    for bits in _PRECISIONS:
        with ctx.workprec(bits):
            at = Evaluation(values)
            try:
                sign = at.compare(expression, sympy.S.Zero)
            except Undefined as reason:
                raise InputError(str(reason)) from None
            except Unsettled:
                continue
            if sign < 0:
                raise InputError(f"{expression} is negative, so it is not a probability")
            log = logarithm(at.of(expression))
            if sign == 0 or log.rad() < 1e-5:
                return float(log) if sign else -math.inf
    raise InputError(f"{expression} cannot be told from its rounding error at this point")


def _values(formula: Any, point: Mapping[sympy.Symbol, Any]) -> dict[sympy.Symbol, sympy.Expr]:
    exact_formula(formula, "the formula")
    values = {}
    for symbol in sorted(formula.free_symbols, key=str):
        if symbol not in point:
            raise InputError(f"the point gives no value for {symbol}")
        values[symbol] = exact_formula(point[symbol], f"the value of {symbol}")
        if values[symbol].free_symbols:
            raise InputError(f"the value of {symbol} must be a number, not {values[symbol]}")
    return values


def _comparison(left: Value, sign: int, right: Value) -> str:
    """Both sides, with as many digits as it takes to tell them apart."""
    for digits in range(_DIGITS, _MOST_DIGITS):
        texts = _text(left, digits), _text(right, digits)
        if sign == 0 or texts[0] != texts[1]:
            return f"{texts[0]} {_SIGN_TEXT[sign]} {texts[1]}"
    gap = _decimal(abs((left - right).ball), _DIGITS)
    return f"{_text(left, _DIGITS)} {_SIGN_TEXT[sign]} {_text(right, _DIGITS)}, by {gap}"


def _too_close(at: Evaluation, relation: sympy.Rel) -> str:
    with ctx.workprec(_PRECISIONS[-1]):
        try:
            left, right = (at.of(side).ball.str(10) for side in relation.args)
        except Unsettled:
            return "a sign or a rounding inside the formula is too close to call"
    return f"the sides, {left} and {right}, are too close to call"


def _text(value: Value, digits: int) -> str:
    shortfall = (ONE - value).ball
    if 0 < shortfall < 1e-3:
        return f"1 - {_decimal(shortfall, digits)}"
    return _decimal(value.ball, digits)


def _decimal(ball: arb, digits: int) -> str:
    mantissa, mark, exponent = str(ball.str(digits, radius=False)).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent
