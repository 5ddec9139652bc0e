"""The rule for orders, on ladders whose numbers are known in closed form."""

from collections import Counter

import numpy as np
import pytest

from theorycheck.checks.scaling.climb import Climb
from theorycheck.checks.scaling.rule import judge_scaling

SHORT, LONG = 10 * 4.0 ** np.arange(4), 10 * 4.0 ** np.arange(10)


def ladder(true, printed=np.ones_like, powers=None, rungs=LONG, noise=0.0, seeds=8, rng=None):
    scatter = np.exp((rng or np.random.default_rng(0)).normal(0, noise, (len(rungs), seeds if noise else 1)))
    return Climb(rungs, true(rungs)[:, None] * scatter, printed(rungs), (powers or printed)(rungs))


def verdict(climb, kind="O", **options):
    return judge_scaling(climb, kind, tolerance=0.1, **options).ruling.verdict


@pytest.mark.parametrize(
    ("ratio", "short", "long"),
    [
        (lambda n: 7 + 0 * n, "pass", "pass"),
        (lambda n: 1e6 / n, "pass", "pass"),
        (lambda n: n / (n + 5), "pass", "pass"),
        (lambda n: 1e3 * n / (n + 1e4), "inconclusive", "pass"),
        (lambda n: np.log(n), "inconclusive", "inconclusive"),
        (lambda n: np.log(np.log(n)), "inconclusive", "inconclusive"),
        (lambda n: n ** (1 / 6), "inconclusive", "inconclusive"),
        (lambda n: np.sqrt(n), "inconclusive", "fail"),
        (lambda n: 1e-4 * np.sqrt(n), "inconclusive", "inconclusive"),
    ],
    ids=["flat", "falls", "late", "plateau", "log", "log log", "sixth", "half", "half under 100"],
)
def test_a_slope_is_not_an_order(ratio, short, long):
    assert (verdict(ladder(ratio, rungs=SHORT)), verdict(ladder(ratio))) == (short, long)
    assert verdict(ladder(lambda n: 1 / ratio(n)), "Omega") == long


def test_a_failure_gives_the_constant_that_was_needed():
    outlook = judge_scaling(ladder(lambda n: 3 * n), "O", tolerance=0.1)
    assert (outlook.ruling.verdict, outlook.constant) == ("fail", pytest.approx(3 * LONG[-1]))


@pytest.mark.parametrize(("exponent", "right", "wrong"), [(0, "pass", "fail"), (0.5, "fail", "pass")])
def test_noise_gives_no_wrong_verdict(exponent, right, wrong):
    rng = np.random.default_rng(1)
    found = Counter(verdict(ladder(lambda n: 7 * n**exponent, noise=0.2, rng=rng)) for _ in range(200))
    assert (found[wrong], found[right] > 160) == (0, True)


def test_a_ladder_towards_zero_is_judged_towards_zero():
    falling = ladder(lambda eta: eta**-2, lambda eta: 1 / eta, rungs=1 / LONG)
    assert (verdict(falling), verdict(falling, "Omega")) == ("fail", "pass")


@pytest.mark.parametrize(
    ("ratio", "expected"),
    [(lambda n: np.log(n) ** 2, "pass"), (lambda n: n**0.08, "inconclusive"), (np.sqrt, "fail")],
)
def test_a_tilde_forgives_logs_but_not_a_power(ratio, expected):
    assert verdict(ladder(ratio), log_power=2) == expected


@pytest.mark.parametrize(
    ("true", "expected"),
    [(lambda n: np.log(n / 9.9), "pass"), (lambda n: np.log(n) ** 2, "inconclusive"), (np.sqrt, "fail")],
)
def test_against_a_logarithm(true, expected):
    assert verdict(ladder(true, np.log, np.ones_like)) == expected


@pytest.mark.parametrize(
    "climb", [ladder(lambda n: np.where(n > 50, np.inf, n)), ladder(lambda n: n, lambda n: -n)]
)
def test_an_unusable_ladder_is_inconclusive(climb):
    assert verdict(climb) == "inconclusive"
