import numpy as np
import pytest
from scipy import stats

from theorycheck.checks.figures.rule import PerSeed, judge_mean


def verdicts(true_gap, seeds, trials):
    samples = np.random.default_rng(0).normal(true_gap, 0.01, (trials, seeds))
    return [judge_mean(PerSeed(row.tolist()), 0.01, by="more seeds").verdict for row in samples]


def test_the_levels_are_those_of_a_paired_t_test():
    values = [0.031, 0.018, 0.044, 0.025]
    p = stats.ttest_1samp(values, 0.01, alternative="greater").pvalue
    assert PerSeed(values).above(0.01, 1.01 * p)
    assert not PerSeed(values).above(0.01, 0.99 * p)


def test_a_gap_at_the_effect_size_passes_one_time_in_twenty_and_does_not_fail():
    found = verdicts(0.01, seeds=5, trials=600)
    assert found.count("pass") / len(found) == pytest.approx(0.05, abs=0.025)
    assert "fail" not in found


def test_clear_gaps_are_settled():
    assert set(verdicts(0.04, seeds=5, trials=40)) == {"pass"}
    assert set(verdicts(-0.03, seeds=12, trials=40)) == {"fail"}


@pytest.mark.parametrize(
    ("gap", "seeds", "verdict"),
    [(0.5, 4, "inconclusive"), (0.5, 5, "pass"), (0.0, 13, "inconclusive"), (0.0, 14, "fail")],
)
def test_equal_differences_count_only_as_signs(gap, seeds, verdict):
    assert judge_mean(PerSeed([gap] * seeds), 0.01, by="more seeds").verdict == verdict
