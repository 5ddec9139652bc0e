"""Errors planted in drifts, and the converse of a drift that fails."""

from dataclasses import replace

import pytest
from sympy import Integer, Rational
from toys import Toy, setting, suite_of, uniform, x

from theorycheck import Claim, ExpectedDrift, Headline, Observable, ObservedDrift, Options, run_selftest

HALF, ONE = Rational(1, 2), Integer(1)
coin = Observable("coin")


def swinging(t, n, seed):
    return {"x": (-1) ** t * (1 + uniform(seed, t) / 4), "coin": 1 if uniform(seed, t, 1) < 0.5 else -1}


ALONG = {"on": setting(swinging), "during": (0, 20), "rest": Integer(0), "unit": ONE}
pulled = ExpectedDrift("drift", x, changes=[(-x / 2 + HALF, HALF), (-x / 2 - HALF, HALF)], **ALONG)
walk = replace(pulled, changes=[(ONE, HALF), (-ONE, HALF)])
seen_pulled = ObservedDrift("drift", x, change=-x / 2 + coin / 2, centre=Integer(0), **ALONG)
seen_pulled = replace(seen_pulled, during=(0, 1100), horizon=1100)  # A bin needs 10,000 steps to refute.


def result_of(check, *truths, max_work=1e11):
    suite = suite_of(
        Claim("thm", "A toy", statement=[check]),
        headlines=[Headline("Drift", "thm/drift", "")],
        truths=[Claim("known", "Known", statement=truths)],
    )
    result = run_selftest(suite, options=Options(profile="quick", jobs=1), max_work=max_work)
    assert result.errors == {}
    return result


@pytest.mark.parametrize(("check", "operators"), [(pulled, ["pull", "push"]), (seen_pulled, ["constant"])])
def test_errors_in_a_sound_drift_are_caught(check, operators):
    result = result_of(check)
    assert [each.operator for each in result.catches] == operators
    assert result.survivors == []


def test_a_change_that_would_leave_the_drift_true_is_not_planted():
    one_sided = replace(pulled, on=replace(pulled.on, trainer=Toy(lambda t, **_: {"x": 2 + t})))
    assert [each.operator for each in result_of(one_sided).catches] == ["pull"]
    assert result_of(one_sided).planted == 1
    assert result_of(replace(pulled, changes=[(Integer(0), ONE)])).planted == 0


@pytest.mark.parametrize("check", [walk, replace(seen_pulled, change=x * (1 + 3 * coin) / 4)])
def test_the_converse_of_a_failing_drift_passes_as_far_as_it_is_run(check):
    horizon = Integer(60 if check is walk else 1100)
    (headline,) = result_of(replace(check, during=(0, 10**4), horizon=horizon)).headlines
    assert headline.verdict == "fail"
    assert [(each.true, each.verdicts) for each in headline.attempts] == [(True, {"pass": 1})]


def test_a_truth_gets_errors_only_if_no_check_of_its_kind_does():
    truth = replace(pulled, id="true", changes=[(-x / 2, ONE)])
    assert {each.check for each in result_of(walk, truth).catches} == {"known/true"}
    assert {each.check for each in result_of(pulled, truth).catches} == {"thm/drift"}


def test_a_drift_is_subject_to_the_limit_on_work():
    assert [each.reason for each in result_of(pulled, max_work=19).untested] == [
        "its runs are over the limit on work"
    ]
