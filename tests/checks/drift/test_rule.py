"""Error rates of the rule for drift, on simulated walks."""

import numpy as np

from theorycheck.checks.drift.check import judge_drift


def binned_increments(rng, drift, seeds, steps):
    """A walk's increments, summed by where it stood before each: seeds by three bins."""
    place, sums = np.zeros(seeds), np.zeros((seeds, 3))
    for _ in range(steps):
        step = drift(place) + rng.normal(size=seeds)
        sums[np.arange(seeds), np.digitize(place, [-3, 3])] += step
        place += step
    return sums


def verdicts(drift, trials, deep_drift=None, steps=100):
    rng = np.random.default_rng(0)
    plan = [(1, drift, 59), (2, deep_drift or drift, 4), (4, deep_drift or drift, 4)]
    return [
        judge_drift(
            {depth: binned_increments(rng, rule, seeds, steps) for depth, rule, seeds in plan},
            needs_depths=deep_drift is not None,
        ).verdict
        for _ in range(trials)
    ]


def test_a_martingale_raises_no_alarm():
    assert "fail" not in verdicts(lambda place: 0 * place, 100)


def test_a_drift_upwards_in_one_bin_fails_although_it_averages_to_nothing():
    assert set(
        verdicts(lambda place: -0.1 * place, 10, deep_drift=lambda place: -0.1 * place, steps=2000)
    ) == {"fail"}


def test_a_drift_that_is_gone_at_depth_does_not_fail():
    assert set(verdicts(lambda place: -0.1 * place, 10, deep_drift=lambda place: 0 * place - 1)) == {
        "inconclusive"
    }


def test_a_drift_downwards_passes():
    rng = np.random.default_rng(0)
    assert judge_drift({1: rng.normal(-3, 1, (19, 3))}, needs_depths=False).verdict == "pass"


def test_no_visits_do_not_pass():
    assert judge_drift({1: np.zeros((19, 3))}, needs_depths=False).verdict == "inconclusive"


def test_a_fair_bet_whose_rare_loss_was_not_seen_does_not_fail():
    wins = {1: np.random.default_rng(0).integers(1, 4, (59, 1)) * 0.025}
    found = [judge_drift(wins, needs_depths=False, visits=np.array([each])).verdict for each in (120, 10**4)]
    assert found == ["inconclusive", "fail"]
