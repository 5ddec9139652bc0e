"""Each operator makes the mutant that docs/selftest.md says, whatever its verdict would be."""

import math
from fractions import Fraction

import pytest
from sympy import Eq, Max, Rational, exp, log, sqrt, symbols
from toys import i, large_n, n, v, x

from theorycheck import Inequality, Ladder, O, Observable, Omega, define, exists, for_all, max_over
from theorycheck.auditing.selftest.bench import Trial
from theorycheck.auditing.selftest.planting import plant
from theorycheck.checks.planting import restating
from theorycheck.checks.planting.plantable import Ground
from theorycheck.checks.planting.restating import Clearance, Room, past_the_truth, restated
from theorycheck.checks.planting.sites import comparisons
from theorycheck.checks.scaling.check import past_the_exponent
from theorycheck.checks.scaling.evidence import Fitted, Rung
from theorycheck.checks.step.deduction import without_a_hypothesis
from theorycheck.terms.printing.plain import text

a, b, c = symbols("a b c")


def formulas(restatements, operator=None):
    return {text(each.relation) for each in restatements if operator in (None, each.operator)}


def surveyed(goal):
    check = Inequality("step", goal)
    return Trial("step", check, None), list(restated(check, "goal", None, Ground(1, {}), everywhere=True))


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
    assert formulas(restating.constants(*comparisons(goal))) == expected


def test_a_power_moves_by_whether_its_parameter_is_large():
    goal = O(n**2 * a).contains(log(b))

    def made(typical, operator):
        return formulas(restating.powers(*comparisons(goal), type(n), typical), operator)

    assert made({"n": 9}, "exponent") == {"log(b) = O(n*a)"}
    assert made({"n": 9}, "factor") == {"log(b) = O(a)"}
    assert made({"n": Fraction(1, 9)}, "exponent") == {"log(b) = O(n^3*a)"}
    assert made({"n": Fraction(1, 9)}, "factor") == set()


def test_a_changed_definition_loses_its_name():
    goal = a <= define("B", 4 * b)
    assert formulas(restating.constants(*comparisons(goal))) == {"a <= 2*b"}


def test_only_a_max_that_the_bound_leans_on_becomes_a_for_all():
    def made(relation, of_terms=False):
        return formulas(restating.for_alls(relation, of_terms=of_terms))

    assert made(max_over(v.at(0), i) >= 1) == {"min_{i}((v[i] at t = 0)) >= 1"}
    assert made(max_over(v.at(0), i) <= 1) == set()
    assert made(exists(v.at(0) >= 1, i)) == {"for all i: (v[i] at t = 0) >= 1"}
    assert made(exists(x >= 1, during=(0, 5))) == set()
    assert made(a <= Max(b, c), of_terms=True) == {"a <= min(b, c)"}


def test_signs_unused_hypotheses_and_the_assumption_stay():
    given = {"sign": (a > 0) & (b >= 0), "size": n >= 9, "unused": c <= 1, "link": a <= b}
    (mutant,) = without_a_hypothesis(given, ["sign", "size", "link"], large_n)
    assert list(mutant.fields["given"]) == ["sign", "size", "unused"]


def tightened(relation, *clearances):
    room = Room(
        comparisons(relation)[0], [Clearance({"n": Fraction(size)}, *rest) for size, *rest in clearances]
    )
    return list(past_the_truth(room))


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
    climb = Fitted.model_construct(
        rungs=[Rung.model_construct(value=each) for each in rungs],
        rule="exponent",
        measured_exponent=measured,
        printed_exponent=printed,
    )
    mutants = past_the_exponent(order, Ladder(n, [1, 2, 4, 8]), climb)
    assert {each.operator: each.fields["order"].of for each in mutants} == expected


def test_each_operator_plants_once_and_never_repeats_a_check():
    loose, tight = surveyed(a * b <= 4 * c**2), surveyed(a * b <= 2 * c**2)
    picks = [plant([loose, tight], seed) for seed in range(6)]
    for planted in picks:
        operators = [each.mutant.operator for each in planted if each.subject is loose[0]]
        assert operators == ["factor", "exponent", "reversal"]
        assert len({each.check.formula() for each in planted}) == len(planted)
    assert len({frozenset(each.check.formula() for each in planted) for planted in picks}) > 1


def test_one_part_of_a_conjunction_is_gauged_alone():
    relation = for_all((x <= 1) & (n >= 2), during=(0, 5))
    alone = {str(site.alone(site.part)) for site in comparisons(relation)}
    assert alone == {"for all t in [0, 5]: x <= 1", "n >= 2"}


def test_a_mutant_with_no_symbol_left_is_not_planted():
    planted = plant([surveyed(1 - 2 * a > 0)], 0)
    assert [each.mutant.operator for each in planted] == ["constant", "exponent", "reversal"]
