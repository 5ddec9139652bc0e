"""The signal's growth under label noise, from the weights, from the gradients and from the formula."""

import pytest
from sympy import log
from toys import judge

from theorycheck import Setting, at, mean_over
from theorycheck.runs.following.record import record
from theorycheck.runs.request import Measurement
from theorycheck.terms.operators import expanded
from theorycheck.terms.values import value
from theorycheck_claims.label_noise_gd import suite
from theorycheck_claims.label_noise_gd import symbols as s
from theorycheck_claims.label_noise_gd.second_order import measured_rate, rate, signal
from theorycheck_claims.label_noise_gd.stages import followed
from theorycheck_claims.trainers.signal_noise.fast import FastTrainer

NARROW = {s.n: 8, s.m: 40, s.d: 10**12, s.mu: "0.1", s.sigma_p: 1, s.sigma_0: "1e-7", s.q: 2}


@pytest.mark.parametrize(("eta", "p"), [("1e-12", "0.2"), ("5e-13", "0.2"), ("1e-12", "0.1")])
def test_weights_and_gradients_give_the_second_order_rate(eta, p):
    setting = Setting("narrow", FastTrainer(), NARROW | {s.eta: eta, s.p: p})
    horizon = int(value(followed, setting.point)) + 1
    measurements = [Measurement(expanded(each), horizon, None) for each in (measured_rate, rate)]
    from_weights, from_gradients = (each.value for each in record(setting.run(0), measurements))
    predicted = float(p) * (1 - float(p)) * float(eta) ** 2 * 0.1**2 * 1e12 / (8 * 40**2)
    assert from_weights / predicted == pytest.approx(1, abs=0.15)
    assert from_weights / from_gradients == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("eta", ["1e-12", "5e-13"])
def test_a_long_run_shows_the_second_order_rate_with_nothing_subtracted(eta):
    setting = Setting("narrow", FastTrainer(), NARROW | {s.m: 20, s.eta: eta, s.p: "0.2"})
    start, end = 20_000, 220_000
    growth = mean_over(log(at(signal, end) / at(signal, start)), s.j) / (end - start)
    (measured,) = record(setting.run(0), [Measurement(expanded(growth), end + 1, None)])
    predicted = 0.2 * 0.8 * float(eta) ** 2 * 0.1**2 * 1e12 / (8 * 20**2)
    assert measured.value / predicted == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("lemma", ["lem-4.5", "lem-e.4"])
def test_the_second_order_rate_does_not_make_part_iv_a_slip(lemma):
    by_t2 = suite.entry(f"{lemma}/iv-second-order-by-t2")
    assert by_t2.repairs == f"{lemma}/iv"
    assert judge(by_t2.check, suite.assumption).verdict == "fail"
