"""Each operator makes the mutant that docs/selftest.md says, whatever its verdict would be."""

import math
from fractions import Fraction

import pytest
from sympy import Eq, Max, Rational, exp, log, sqrt, symbols
from toys import i, large_n, n, setting, v, x

from theorycheck import (
    Asymptotic,
    Inequality,
    Ladder,
    O,
    Observable,
    Omega,
    Probe,
    Scaling,
    define,
    exists,
    for_all,
    max_over,
)
from theorycheck.auditing.selftest import in_formulas
from theorycheck.auditing.selftest.in_bounds import past_the_truth
from theorycheck.auditing.selftest.in_ladders import in_ladders
from theorycheck.auditing.selftest.mutant import Subject
from theorycheck.auditing.selftest.planting import plant
from theorycheck.auditing.selftest.room import Clearance, Room
from theorycheck.auditing.selftest.sites import comparisons
from theorycheck.checks.check import Judgement

a, b, c = symbols("a b c")
TOY = setting(None)


def step(goal, given=(), assumes=None):
    kind = Inequality if goal.is_Relational else Asymptotic
    return Subject("step", kind("step", goal, given=given), assumes)


def probe(relation):
    return Subject("probe", Probe("probe", relation, on=TOY), None)


def formulas(mutants, operator=None):
    return {each.check.formula() for each in mutants if operator in (None, each.operator)}


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        (3 * a <= 4 * b, {"6*a <= 4*b", "3*a <= 2*b"}),
        (a >= b - 4 * c, {"a >= b - 2*c"}),
        (a <= exp(-4 * b), {"a <= exp(-8*b)"}),
        (a <= 1 / (b + 3), {"a <= 1/(b + 6)"}),
        (a >= log(b), {"a >= 2*log(b)"}),
        (Eq(a, 3 * b), {"a = 6*b"}),
        (a >= 0, set()),
    ],
)
def test_a_constant_moves_the_way_that_claims_more(goal, expected):
    assert formulas(in_formulas.constants(step(goal), *comparisons(goal))) == expected


def test_a_power_moves_by_whether_its_parameter_is_large():
    goal = O(n**2 * a).contains(log(b))

    def made(typical, operator):
        return formulas(in_formulas.powers(step(goal), *comparisons(goal), type(n), typical), operator)

    assert made({"n": 9}, "exponent") == {"log(b) = O(n*a)"}
    assert made({"n": 9}, "factor") == {"log(b) = O(a)"}
    assert made({"n": Fraction(1, 9)}, "exponent") == {"log(b) = O(n^3*a)"}
    assert made({"n": Fraction(1, 9)}, "factor") == set()


def test_a_changed_definition_loses_its_name():
    goal = a <= define("B", 4 * b)
    assert formulas(in_formulas.constants(step(goal), *comparisons(goal))) == {"a <= 2*b"}


def test_only_a_max_that_the_bound_leans_on_becomes_a_for_all():
    def made(subject, of_terms=False):
        return formulas(in_formulas.for_alls(subject, of_terms=of_terms))

    assert made(probe(max_over(v.at(0), i) >= 1)) == {"min_{i}((v[i] at t = 0)) >= 1"}
    assert made(probe(max_over(v.at(0), i) <= 1)) == set()
    assert made(probe(exists(v.at(0) >= 1, i))) == {"for all i: (v[i] at t = 0) >= 1"}
    assert made(probe(exists(x >= 1, during=(0, 5)))) == set()
    assert made(step(a <= Max(b, c)), of_terms=True) == {"a <= min(b, c)"}


def test_signs_unused_hypotheses_and_the_assumption_stay():
    given = {"sign": (a > 0) & (b >= 0), "size": n >= 9, "unused": c <= 1, "link": a <= b}
    subject = step(a <= n * b, given, large_n)
    (mutant,) = in_formulas.hypotheses(subject, used=["sign", "size", "link"])
    assert list(mutant.check.given) == ["sign", "size", "unused"]


def tightened(relation, *clearances):
    room = Room(
        comparisons(relation)[0], [Clearance({"n": Fraction(size)}, *rest) for size, *rest in clearances]
    )
    return list(past_the_truth(probe(relation), room))


def test_a_bound_goes_a_quarter_past_the_loosest_setting():
    mutants = tightened(x.at(0) <= n**2, (4, math.log(2), 8), (16, math.log(8), 224))
    assert formulas(mutants, "constant") == {"(x at t = 0) <= 0.1*n^2"}
    assert formulas(mutants, "exponent") == {"(x at t = 0) <= n"}
    assert formulas(mutants, "factor") == {"(x at t = 0) <= 1"}


def test_a_power_that_fits_in_the_room_at_one_setting_is_no_error():
    mutants = tightened(x.at(0) <= n**2, (4, math.log(4), 12), (16, math.log(4), 192))
    assert formulas(mutants, "exponent") == set()


def test_a_bound_of_zero_is_shifted():
    assert formulas(tightened(x.at(0) >= 0, (4, math.inf, 2))) == {"(x at t = 0) >= 2.5"}
    assert tightened(x.at(0) >= 0, (4, math.inf, 0)) == []


def test_a_bound_beyond_the_observables_range_is_not_planted():
    share = Observable("share", within=(0, 1))
    assert tightened(share.at(0) >= Rational(1, 2), (4, math.log(1.9), 0.45)) == []
    assert len(tightened(share.at(0) >= Rational(1, 2), (4, math.log(1.2), 0.1))) == 1


@pytest.mark.parametrize(
    ("order", "rungs", "measured", "printed", "expected"),
    [
        (O(n**3), [1, 8], 1.04, 3, {"exponent": 1, "factor": 1}),
        (O(n**3), [1, 8], 1.96, 3, {"exponent": n, "factor": 1}),
        (Omega(sqrt(n)), [1, 8], 0.5, 0.5, {"exponent": n ** Rational(3, 2)}),
        (O(n), [8, 1], 1.0, 1, {"exponent": n**2}),
    ],
)
def test_an_order_goes_one_past_the_measured_exponent(order, rungs, measured, printed, expected):
    check = Scaling("s", x.at(0), order, on=TOY, ladders=[Ladder(n, [1, 2, 4, 8])])
    climb = {
        "parameter": "n",
        "rungs": [{"value": each} for each in rungs],
        "measured_exponent": measured,
        "printed_exponent": printed,
    }
    mutants = in_ladders(Subject("s", check, None), [climb], [True])
    assert {each.operator: each.check.order.of for each in mutants} == expected


def test_each_operator_plants_once_and_never_repeats_a_check():
    survey = Judgement("pass", "", evidence={"room": None, "hypotheses": ()})
    loose, tight = step(a * b <= 4 * c**2), step(a * b <= 2 * c**2)
    picks = [plant([(loose, survey), (tight, survey)], seed, {}) for seed in range(6)]
    for mutants in picks:
        assert [each.operator for each in mutants if each.subject is loose] == [
            "factor",
            "exponent",
            "reversal",
        ]
        assert len(formulas(mutants)) == len(mutants)
    assert len({frozenset(formulas(mutants)) for mutants in picks}) > 1


def test_one_part_of_a_conjunction_is_gauged_alone():
    relation = for_all((x <= 1) & (n >= 2), during=(0, 5))
    alone = {str(site.alone(site.part)) for site in comparisons(relation)}
    assert alone == {"for all t in [0, 5]: x <= 1", "n >= 2"}


def test_a_mutant_with_no_symbol_left_is_not_planted():
    survey = Judgement("pass", "", evidence={"room": None, "hypotheses": ()})
    mutants = plant([(step(1 - 2 * a > 0), survey)], 0, {})
    assert [each.operator for each in mutants] == ["constant", "exponent", "reversal"]
