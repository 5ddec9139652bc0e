"""Error rates of the rule for probabilities: exact where it can be summed, simulated across depths."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from theorycheck.checks.probe.rule import Tally, judge_frequency, judge_under_assumption
from theorycheck.profiles import PROFILES


def chance(verdict, rate, delta, profile):
    counts = range(profile.runs + 1)
    ruled = [
        k
        for k in counts
        if judge_frequency(Tally(delta, profile.runs, k), profile.resolution).verdict == verdict
    ]
    return stats.binom.pmf(ruled, profile.runs, rate).sum()


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
@pytest.mark.parametrize("delta", [0, 1e-7, 0.01, 0.05, 0.2])
def test_false_alarms_and_false_passes_are_as_rare_as_stated(profile, delta):
    assert chance("fail", delta, delta, profile) <= 1e-4
    assert chance("pass", max(delta, profile.resolution) * 1.0001, delta, profile) <= 0.05
    assert chance("pass", 0, delta, profile) == 1
    assert chance("fail", 0.9, delta, profile) > 0.999


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
def test_a_profile_has_the_fewest_runs_that_resolve_its_rate(profile):
    assert judge_frequency(Tally(0, profile.runs - 1, 0), profile.resolution).verdict == "inconclusive"


@pytest.mark.parametrize(
    "tally", [Tally(0.1, 0, 0), Tally(0.1, 59, 0, spoilt=1), Tally(0.1, 59, 0, cut_short=1)]
)
def test_nothing_passes_by_default(tally):
    assert judge_frequency(tally, 0.05).verdict == "inconclusive"


def test_a_pass_says_which_rate_it_resolved():
    assert "at most delta = 0.2" in judge_frequency(Tally(0.2, 59, 0), 0.05).reason
    assert "at most 0.05; delta = 1e-07 is finer" in judge_frequency(Tally(1e-7, 59, 0), 0.05).reason


def simulate(rates, delta=0.01, trials=400):
    rng, profile = np.random.default_rng(0), PROFILES["standard"]
    plan = list(zip(profile.depths, (profile.runs, profile.deep_runs, profile.deep_runs), rates, strict=True))
    verdicts = Counter(
        judge_under_assumption(
            [Tally(delta, runs, rng.binomial(runs, rate), depth=depth) for depth, runs, rate in plan], 0.05
        ).verdict
        for _ in range(trials)
    )
    return {verdict: verdicts[verdict] / trials for verdict in ("pass", "fail")}


def test_a_violation_that_lasts_fails():
    assert simulate([0.95, 0.95, 0.95])["fail"] > 0.95


@pytest.mark.parametrize("rates", [[0.9, 0.5, 0.01], [1, 0, 0], [1, 1, 0.01], [0.01, 0.01, 0.01]])
def test_a_statement_that_is_only_just_true_at_the_deepest_point_rarely_fails(rates):
    # It takes two violations in the three deepest runs, which has a chance of 3e-4.
    assert simulate(rates)["fail"] <= 2 / 400


def test_a_violation_that_appears_only_deep_inside_withholds_the_pass():
    assert simulate([0, 0, 0.95]) == {"pass": 0, "fail": 0}


def test_a_violation_that_fades_is_reported_with_its_depth():
    tallies = [Tally(0.01, 59, 40), Tally(0.01, 4, 2, depth=2), Tally(0.01, 4, 0, depth=4)]
    assert "holds from depth 4" in judge_under_assumption(tallies, 0.05).reason


def test_two_depths_are_not_enough_to_fail():
    tallies = [Tally(0.01, 59, 59), Tally(0.01, 4, 4, depth=2)]
    assert judge_under_assumption(tallies, 0.05).verdict == "inconclusive"


def test_deep_runs_that_ended_early_are_not_said_to_hold():
    tallies = [Tally(0, 19, 19), Tally(0, 3, 3, depth=2), Tally(0, 3, 0, cut_short=3, depth=4)]
    ruling = judge_under_assumption(tallies, 0.15)
    assert (ruling.verdict, "too early" in ruling.reason) == ("inconclusive", True)


@pytest.mark.parametrize(
    ("delta", "spoilt", "verdict"), [(0.25, 2, "pass"), (0.25, 45, "inconclusive"), (0.11, 5, "inconclusive")]
)
def test_a_run_that_is_too_close_to_call_counts_against_a_pass(delta, spoilt, verdict):
    assert (
        judge_frequency(Tally(delta, runs=299, violations=24, spoilt=spoilt, close=spoilt), 0.01).verdict
        == verdict
    )
