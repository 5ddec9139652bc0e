from dataclasses import replace
from fractions import Fraction

import pytest
from sympy import Eq, Rational, exp, symbols
from toys import family, judge, large_n, n

from theorycheck import (
    Assumption,
    Asymptotic,
    Family,
    Identity,
    Inequality,
    Item,
    O,
    Parameter,
    Satisfiable,
    exact,
    t,
)

a, b = symbols("a b")
inside = family(None)


@pytest.mark.parametrize(
    ("check", "verdict", "basis"),
    [
        (Inequality("s", 1 + a <= exp(a)), "pass", "proof"),
        (Inequality("s", 1 + a >= exp(a / 2), given=[a <= 2]), "fail", "counterexample"),
        (Inequality("s", exact("0.5") * exact("0.24") >= exact("0.24")), "fail", "counterexample"),
        (Inequality("s", a > 5, given=[a < 0, a > 1]), "inconclusive", None),
        (Inequality("s", n**2 >= n), "pass", "proof"),
        (Inequality("s", (n - 1) * (n - 2) >= 0), "inconclusive", None),
        (Identity("s", Eq((a + b) ** 2, a**2 + 2 * a * b + b**2)), "pass", "proof"),
        (Identity("s", Eq((a + b) ** 2, a**2 + b**2)), "fail", "counterexample"),
        (Asymptotic("s", O(n**3).contains(n**2)), "pass", "proof"),
        (Asymptotic("s", O(n).contains(n**2)), "fail", "counterexample"),
    ],
    ids=lambda value: value.formula() if hasattr(value, "formula") else "",
)
def test_a_step_gets_the_solvers_verdict(check, verdict, basis):
    result = judge(check)
    assert (result.verdict, result.basis) == (verdict, basis)


@pytest.mark.parametrize(
    ("goal", "verdict"), [(n <= 3, "fail"), (n >= 10, "inconclusive"), (n >= Rational(1, 2), "pass")]
)
def test_under_an_assumption_a_counterexample_must_hold_at_every_depth(goal, verdict):
    assert judge(Inequality("s", goal, on=inside), large_n).verdict == verdict


@pytest.mark.parametrize(
    ("goal", "verdict"), [((a - b) ** 2 < 0, "fail"), (a <= b, "inconclusive"), (a**2 + b > 0, "pass")]
)
def test_a_constant_that_the_paper_may_choose_must_be_beaten_for_every_choice(goal, verdict):
    assert judge(Inequality("s", goal, for_some={b: b > 0}, against={a: 1})).verdict == verdict


def test_an_assumption_is_satisfiable_only_with_a_point():
    def verdict(*items):
        return judge(
            Satisfiable("s", on=Family("f", inside.trainer, {}, inside=Assumption("asm", items)))
        ).verdict

    assert verdict(Item("low", n >= 4, hidden=True)) == "pass"
    assert verdict(Item("low", n >= 4), Item("high", n <= 3)) == "fail"
    assert verdict(Item("low", n >= 4, hidden=True), Item("high", n <= 3)) == "inconclusive"


@pytest.mark.parametrize(
    ("check", "verdict"),
    [
        (Inequality("s", n >= 2), "inconclusive"),
        (Identity("s", Eq(n**2, 2 * n), on=inside), "fail"),
        (Asymptotic("s", O(n).contains(n**2)), "fail"),
    ],
)
def test_a_counterexample_must_lie_inside_the_assumption(check, verdict):
    assert judge(check, large_n).verdict == verdict


def test_an_order_is_judged_with_the_assumption_in_force():
    d = Parameter("d", whole=True)
    check = Asymptotic("s", O(d, tilde=True).contains(n))
    wide = Assumption("asm", [Item("wide", d >= n**2, hidden=True)])
    assert (judge(check).verdict, judge(check, wide).verdict) == ("fail", "pass")


def test_the_case_against_may_depend_on_the_free_constant():
    size, c = symbols("size c")
    result = judge(Inequality("bounded", size <= c, for_some={c: c >= 1}, against={size: 2 * c}))
    assert (result.verdict, result.measured) == ("fail", "false for every c, at about size = 2*c")


@pytest.mark.parametrize(("limit", "verdict"), [(10**9, "fail"), (1000, "inconclusive"), (0, "pass")])
def test_a_step_in_the_parameters_fails_only_if_it_is_false_at_every_point_far_inside(limit, verdict):
    """n is 64, 1,024 and 16,384 at those points."""
    deep = replace(large_n, far_inside={16: {}, 256: {}, 4096: {}})
    share = symbols("share")
    step = Inequality("large", n + share >= limit, given=[share >= 0])
    assert judge(step, deep).verdict == verdict
    assert judge(step, large_n).verdict != "fail"


def test_an_assumption_that_hides_no_constant_is_a_hypothesis():
    a, b = Parameter("a"), Parameter("b")
    plain = Assumption("asm", [Item("small", a <= b), Item("capped", b <= 1)])
    assert judge(Inequality("true", a**2 <= a), plain).verdict == "pass"
    false = judge(Inequality("false", 2 * a**2 <= a), plain)
    assert false.verdict == "fail"
    assert 0.5 < Fraction(false.evidence["witness"]["a"]) <= 1


def test_time_is_a_whole_number_from_0():
    goals = t + 1 >= 1, t**2 >= t, t**2 >= 2 * t + 1
    assert [judge(Inequality("c", goal)).verdict for goal in goals] == ["pass", "inconclusive", "fail"]
