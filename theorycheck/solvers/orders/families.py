"""Propose families along which the hypotheses hold, and the goal fails if a refutation is wanted."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import islice

import sympy
from flint import arb, ctx, fmpq

from theorycheck.solvers.feasible.monomial import bounds, has_logs, unknowns
from theorycheck.solvers.feasible.solve import NoPoint, find_point
from theorycheck.solvers.orders.exponents import Exponents, exponent_guesses
from theorycheck.solvers.orders.recheck.series import T
from theorycheck.solvers.orders.statements import read_relation
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.exact import Decimal, rational, undecimal
from theorycheck.terms.formula import Formula, Quantity, Relation
from theorycheck.terms.normal.holding import ProductReader
from theorycheck.terms.normal.printing import as_sympy
from theorycheck.terms.normal.reading import Unreadable
from theorycheck.terms.normal.signs import SIGNS
from theorycheck.terms.normal.sums import TooLarge, Undefined

Family = dict[str, Quantity]
Demand = tuple[Relation, bool | None]
"""A relation, and whether it should hold, fail, or (None) just be defined."""

_FACTORS = tuple(map(sympy.Rational, ("1", "2", "1/2", "3", "1/3", "4", "1/4", "10", "1/10", "100", "1/100")))
_FACTOR_STEPS = 600
_SHAPE_STEPS = 6000
_PER_GUESS = 3
_MOST_SHAPED = 25
_MOST_TIGHTENED = 4
_TIMES = (10**20, 10**80)
_BITS = 1200
_DRIFT = 0.1
_TILDE_POWER = 12


def families(
    goal: Relation, given: Sequence[Relation], *, refute: bool, beyond_logs: bool
) -> Iterator[Family]:
    """Candidates, the plainest first. They are likely to be right, and no more than that."""
    yield from _solved_families(goal, given, refute, beyond_logs)
    # In an exponent constant factors matter, and the worst case is where a hypothesis is only just met.
    if refute and any(map(_is_exponential, sympy.preorder_traversal(goal))):
        loose = [r for r in given if isinstance(r, sympy.Le | sympy.Ge) and len(r.free_symbols) > 1]
        for bound in loose[:_MOST_TIGHTENED]:
            tight = [sympy.Eq(*r.args, evaluate=False) if r is bound else r for r in given]
            yield from _solved_families(goal, tight, refute, beyond_logs)


def _is_exponential(part: Formula) -> bool:
    return isinstance(part, sympy.exp) or (part.is_Pow and bool(part.exp.free_symbols))


def _solved_families(
    goal: Relation, given: Sequence[Relation], refute: bool, beyond_logs: bool
) -> Iterator[Family]:
    """Each equation that can be solved for a variable removes it from the search."""
    solved: Family = {}
    while (found := next(filter(None, map(_solved, given)), None)) is not None:
        equation, name, value = found
        given = [_replaced(relation, {name: value}) for relation in given if relation is not equation]
        given.append(sympy.Gt(value, 0, evaluate=False))
        goal = _replaced(goal, {name: value})
        solved = {other: _substituted(old, {name: value}) for other, old in solved.items()} | {name: value}
    for family in _free_families(goal, given, refute, beyond_logs):
        yield family | {name: _substituted(value, family) for name, value in solved.items()}


def _free_families(
    goal: Relation, given: Sequence[Relation], refute: bool, beyond_logs: bool
) -> Iterator[Family]:
    reader = ProductReader()
    try:
        wanted, *assumed = (read_relation(relation, reader) for relation in (goal, *given))
    except (TooLarge, Undefined, Unreadable):
        return
    names = sorted({symbol.name for relation in (goal, *given) for symbol in relation.free_symbols})
    demands: list[Demand] = [*((relation, True) for relation in given), (goal, False if refute else None)]
    numbers = _numbers(given)
    explicit = [loose for demand in demands for loose in _explicit(demand)]
    factors = list(dict.fromkeys([*_FACTORS, *numbers, *(c * k for c in numbers for k in _FACTORS[1:3])]))
    for guess in exponent_guesses(wanted, assumed, refute=refute, beyond_logs=beyond_logs):
        shapes = {name: _shape(guess.get(name, ())) for name in names}
        choices = {name: [factor * shapes[name] for factor in factors] for name in names}
        found = list(islice(_choose(choices, explicit, _FACTOR_STEPS), _PER_GUESS))
        if not found and (seed := _tied_factors(explicit, guess)):
            choices = {n: [seed.get(n, 1) * choice for choice in choices[n]] for n in names}
            found = list(islice(_choose(choices, explicit, _FACTOR_STEPS), _PER_GUESS))
        yield from found
    catalogue = dict.fromkeys(names, _catalogue(numbers))
    yield from islice(_choose(catalogue, demands, _SHAPE_STEPS), _MOST_SHAPED)


def _explicit(demand: Demand) -> Iterator[Demand]:
    """What is left for constant factors to get right once the exponents are chosen."""
    relation = demand[0]
    if not isinstance(relation, OrderRelation):
        yield demand
        return
    yield relation, None
    for side in (relation.lhs, relation.rhs):
        if side.free_symbols:
            yield sympy.Ne(side, 0, evaluate=False), True


@lru_cache(maxsize=256)
def _shape(exponents: tuple[Fraction, ...]) -> Quantity:
    scales = (sympy.exp(T), T, sympy.log(T), sympy.log(sympy.log(T)))
    return sympy.Mul(*map(pow, scales, map(rational, exponents)))


def _catalogue(numbers: Sequence[Quantity]) -> list[Quantity]:
    """Shapes for what exponents cannot say: zeros, cancellation, and the approach to a finite end."""
    log, ends = sympy.log(T), list(dict.fromkeys([sympy.S.One, *numbers[:4]]))
    shapes = [T, 1 / T, *_FACTORS[:3], *ends, T + 1, *(end + way / T for end in ends for way in (1, -1))]
    shapes += [2 * T, T**2, T**-2, log, 1 / log, T + 1 / T, T * log, sympy.exp(T), sympy.exp(-T), T**2 + T]
    shapes += [1 / (2 * T), T**3, sympy.E, 2 * log, sympy.sqrt(log), *_FACTORS[3:9]]
    return list(dict.fromkeys(shapes))


def _numbers(given: Sequence[Relation]) -> list[Quantity]:
    plain = [relation for relation in given if not isinstance(relation, OrderRelation)]
    sides = (undecimal(side) for relation in plain for side in relation.args if not side.free_symbols)
    return list(dict.fromkeys(value for side in sides if (value := side.doit()).is_positive))[:8]


def _choose(
    choices: Mapping[str, Sequence[Quantity]], demands: Sequence[Demand], steps: int
) -> Iterator[Family]:
    """Backtrack over the choices, testing each demand as soon as its variables are chosen."""
    needs = [{symbol.name for symbol in relation.free_symbols} for relation, _ in demands]
    needed = [name for need in sorted(needs, key=len) for name in sorted(need)]
    order = list(dict.fromkeys([*needed, *choices]))
    last = [max(map(order.index, need), default=-1) for need in needs]

    def extend(family: Family) -> Iterator[Family]:
        nonlocal steps
        due = (demand for demand, at in zip(demands, last, strict=True) if at == len(family) - 1)
        steps -= 1
        if not all(_plausible(relation, family, wanted) for relation, wanted in due):
            return
        if len(family) == len(order):
            yield family
            return
        for choice in choices[order[len(family)]]:
            if steps > 0:
                yield from extend(family | {order[len(family)]: choice})

    return extend({})


def _tied_factors(demands: Sequence[Demand], guess: Exponents) -> Family:
    """Constant factors that meet the products of powers whose two sides grow alike."""
    tied = []
    for relation, wanted in demands:
        if wanted is None or isinstance(relation, OrderRelation):
            continue
        for bound in bounds(relation if wanted else relation.negated) or ():
            powers = unknowns(bound.monomial)
            if not has_logs(bound.monomial) and not any(
                sum(power * guess[x.name][level] for x, power in powers.items() if x.name in guess)
                for level in range(4)
            ):
                kind = sympy.Lt if bound.strict else sympy.Le
                tied.append(kind(as_sympy(bound.monomial).doit(), 1, evaluate=False))
    try:
        point = find_point({str(index): relation for index, relation in enumerate(tied)})
    except NoPoint:
        return {}
    return {symbol.name: rational(value) for symbol, value in point.items()}


def _solved(relation: Relation) -> tuple[Relation, str, Quantity] | None:
    """The equation, one of its variables, and that variable in terms of the others."""
    if not isinstance(relation, sympy.Eq):
        return None
    gap = undecimal(relation.lhs - relation.rhs).doit()
    for symbol in sorted(gap.free_symbols, key=lambda s: (s not in relation.args, s.name)):
        rest, part = gap.as_independent(symbol, as_Add=True)
        factor, core = part.as_independent(symbol, as_Add=False)
        base, power = core.as_base_exp()
        if base == symbol and power.is_Rational and rest != 0:
            return relation, symbol.name, (-rest / factor) ** (1 / power)
    return None


def _substituted(expression: Quantity, values: Family) -> Quantity:
    return expression.xreplace({s: values.get(s.name, s) for s in expression.free_symbols})


def _replaced(relation: Relation, values: Family) -> Relation:
    with sympy.evaluate(False):
        sides = [_substituted(side, values) for side in relation.args[:2]]
    if isinstance(relation, OrderRelation):
        return OrderRelation(sides[0], sides[1], relation.kind, relation.tilde)
    return relation.func(*sides, evaluate=False)


def _plausible(relation: Relation, family: Family, wanted: bool | None) -> bool:
    """A quick guess at whether a demand is met, from the values of its sides at two huge t."""
    with ctx.workprec(_BITS):
        left, right = (_value(side, family, _TIMES[1]) for side in relation.args[:2])
        if not (left.is_finite() and right.is_finite()):
            return False
        if wanted is None:
            return True
        if not isinstance(relation, OrderRelation):
            sign = (left > right) - (left < right)
            return (sign in SIGNS[relation.rel_op]) == wanted
        if left.contains(0) or right.contains(0):
            return _holds(relation.kind, float(right.contains(0) - left.contains(0)), 0) == wanted
        early = [_value(side, family, _TIMES[0]) for side in relation.args[:2]]
        drift = float(abs(left / right).log() - abs(early[0] / early[1]).log())
        if relation.tilde and _DRIFT < abs(drift) < 1.4 * _TILDE_POWER:
            return True
        return _holds(relation.kind, drift, _DRIFT) == wanted


def _value(expression: Quantity, family: Family, time: int) -> arb:
    if expression.is_Symbol:
        return arb(time) if expression == T else _value_of_shape(family[expression.name], time)
    if isinstance(expression, Decimal):
        expression = expression.value
    if expression.is_Rational:
        return arb(fmpq(expression.p, expression.q))
    if expression.is_NumberSymbol:
        return arb.pi() if expression == sympy.pi else arb.const_e()
    parts = [_value(part, family, time) for part in expression.args]
    if isinstance(expression, sympy.log):
        return parts[0].log() / parts[1].log() if parts[1:] else parts[0].log()
    if isinstance(expression, sympy.exp | sympy.Abs):
        return abs(parts[0]) if isinstance(expression, sympy.Abs) else parts[0].exp()
    joins = {sympy.Add: operator.add, sympy.Mul: operator.mul, sympy.Pow: operator.pow}
    return reduce({**joins, sympy.Max: arb.max, sympy.Min: arb.min}[expression.func], parts)


@lru_cache(maxsize=4096)
def _value_of_shape(shape: Quantity, time: int) -> arb:
    return _value(shape, {}, time)


def _holds(kind: str, drift: float, noise: float) -> bool:
    way = (drift > noise) - (drift < -noise)
    return way in {"O": (-1, 0), "Omega": (0, 1), "o": (-1,), "omega": (1,)}[kind]
