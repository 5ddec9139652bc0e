"""The synthetic figures against the paper's values and against runs of a separate implementation."""

import math
from dataclasses import replace

import pytest
from unstored import judge

from theorycheck_claims.label_noise_gd import fig_3, suite
from theorycheck_claims.label_noise_gd import symbols as s
from theorycheck_claims.label_noise_gd.experiments import quoted_boundaries
from theorycheck_claims.label_noise_gd.experiments.snr_setting import snr, via_mu


@pytest.mark.parametrize(("way", "held", "value"), [(1, "sigma_p", 0.5), (0, "mu", 2)])
def test_the_snr_is_set_through_one_parameter_and_the_other_is_held(way, held, value):
    run = dict(fig_3.heat_map.but({snr: "0.03", via_mu: way}).run(0).values)
    assert run["mu"] / (run["sigma_p"] * math.sqrt(run["d"])) == pytest.approx(0.03, rel=1e-5)
    assert run[held] == value


def test_the_two_losses_of_figure_2_are_those_of_a_separate_implementation():
    check = replace(suite.entry("fig-2/loss-level").check, seeds=2, left_out={})
    clean, flipped = (case.mean for case in judge(check).evidence.levels)
    assert (clean, flipped) == pytest.approx((0.114, 0.34), abs=0.01)


@pytest.mark.parametrize("check", quoted_boundaries.BOUNDARIES, ids=lambda each: each.id)
def test_a_quoted_boundary_can_neither_fail_nor_enter_the_verdict(check):
    assert check.untried
    assert check.needs == "quick", "a skipped check has no regime, and would count"
    for rung in check.rungs:
        assert not suite.assumption.place(check.on.but({s.n: rung}).point).inside
