import math
from dataclasses import replace

import pytest
from sympy import Eq, Rational, log
from toys import family, judge, large_n, n, setting, steps, uniform, x

from theorycheck import Constant, Observable, Parameter, Probe, Readings, exact, first, for_all, max_over

bounded = for_all(x <= 1, during=(0, steps))


def level(value):
    return lambda **_: {"x": value}


def test_a_pass_gives_the_runs_the_horizon_and_the_smallest_margin():
    result = judge(Probe("p", bounded, on=setting(lambda t, **_: {"x": t / 25})))
    assert (result.verdict, result.basis, result.regime, result.vacuous) == ("pass", "runs", None, False)
    assert "0 violations in 19 runs (toy; 20 steps). Smallest margin 0.2 at t = 20" in result.summary


def test_the_printed_relation_is_the_one_evaluated():
    for bound, verdict in [("0.51", "pass"), ("0.49", "fail")]:
        result = judge(Probe("p", x.at(0) <= exact(bound), on=setting(level(0.5))))
        assert (result.formula, result.verdict) == (f"(x at t = 0) <= {bound}", verdict)


def test_the_seed_is_the_unit_not_the_step():
    one_bad_run = setting(lambda seed, **_: {"x": 2 * (seed == 3)})
    result = judge(Probe("p", bounded, on=one_bad_run, probability=exact("0.7")))
    assert (result.verdict, result.evidence["runs"][0]["violations"]) == ("pass", 1)
    assert result.evidence["runs"][0]["closest"]["seed"] == 3


def test_a_probability_is_tested():
    half = setting(lambda seed, **_: {"x": 2 * uniform(seed)})
    verdicts = [
        judge(Probe("p", bounded, on=half, probability=exact(chance)), profile="standard").verdict
        for chance in ("0.2", "0.5", "0.9")
    ]
    assert verdicts == ["pass", "inconclusive", "fail"]


def test_stopping_before_the_window_ends_only_leans():
    result = judge(Probe("p", for_all(x <= 1, during=(0, 6000)), on=setting(level(0))))
    assert (result.verdict, result.leans) == ("inconclusive", "pass")
    assert "20 steps" in result.summary
    assert "it ends at t = 6,000" in result.summary


def test_a_time_that_no_run_reaches_does_not_lean():
    result = judge(Probe("p", x.at(6000) <= 1, on=setting(level(0))))
    assert (result.verdict, result.leans, result.measured) == ("inconclusive", None, "not reached in 19 runs")


def test_diverged_and_nan_runs_are_inconclusive_with_the_reason():
    diverged = judge(Probe("p", bounded, on=setting(level(0), diverges_at=9)))
    undefined = judge(Probe("p", bounded, on=setting(level(math.nan))))
    assert (diverged.verdict, diverged.leans, undefined.verdict) == ("inconclusive", None, "inconclusive")
    assert "19 of 19 runs diverged" in diverged.summary


def test_a_failure_under_an_assumption_must_outlast_depth():
    lasting = judge(Probe("p", bounded, on=family(lambda n, **_: {"x": 1 + 1 / n})), large_n)
    fading = judge(Probe("p", bounded, on=family(lambda n, **_: {"x": 10 / n})), large_n)
    assert (lasting.verdict, lasting.regime) == ("fail", "inside")
    assert (fading.verdict, "from depth 4" in fading.reach) == ("pass", True)


def test_a_larger_hidden_constant_moves_the_runs():
    check = Probe("p", bounded, on=family(lambda n, **_: {"x": 10 / n}))
    result = judge(check, large_n, constants={"asm/size": "3"})
    assert (result.verdict, result.evidence["runs"][0]["parameters"]["n"]) == ("pass", "12")
    assert result.replay.endswith("--constant asm/size=3")


def test_one_setting_inside_cannot_refute():
    assert judge(Probe("p", bounded, on=setting(level(2))), large_n).verdict == "inconclusive"


def test_a_run_outside_is_marked_with_the_items_that_it_misses():
    result = judge(Probe("p", bounded, on=setting(level(2), size=3)), large_n)
    assert (result.verdict, result.regime, result.impact) == ("fail", "outside", None)
    assert result.evidence["runs"][0]["misses"] == ["size"]


def test_a_bound_that_could_not_fail_is_vacuous():
    share = Observable("x", within=(0, 1))
    assert judge(Probe("p", share.at(0) <= n / 4, on=setting(level(0.9)))).vacuous
    assert judge(Probe("p", bounded, on=setting(level(1e-9)))).vacuous
    assert not judge(Probe("p", bounded, on=setting(level(0.1)))).vacuous


def test_a_tolerance_is_printed():
    check = Probe("p", Eq(x.at(0), 1), on=setting(level(1.001)), tolerance=exact("0.01"))
    assert (judge(check).verdict, judge(check).formula) == ("pass", "(x at t = 0) = 1, to within 0.01")
    assert judge(Probe("p", Eq(x.at(0), 1), on=setting(level(1.001)))).verdict == "fail"


def test_every_value_of_a_sweep_must_pass():
    eps = Parameter("eps")
    result = judge(Probe("p", x.at(0) <= eps, on=setting(level(0.03)), sweep={eps: ["0.2", "0.05", "0.01"]}))
    assert (result.verdict, "at eps = 0.01" in result.summary) == ("fail", True)


def test_a_constant_is_calibrated_on_seeds_that_the_verdict_does_not_use():
    bound = Constant("C", "calibrated", calibrate=max_over(x, during=(0, steps)))
    check = Probe("p", x.at(0) <= bound, on=setting(lambda seed, **_: {"x": 1 if seed < 1000 else 3}))
    assert judge(check).evidence["constants"]["C"]["value"] == 6


def test_breaking_our_own_constant_refutes_nothing():
    check = Probe("p", x.at(0) <= Constant("C", "ours", value=Rational(1, 2)), on=setting(level(1)))
    assert judge(check).verdict == "inconclusive"


def test_a_part_fails_only_if_every_reading_does():
    true, false = (Probe(name, bounded, on=setting(level(value))) for name, value in [("a", 0.5), ("b", 2)])
    open_ = Probe("c", x.at(6000) <= 1, on=setting(level(0)))
    cases = [(false, true), (false, open_), (false, false)]
    assert [judge(Readings("p", each)).verdict for each in cases] == ["pass", "inconclusive", "fail"]


def test_a_probability_that_says_nothing_does_not_pass():
    for chance in (1 - 10 / n, 1 - 1 / log(n / 8)):
        assert judge(Probe("p", bounded, on=setting(level(2)), probability=chance)).verdict == "inconclusive"


def test_a_setting_outside_does_not_hide_those_inside():
    mixed = Probe("p", bounded, on=setting(level(2)), sweep={n: [2, 8]})
    inside, outside = (
        Probe("a", bounded, on=family(level(2))),
        Probe("b", bounded, on=setting(level(0), size=2)),
    )
    for check in (mixed, Readings("p", [inside, outside])):
        result = judge(check, large_n)
        assert (result.verdict, result.regime == "outside") == ("inconclusive", False)


def test_a_depth_with_no_point_is_inconclusive():
    cramped = replace(family(level(0)), given={"small": n <= 10})
    assert judge(Probe("p", bounded, on=cramped), large_n).verdict == "inconclusive"


@pytest.mark.parametrize(("level", "unreached"), [(15, False), (99, True)])
def test_a_time_that_never_came_is_not_given_as_if_it_were_measured(level, unreached):
    result = judge(Probe("c", first(x >= level) <= 10, on=setting(lambda t, **_: {"x": t})))
    (picture,) = result.account.pictures
    told = result.summary, " ".join(map(str, result.account.witness)), " ".join(picture.caption)
    assert (result.verdict, ["had not come" in each for each in told]) == ("fail", [unreached] * 3)
