"""A second opinion from Python's fractions and mpmath's intervals, which the solver does not use."""

import operator
from fractions import Fraction
from functools import reduce
from random import Random

import mpmath
import sympy
from mpmath.ctx_iv import MPIntervalContext

from theorycheck.terms.exact import Decimal
from theorycheck.terms.reading.read import read_problem

iv = MPIntervalContext()
iv.prec = 700

TRUE, FALSE, UNDEFINED, TIE, UNKNOWN = "true", "false", "undefined", "tie", "unknown"
_HOLDS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_ROUND = [Fraction(n, d) for d in (1, 2, 3, 10) for n in range(-4, 5)]


class NoAnswer(Exception):
    """The argument is UNDEFINED, TIE (too near zero to have a sign) or UNKNOWN (out of range, or 0^0)."""


def interval(number):
    return iv.mpf(number.numerator) / number.denominator if isinstance(number, Fraction) else number


def sign(number):
    if isinstance(number, Fraction):
        return (number > 0) - (number < 0)
    if number.a > 0 or number.b < 0:
        return 1 if number.a > 0 else -1
    raise NoAnswer(TIE if number.delta < 1e-60 else UNKNOWN)


def _combined(operation, left, right):
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return operation(left, right)
    if operation is operator.mul and any(isinstance(side, Fraction) and not side for side in (left, right)):
        return Fraction(0)
    return operation(interval(left), interval(right))


def _exp(x):
    if isinstance(x, Fraction) and x == 0:
        return Fraction(1)
    if abs(interval(x)).b > 1e9:
        raise NoAnswer(UNKNOWN)
    return iv.exp(interval(x))


def _log(x):
    if sign(x) <= 0:
        raise NoAnswer(UNDEFINED)
    return Fraction(0) if isinstance(x, Fraction) and x == 1 else iv.log(interval(x))


def _erf(x):
    if isinstance(x, Fraction) and x == 0:
        return x
    x = interval(x)
    with mpmath.workprec(iv.prec):
        middle = mpmath.erf(max(-100, min(100, mpmath.mpf(x.mid))))
    return iv.mpf(middle) + iv.mpf([-2, 2]) * (x.delta + iv.mpf(2) ** (10 - iv.prec))


def _power(base, exponent):
    if all(isinstance(number, Fraction) and not number for number in (base, exponent)):
        raise NoAnswer(UNKNOWN)
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        if exponent < 0 and sign(base) == 0:
            raise NoAnswer(UNDEFINED)
        return (base if abs(exponent) < 100 else interval(base)) ** int(exponent)
    if sign(base) == 0 and sign(exponent) > 0:
        return Fraction(0)
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and base > 0:
        roots = [sympy.integer_nthroot(n, min(exponent.denominator, 99)) for n in base.as_integer_ratio()]
        if exponent.denominator < 99 and all(whole for _, whole in roots):
            return _power(Fraction(*(int(root) for root, _ in roots)), Fraction(exponent.numerator))
    return _exp(_combined(operator.mul, exponent, _log(base)))


def _larger(left, right):
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return max(left, right)
    a, b = interval(left), interval(right)
    return left if a.a >= b.b else right if b.a >= a.b else (a + b + abs(a - b)) / 2


def _hyperbolic(x, side):
    return (_exp(x) + side * _exp(-x)) / 2


_FUNCTIONS = {
    sympy.Add: lambda *xs: reduce(lambda a, b: _combined(operator.add, a, b), xs),
    sympy.Mul: lambda *xs: reduce(lambda a, b: _combined(operator.mul, a, b), xs),
    sympy.Max: lambda *xs: reduce(_larger, xs),
    sympy.Min: lambda *xs: -reduce(_larger, (-x for x in xs)),
    sympy.Pow: _power,
    sympy.Abs: abs,
    sympy.exp: _exp,
    sympy.log: _log,
    sympy.erf: _erf,
    sympy.cosh: lambda x: _hyperbolic(x, 1),
    sympy.sinh: lambda x: _hyperbolic(x, -1),
    sympy.tanh: lambda x: _hyperbolic(x, -1) / _hyperbolic(x, 1),
}


def value(node, point):
    """A fraction where that is easy, and otherwise an interval. `point` is keyed by name."""
    if isinstance(node, Decimal):
        return Fraction(node.text)
    if node.is_Rational:
        return Fraction(node.p, node.q)
    if node.is_Symbol:
        return point[node.name]
    if node is sympy.pi or node is sympy.E:
        return +iv.pi if node is sympy.pi else _exp(Fraction(1))
    return _FUNCTIONS[node.func](*(value(argument, point) for argument in node.args))


def truth(relation, point):
    if isinstance(relation, sympy.And):
        parts = {truth(part, point) for part in relation.args}
        return next(word for word in (FALSE, UNDEFINED, UNKNOWN, TIE, TRUE) if word in parts)
    try:
        gap = _combined(operator.sub, value(relation.lhs, point), value(relation.rhs, point))
        return TRUE if sign(gap) in _HOLDS[relation.rel_op] else FALSE
    except NoAnswer as reason:
        return reason.args[0]


def expression(text):
    return read_problem(f"{text} >= 0").goal.lhs


def random_number(random, near=()):
    kind = random.random()
    if kind < 0.3:
        return random.choice(_ROUND)
    if kind < 0.6:
        return Fraction(random.randint(-1500, 4000), 1000)
    step = Fraction(random.randint(-99, 99), 10 ** random.randint(0, 7))
    return random.choice([0, 1, *near]) + (step if kind < 0.9 else 0) + Fraction(0)


def allowed_points(problem, tries):
    relations = [problem.goal, *problem.given.values()]
    names = sorted({symbol.name for relation in relations for symbol in relation.free_symbols})
    edges = sorted({value(n, {}) for h in problem.given.values() for n in h.atoms(Decimal, sympy.Rational)})
    random = Random(0)
    for _ in range(tries if names else 1):
        point = {}
        for name in names:
            point[name] = random_number(random, [*edges, *(-edge for edge in edges), *point.values()])
        if all(truth(hypothesis, point) == TRUE for hypothesis in problem.given.values()):
            yield point


def counterexample(problem, tries=300):
    """A point that the hypotheses allow, at which the goal is false or has no value."""
    points = allowed_points(problem, tries)
    return next((point for point in points if truth(problem.goal, point) in (FALSE, UNDEFINED)), None)


def fault(problem, decision, tries=300):
    """What is wrong with the decision, if anything can be found. A proof must hold from what it cites."""
    cited = type(problem)(problem.goal, {name: problem.given[name] for name in decision.hypotheses})
    if decision.outcome == "proved" and (point := counterexample(cited, tries)) is not None:
        return f"proved, but it fails at {point}"
    if (
        decision.outcome == "contradictory"
        and (point := next(allowed_points(cited, tries), None)) is not None
    ):
        return f"contradictory, but the hypotheses hold at {point}"
    if decision.outcome == "refuted":
        point = {name: value(expression(text), {}) for name, text in decision.witness.items()}
        for name, hypothesis in problem.given.items():
            if truth(hypothesis, point) in (FALSE, UNDEFINED):
                return f"the witness {decision.witness} breaks {name}"
        if truth(problem.goal, point) in (TRUE, UNDEFINED):
            return f"the witness {decision.witness} does not break the goal"
    return None
