import pytest
from sympy import Abs, Eq, Symbol
from toys import judge, report_on

from theorycheck import (
    Assumption,
    Asymptotic,
    Axis,
    Claim,
    Constant,
    Inequality,
    Item,
    O,
    Observable,
    Omega,
    Parameter,
    t,
)
from theorycheck.report.rulings import rulings

k, a, b = Parameter("k", whole=True), Parameter("a"), Parameter("b")
share, j, y = Observable("share", within=(0, 1)), Axis("j", values=[1, -1]), Symbol("y")
C = Constant("C", "the proof's", value=4)


@pytest.mark.parametrize(
    ("goal", "given", "declared"),
    [
        (a <= 1, [Eq(a, 1 / (t + 1))], "t >= 0"),
        (C / k >= 3 / k, [], "C = 4"),
        (share**2 <= share, [], "share <= 1"),
        (j**2 <= 1, [], "j = -1"),
        (b - a <= b, [], "a > 0"),
    ],
)
def test_a_declaration_reaches_the_solver_and_is_printed(goal, given, declared):
    result = judge(Inequality("c", goal, given=given))
    assert (result.verdict, declared in result.formula.partition(", declared ")[2]) == ("pass", True)


def test_one_that_the_proof_did_not_use_is_not_printed():
    assert "declared" not in judge(Inequality("c", 2 * a * b <= a**2 + b**2)).formula


@pytest.mark.parametrize(
    ("goal", "given", "verdict"),
    [
        (2 / (k + 1) <= 1, [k >= 0], "inconclusive"),
        (2 / (k + 1) <= 1, [k > 0], "pass"),
        (2 / (k + 1) <= 2, [k >= 0], "pass"),
        (a + 1 > 1, [a >= 0], "inconclusive"),
        (a**2 <= a, [Abs(a) <= 1], "inconclusive"),
        (a + b >= b, [a >= -b], "inconclusive"),
        (a**2 <= a, [a <= 1], "pass"),
        (k <= 5, [k >= 0], "fail"),
    ],
)
def test_a_given_that_is_wider_than_a_declaration_is_not_narrowed(goal, given, verdict):
    result = judge(Inequality("c", goal, given=given))
    assert (result.verdict, "is declared" in result.summary) == (verdict, verdict == "inconclusive")


def test_our_value_of_a_constant_refutes_no_step():
    assert judge(Inequality("c", C * a >= 5 * a)).verdict == "inconclusive"


@pytest.mark.parametrize(
    "options",
    [
        {"steps": [Inequality("a", y >= 5, given=[5 <= y])]},  # noqa: SIM300
        {"steps": [Inequality("a", y >= 5, given=[y >= 6], covers=[1])], "displays": 20},
        {"steps": [Inequality("a", y >= 5, given=[y >= 6])], "uses": ["lem-1"]},
    ],
    ids=["assumes its goal", "lines left out", "a lemma left out"],
)
def test_a_proof_with_a_hole_does_not_hold(options):
    theorem = Claim("thm-1", "", statement=[Inequality("s", y**2 >= 0)], **options)
    report = report_on(Claim("lem-1", ""), theorem)
    assert report.claims[1].proof == "incomplete"
    assert not any("stands" in each.headline for each in rulings(report))


def test_an_order_is_not_refuted_between_whole_numbers():
    real, count = (judge(Asymptotic("c", Omega(1).contains(each - 1), given=[each > 1])) for each in (a, k))
    assert (real.verdict, count.verdict) == ("fail", "inconclusive")


def test_an_order_is_not_proved_for_the_positive_half_of_a_range():
    signed = Parameter("s", between=(-1, 1))
    assert judge(Asymptotic("c", Omega(1).contains(1 + signed))).verdict == "inconclusive"
    assert judge(Asymptotic("c", Omega(1).contains(1 + y))).formula.endswith(", declared y > 0")


def test_time_does_not_fall_to_zero_in_an_order():
    assert judge(Asymptotic("c", O(1 / t).contains(1 / t**2))).verdict == "pass"


def test_an_order_is_not_refuted_by_a_logarithm_that_the_assumption_may_not_hide():
    small = Assumption("asm", [Item("step", a <= 1 / b, hidden=True)])
    assert judge(Asymptotic("c", O(1 / b).contains(a)), small).verdict == "inconclusive"
    assert judge(Asymptotic("c", O(1 / b**2).contains(a)), small).verdict == "fail"
