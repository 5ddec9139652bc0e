import numpy as np
import pytest

from theorycheck.checks.limit.rule import judge_fall

SIZES = 0.5 ** np.arange(7)


def verdicts(mean, noise, seeds, rate=0.5):
    rng = np.random.default_rng(0)
    tables = (mean[:, None] * np.exp(noise * rng.standard_normal((len(SIZES), seeds))) for _ in range(300))
    return [judge_fall(SIZES, each, rate).verdict for each in tables]


@pytest.mark.parametrize("noise", [0.05, 0.3])
def test_a_true_rate_is_seldom_refused(noise):
    found = verdicts(np.sqrt(SIZES), noise, 6)
    assert found.count("fail") <= 3
    assert found.count("pass") >= 290


@pytest.mark.parametrize("noise", [0.05, 0.3])
def test_a_distance_that_levels_off_is_not_passed(noise):
    assert verdicts(np.hypot(np.sqrt(SIZES), 0.6), noise, 6).count("pass") <= 3


def test_without_noise_the_last_rung_alone_can_show_a_floor():
    assert judge_fall(SIZES, SIZES[:, None], 1).verdict == "pass"
    assert judge_fall(SIZES, np.maximum(SIZES, SIZES[-2])[:, None], 1).verdict == "fail"


@pytest.mark.parametrize(("lost", "verdict"), [(0, "pass"), (2, "pass"), (3, "error"), (6, "error")])
def test_only_the_rungs_after_the_last_lost_one_count(lost, verdict):
    distances = SIZES[:, None].copy()
    distances[lost] = np.nan
    assert judge_fall(SIZES, distances, 1).verdict == verdict


def test_a_distance_may_end_at_the_error_of_the_solution():
    assert judge_fall(SIZES, np.maximum(1e-5 * SIZES, 1.2e-6)[:, None], 1).verdict == "pass"
