"""The label-noise suite's faulty trainers go wrong as they say, and its true drifts can be made false."""

from fractions import Fraction

import numpy as np
import pytest

from theorycheck import Options, Suite, run_selftest
from theorycheck_claims.label_noise_gd import suite
from theorycheck_claims.label_noise_gd.truths import martingales
from theorycheck_claims.trainers.signal_noise.fast import FastTrainer
from theorycheck_claims.trainers.signal_noise.faults import FaultyFast, FaultyLiteral
from theorycheck_claims.trainers.signal_noise.literal import LiteralTrainer

SETTING = dict(n="6", m="4", d="24", mu="2", sigma_p="0.5", sigma_0="0.1", eta="0.5", p="0.4", q="2")  # noqa: C408


def start_of(trainer):
    return next(trainer.run({name: Fraction(text) for name, text in SETTING.items()}, 0, frozenset()))


@pytest.mark.parametrize(("slip", "factor"), [("lost factor", 0.5), ("wrong sign", -1)])
def test_the_first_step_is_off_by_the_factor(slip, factor):
    for sound, faulty in ((FastTrainer(), FaultyFast(slip)), (LiteralTrainer(), FaultyLiteral(slip=slip))):
        expected = factor * start_of(sound).at("rho", 1)
        assert np.abs(expected).max() > 1e-3
        np.testing.assert_allclose(start_of(faulty).at("rho", 1), expected, atol=1e-12)


def test_flips_never_happen():
    assert start_of(FastTrainer()).series("flip").min() == -1
    for faulty in (FaultyFast("no flips"), FaultyLiteral(slip="no flips")):
        assert start_of(faulty).series("flip").min() == 1


def test_the_network_trains_on_noise_that_meets_the_signal():
    run = start_of(FaultyLiteral(slip="noise along the signal"))
    xi, mu, w, y = (run.at(name, 0) for name in ("xi", "mu_vector", "w", "y"))
    assert np.abs(xi @ mu).min() > 1e-3
    by_class = (np.maximum(w @ xi.T, 0) ** 2 + np.maximum((w @ mu)[..., None] * y, 0) ** 2).mean(axis=1)
    np.testing.assert_allclose(run.at("f", 0), by_class[0] - by_class[1])


@pytest.mark.parametrize("slip", ["lost factor", "wrong sign", "no flips"])
def test_a_faulty_twin_disagrees_with_a_sound_network(slip):
    run = start_of(FaultyLiteral(twin_slip=slip))
    np.testing.assert_array_equal(run.at("w", 3), start_of(LiteralTrainer()).at("w", 3))
    assert run.at("disagreement", 3) > 1e-4


def test_each_fault_names_checks_that_run_on_its_trainers():
    assert suite.faults
    for fault in suite.faults:
        assert all(suite.entry(name).check.on.trainer in fault.trainers for name in fault.checks)


def test_errors_in_the_drifts_of_the_flips_are_caught():
    result = run_selftest(
        Suite("drifts", "Drifts", claims=[martingales]), options=Options(profile="quick", jobs=1)
    )
    assert [(each.name, each.planted, each.caught) for each in result.kinds] == [
        ("exact drift", 2, 2),
        ("observed drift", 1, 1),
    ]
