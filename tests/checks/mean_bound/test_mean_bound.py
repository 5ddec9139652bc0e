import math

import numpy as np
import pytest
import unstored
from sympy import Eq, Rational
from toys import large_n, n, report_on, steps, suite_of, x

from theorycheck import (
    Claim,
    InputError,
    MeanBound,
    Observable,
    Options,
    Setting,
    exact,
    exists,
    for_all,
    run_selftest,
    t,
)
from theorycheck.checks.rules.means import mean_exceeds


def squares(n, seed):
    """Its mean is n, and a third of its runs are above that."""
    return {"x": [n * np.random.default_rng(seed).standard_normal() ** 2]}


ON = Setting("squares", squares, {n: 8})


def judge(relation, on=ON, assumes=None, **options):
    return unstored.judge(MeanBound("c", relation, on=on, **options), assumes)


def drawn(draw):
    return Setting("law", lambda seed: {"x": [draw(np.random.default_rng(seed))]}, {})


@pytest.mark.parametrize(
    ("relation", "verdict", "leans"),
    [
        (x.at(0) <= 2 * n, "pass", None),
        (x.at(0) >= n / 4, "pass", None),
        (x.at(0) <= n / 10, "fail", None),
        (n / 10 >= x.at(0), "fail", None),
        (x.at(0) >= 4 * n, "inconclusive", "fail"),
        (x.at(5) <= 2 * n, "inconclusive", None),
        (Eq(x.at(0), n / 2), "fail", None),
        (Eq(x.at(0), 2 * n), "inconclusive", "fail"),
    ],
)
def test_verdicts(relation, verdict, leans):
    result = judge(relation)
    assert (result.verdict, result.leans) == (verdict, leans)


def test_a_declared_range_lets_a_lower_bound_fail():
    share = Observable("x", within=(0, 1)).at(0)
    assert judge(share >= exact("0.7"), drawn(lambda rng: rng.random())).verdict == "fail"


def test_an_equation_says_how_closely_it_was_confirmed():
    on = drawn(lambda rng: 1 + rng.random())
    result = judge(Eq(x.at(0), exact("1.5")), on)
    claimed = int(result.reach.removeprefix("at one setting, to ").removesuffix("%")) / 100
    off = abs(np.mean(result.evidence.data()["means"][0]["lhs"]) / 1.5 - 1)
    assert (result.verdict, off < claimed <= 0.1) == ("pass", True)
    assert judge(Eq(x.at(0), exact("1.4")), on, tolerance=exact("0.2")).verdict == "pass"


@pytest.mark.parametrize(("height", "verdict"), [(1, "pass"), (5, "fail")])
def test_for_all_t_compares_the_means_at_each_time(height, verdict):
    def path(steps, seed):
        values = np.random.default_rng(seed).exponential(size=steps + 1) / (np.arange(steps + 1) + 1)
        values[7] *= height
        return {"x": values}

    result = judge(for_all(x <= 2 / (t + 1), during=(0, steps)), Setting("s", path, {steps: 10}))
    assert (result.verdict, verdict == "pass" or "at t = 7" in result.measured) == (verdict, True)


def test_a_true_bound_whose_zeros_are_rare_does_not_fail():
    on = drawn(lambda rng: (rng.random() > 0.002) * rng.uniform(0.9999, 1.0001))
    assert judge(x.at(0) <= exact("0.998"), on).verdict == "inconclusive"


def test_a_mean_that_a_few_runs_carry_does_not_pass():
    """The mean is 2^60, and nearly every run is under 1e-10."""
    result = judge(
        x.at(0) <= Rational(1, 100), drawn(lambda rng: np.prod((1 - rng.standard_normal(60) ** 2) ** 2))
    )
    assert (result.verdict, "few runs carry" in result.summary) == ("inconclusive", True)


def test_one_setting_does_not_refute_under_hidden_constants():
    result = judge(x.at(0) <= n / 10, assumes=large_n)
    assert (result.verdict, result.leans) == ("inconclusive", "fail")


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, shape: rng.exponential(size=shape),
        lambda rng, shape: (rng.random(shape) > 0.01) / 0.99,
        lambda rng, shape: rng.lognormal(0, 2, shape) / math.exp(2),
    ],
)
def test_a_bet_against_the_exact_mean_wins_no_more_often_than_its_level(draw):
    rows = draw(np.random.default_rng(0), (1000, 59))
    assert sum(mean_exceeds(row, 1, 0.05) for row in rows) <= 50


@pytest.mark.parametrize(
    "options",
    [
        {"relation": exists(x <= 1, during=(0, 3))},
        {"probability": Rational(1, 2)},
        {"on": Setting("s", lambda: {}, {})},
    ],
)
def test_what_has_no_expectation_is_refused(options):
    with pytest.raises(InputError, match="c needs"):
        MeanBound("c", **{"relation": x.at(0) <= 1, "on": ON} | options)


def test_it_gets_a_picture_and_planted_errors():
    claim = Claim("thm", "", statement=[MeanBound("c", x.at(0) <= 3 * n, on=ON)])
    (picture,) = next(report_on(claim).checks()).account.pictures
    assert [len(each.ys) for each in picture.rows[0][0].series if each.form == "dots"] == [8 * 19]
    assert run_selftest(suite_of(claim), options=Options(jobs=1)).caught >= 1
