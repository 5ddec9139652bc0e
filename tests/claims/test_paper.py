"""The suite against independent values."""

import math
from dataclasses import replace
from fractions import Fraction

import pytest
from toys import judge

from theorycheck import Setting, decide, exact
from theorycheck.settings.assumption import implied_by
from theorycheck_claims.label_noise_gd import suite
from theorycheck_claims.label_noise_gd import symbols as s
from theorycheck_claims.label_noise_gd.proofs import supermartingale
from theorycheck_claims.label_noise_gd.settings import label_noise, plain_gd, sec_5


def test_section_5_is_outside_by_the_known_factors():
    slack = {item.id: item.slack for item in suite.assumption.place(sec_5.point).items}
    expected = {
        "dimension": 0.05,
        "snr": 1.6**-0.5,
        "eta": 1 / 250,
        "sigma_0-lower": 0.01 / 1.34,
        "sigma_0-upper": 0.43,
        "p-lower": 0.1 / 0.12,
    }
    assert {name: slack[name] for name in expected} == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("depth", [1, 2, 4, 7])
@pytest.mark.parametrize("family", [label_noise, plain_gd], ids=lambda each: each.name)
def test_a_derived_point_has_its_depth(family, depth):
    point = family.at(depth).point
    n, m, d, mu, sigma_0, eta, p = (point[name] for name in ("n", "m", "d", "mu", "sigma_0", "eta", "p"))
    assert point["sigma_p"] == 1
    assert d >= depth * max(n**2, n * mu**2)
    assert depth**2 * n * mu**2 <= d
    assert depth * eta * d <= 1
    assert sigma_0**4 * d**3 >= (depth * n) ** 4
    assert (depth * sigma_0) ** 2 * d <= 1
    assert (depth * sigma_0 * mu) ** 8 * d**5 <= 1
    assert n >= math.log(d)
    assert 2**m >= n * d
    assert p == 0 or math.log(d) / math.sqrt(m * n) < p <= Fraction(1, 5)


def test_membership_is_exact_at_the_boundary():
    point = label_noise.at(1).point
    edge = point | {"eta": 1 / point["d"]}
    assert suite.assumption.place(edge).inside
    assert suite.assumption.place(edge | {"eta": edge["eta"] * (1 + Fraction(1, 10**30))}).misses == ["eta"]


def test_the_assumption_forces_a_huge_dimension():
    assert "d >= n^4" in implied_by(suite.assumption, sec_5.point)


def test_the_printed_recursion_drifts_upwards_on_the_known_band():
    result = judge(supermartingale.recursion)
    assert result.verdict == "fail"
    assert "holds from 0.01 to 1.47, fails from 1.48 to 2.22, holds from 2.23 to 4" in result.summary


def test_the_halved_constant_is_the_best_that_the_proof_gives():
    check = suite.entry("thm-3.2/error-constant").check
    assert decide(check.goal.lhs >= exact("0.121"), check.given).outcome == "refuted"


def test_the_stalled_signal_is_seen_where_float64_sides_are_equal():
    point = {s.n: 8, s.m: 40, s.d: 10**24, s.mu: "0.1", s.sigma_p: 1, s.sigma_0: "1e-13", s.eta: "1e-24"}
    huge = Setting("huge", sec_5.trainer, point | {s.p: "0.2", s.q: 2})
    result = judge(replace(suite.entry("lem-e.4/iv").check, on=huge))
    closest = result.evidence["runs"][0]["closest"]
    assert result.verdict == "fail"
    assert closest["lhs"] == closest["rhs"]
    assert closest["margin"] < -1000 * closest["tolerance"]
