"""Random problems, against an oracle that only evaluates both sides at three huge values of t."""

import operator
import os
import random
import re
from collections import Counter
from contextlib import suppress
from functools import reduce

import pytest
import sympy
from flint import arb, ctx, fmpq

from theorycheck.solvers.decide import decide
from theorycheck.solvers.orders.facts import facts
from theorycheck.solvers.orders.recheck.certificate import Premise
from theorycheck.solvers.orders.recheck.family import AlongFamily
from theorycheck.solvers.orders.recheck.proof import broken_along
from theorycheck.solvers.orders.recheck.series import T, UnknownError
from theorycheck.solvers.orders.statements import conjuncts, read_relation
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.exact import Decimal
from theorycheck.terms.normal.holding import ProductReader
from theorycheck.terms.normal.sums import TooLarge, Undefined

# ORDERS_SEEDS=1000:2000 runs a longer soak.
SEEDS = range(*map(int, os.environ.get("ORDERS_SEEDS", "0:30").split(":")))
TIMES = (10**40, 10**160, 10**640)
LOG = sympy.log(T)
SHAPES = [
    *(c * T**a for c in (1, 3) for a in (1, 2, -1, -2)),
    *(T**3, T * LOG, T / LOG, LOG / T, LOG, 1 / LOG, T + 1, T + 1 / T, 1 + 1 / T, 1 - 1 / T, 2 + 1 / T),
    *map(sympy.Rational, ("1", "1", "2", "1/2", "5")),
]
RANGES = [
    "{} >= 1",
    "{} >= 2",
    "{} > 1",
    "{} < 1",
    "{} <= 1/2",
    "{} = omega(1)",
    "{} = o(1)",
    "{} = Theta(1)",
]
KINDS = ["O"] * 5 + ["Omega", "Omega", "Theta", "o", "omega", "O~", "Omega~", "Theta~"]


def expression(chance, depth, exp=True):
    if depth == 0:
        return chance.choice(["x", "x", "y", "y", "z", "1", "2"])
    forms = [
        "{0} + {1}",
        "{0} - {1}",
        "{0}*{1}",
        "{0}*{1}",
        "{0}/{1}",
        "max({0}, {1})",
        "min({0}, {1})",
        "{0}",
    ]
    forms += ["{0}^2", "sqrt({0})", "1/{0}", "log({0})", "log(1 + {0})", "abs({0})", "{0}*log({1})"]
    form = chance.choice(forms + ["exp({0})", "exp(-{0})", "exp(-{0}*{1})", "{0}^{1}"] * exp)
    flat = exp and "exp" not in form and "^{" not in form
    return form.format(*(f"({expression(chance, chance.randrange(depth), flat)})" for _ in range(2)))


def problem(seed):
    """A goal that shares parts with itself and its hypotheses, so that it is often true."""
    chance = random.Random(seed)
    a, b, c = (f"({expression(chance, chance.randint(1, 2))})" for _ in range(3))
    v = chance.choice("xyz")
    sides = [(a, b), (a, b), (a, f"{a} + {b}"), (f"{a}*{c}", f"{b}*{c}"), (f"{a} - {b}", b), (a, f"{b}*{v}")]
    sides += [
        (f"log({a})", f"log({b})"),
        (a, "1"),
        (a, re.sub(rf"\b{v}\b", f"({chance.choice(['2*', '1 + '])}{v})", a)),
    ]
    if not any(part in a + b for part in ("exp", ")^(")):
        sides += [(f"exp({a})", f"exp({b})"), (f"exp({v}*{a})", f"exp({v}*{b})")]
    left, right = chance.choice(sides)
    given = [chance.choice(RANGES).format(name) for name in "xyz" if chance.random() < 0.6]
    for small, large in chance.sample([(a, b), (a, b), (c, b), (v, c)], chance.randint(0, 2)):
        sign = chance.choice([*KINDS, *["<=", "<", ">=", "<=", "="] * 2])
        given.append(f"{small} = {sign}({large})" if sign in KINDS else f"{small} {sign} {large}")
    return f"{left} = {chance.choice(KINDS)}({right})", ";".join(given)


def value(node, point):
    if isinstance(node, Decimal):
        node = node.value
    if node.is_Symbol:
        return point[node.name]
    if node.is_Rational:
        return arb(fmpq(node.p, node.q))
    if node == sympy.E:
        return arb.const_e()
    parts = [value(part, point) for part in node.args]
    joins = {sympy.Add: operator.add, sympy.Mul: operator.mul, sympy.Pow: operator.pow}
    joins |= {sympy.Max: arb.max, sympy.Min: arb.min}
    if node.func in joins:
        return reduce(joins[node.func], parts) if all(part.is_finite() for part in parts) else arb("nan")
    return {sympy.log: arb.log, sympy.exp: arb.exp, sympy.Abs: abs}[node.func](parts[0])


def trend(logs):
    """From three logarithms: up or down, whether by a power of t, and whether by powers of log t at most."""
    early, late = logs[1] - logs[0], logs[2] - logs[1]
    if abs(late) < 0.02 and abs(late) <= abs(early) / 3 + 1e-9:
        return 0, False, True
    if abs(late) > 0.15 and abs(late) > abs(early) * 0.6 and late * early > 0:
        return (1 if late > 0 else -1), abs(late) > abs(early) * 3, abs(late) < abs(early) * 1.2
    return None


class Oracle:
    def __init__(self, family):
        with ctx.workprec(24_000):
            self.points = [{name: value(x, {"t": arb(t)}) for name, x in family.items()} for t in TIMES]

    def holds(self, relation):
        """None where the numbers leave any doubt."""
        with ctx.workprec(24_000):
            sides = [[value(side, point) for side in relation.args[:2]] for point in self.points]
        if not all(side.is_finite() for pair in sides for side in pair):
            return None
        left, right = sides[-1]
        if not isinstance(relation, OrderRelation):
            if not (left < right or left > right or left == right):
                return None
            return bool(sympy.Rel((left > right) - (left < right), 0, relation.rel_op))
        if left.is_zero() != right.is_zero() and not (left + right).contains(0):
            way = 1 if right.is_zero() else -1
        elif any(side.contains(0) for pair in sides for side in pair):
            way = None
        else:
            way = self._way([abs(a / b).log() for a, b in sides], relation.tilde)
        if way is None:
            return None
        return way in {"O": (-1, 0), "Omega": (0, 1), "Theta": (0,), "o": (-1,), "omega": (1,)}[relation.kind]

    def _way(self, logs, tilde):
        if (found := trend(logs)) is None:
            return None
        way, by_a_power, by_logs = found
        if not tilde or not way:
            return way
        sizes = [sum((abs(x.log()) for x in point.values()), arb(2)) for point in self.points]
        growth = sizes[2] / sizes[1]
        if 3.5 < growth < 4.5:
            return way if by_a_power else 0 if by_logs else None
        return way if abs(growth - 1) < 1e-9 else None


def random_families(seed, goal, given, count):
    chance = random.Random(seed)
    names = sorted({symbol.name for relation in (goal, *given) for symbol in relation.free_symbols})
    return [{name: chance.choice(SHAPES) for name in names} for _ in range(count)]


@pytest.fixture(scope="module")
def answers(read):
    problems = {seed: read(*problem(seed)) for seed in SEEDS}
    return {seed: (goal, given, decide(goal, given)) for seed, (goal, given) in problems.items()}


@pytest.mark.parametrize("seed", SEEDS)
def test_no_family_contradicts_the_answer(answers, seed):
    goal, given, decision = answers[seed]
    assert "failed its check" not in decision.summary, problem(seed)
    if decision.outcome == "refuted":
        oracle = Oracle({name: sympy.sympify(text, {"t": T}) for name, text in decision.witness.items()})
        assert not any(x <= 0 for x in oracle.points[-1].values()), problem(seed)
        assert oracle.holds(goal) is not True, problem(seed)
        assert False not in map(oracle.holds, given.values()), problem(seed)
    elif decision.outcome != "undecided":
        used = [given[name] for name in decision.hypotheses]
        for family in random_families(seed, goal, given.values(), 30):
            oracle = Oracle(family)
            if all(map(oracle.holds, used)):
                assert decision.outcome == "proved", (problem(seed), family)
                assert oracle.holds(goal) is not False, (problem(seed), family)
                with suppress(UnknownError):
                    # This raises where a side is not defined.
                    list(map(AlongFamily(family).series, goal.args[:2]))


def test_the_random_problems_meet_both_answers(answers):
    outcomes = Counter(decision.outcome for _, _, decision in answers.values())
    assert min(outcomes["proved"], outcomes["refuted"]) >= len(SEEDS) / 8, outcomes


@pytest.mark.parametrize("seed", SEEDS)
def test_expansions_agree_with_the_numbers(read, seed):
    goal, given = read(*problem(seed))
    for family in random_families(seed, goal, given.values(), 4):
        oracle, along = Oracle(family), AlongFamily(family)
        for relation in (goal, *given.values()):
            assert {oracle.holds(relation), along.holds(relation)} != {True, False}, (relation, family)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_fact_holds_along_every_family(read, seed):
    goal, given = read(*problem(seed))
    reader = ProductReader()
    try:
        parts = [read_relation(part, reader) for each in (goal, *given.values()) for part in conjuncts(each)]
        found = facts(parts, reader)(100)
    except (TooLarge, Undefined):
        return
    for family in random_families(seed, goal, given.values(), 2):
        along = AlongFamily(family)
        for fact in found:
            assert not broken_along(Premise(fact.formula), along), (problem(seed), fact.text, family)


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("x*log(x) = O(x)", False),
        ("x*log(x) = O~(x)", True),
        ("x^1.1 = O~(x)", False),
        ("log(x + 1) - log(x) = Theta(1/x)", True),
        ("log(log(x)) = O(1)", False),
        ("exp(-x) = o(1/x)", True),
        ("x + 1 <= x", False),
    ],
)
def test_the_oracle_commits_itself(read, text, truth):
    assert Oracle({"x": T}).holds(read(text)[0]) is truth
