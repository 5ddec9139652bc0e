from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats

from theorycheck_claims.trainers.shared.start import SpanStart
from theorycheck_claims.trainers.signal_noise.fast import FastTrainer
from theorycheck_claims.trainers.signal_noise.fast_run import stretches
from theorycheck_claims.trainers.signal_noise.generalisation import Population
from theorycheck_claims.trainers.signal_noise.literal import LiteralTrainer
from theorycheck_claims.trainers.signal_noise.setting import TEST_POINTS, read_setting


def start_of(literal):
    """The literal run's own vectors in the fast trainer's coordinates."""
    y, mu, xi, w0 = (literal.at(name, literal.start) for name in ("y", "mu_vector", "xi", "w0"))
    span, rest = linalg.orth(xi.T, 1e-10), linalg.null_space(np.vstack([mu, xi]), 1e-10)
    triangle = np.linalg.qr((np.vstack(w0) @ rest).T, mode="r").T
    return SpanStart(y, xi @ span, w0 @ mu, w0 @ span, [triangle[:3, :3], triangle[3:]])


@pytest.mark.parametrize(
    "changes",
    [{"d": 120}, {"d": 120, "q": 1}, {"d": 120, "q": 3, "mu": 2.5}, {"d": 20, "m": 30}, {"d": 5}],
    ids=str,
)
def test_error_and_norms_match_the_literal_networks(values, reach, changes):
    setting, t, repeats = values(**({"mu": 1} | changes)), 60, 8
    literal = reach(LiteralTrainer().run(setting, 0, frozenset()), t)
    start = start_of(literal)
    fast = reach(stretches(read_setting(setting), 0, frozenset(), start), t)
    assert_allclose(fast.at("w_norm2", t), (literal.at("w", t) ** 2).sum(axis=2), rtol=1e-10)

    # One network, judged on several sets of test points by each trainer.
    w, gamma, rho = literal.at("w", t), fast.at("gamma", t), fast.at("rho", t)
    drawn = [replace(literal.run, seed=seed).test_error(w) for seed in range(repeats)]
    implied = [
        Population(read_setting(setting), start, repeats + seed).error(gamma, rho)[0]
        for seed in range(repeats)
    ]
    assert literal.at("test_error", t) == drawn[0]
    assert fast.at("test_error", t) == Population(read_setting(setting), start, 0).error(gamma, rho)[0]
    # At 0 or at chance, a wrong law of the test noise would go unseen.
    assert 0.02 < np.mean(drawn) < 0.48
    wrong = [round(sum(errors) * TEST_POINTS) for errors in (drawn, implied)]
    assert stats.fisher_exact([wrong, [repeats * TEST_POINTS - count for count in wrong]]).pvalue > 1e-4


@pytest.mark.parametrize("q", [1, 2, 3])
def test_the_gradient_and_the_inner_products_match_the_literal_networks(values, reach, q):
    setting, t = values(p=0, q=q, sigma_p=0.4), 40
    literal = reach(LiteralTrainer().run(setting, 0, frozenset()), t)
    fast = reach(stretches(read_setting(setting), 0, frozenset(), start_of(literal)), t)
    w, xi = literal.at("w", t), literal.at("xi", t)
    gradient = (w - literal.at("w_next", t)) / float(setting["eta"])
    assert_allclose(fast.at("grad_norm2", t), np.square(gradient).sum(), rtol=1e-9)
    assert_allclose(fast.at("xi_gram", t), xi @ xi.T, atol=1e-12)
    # Fresh noise is isotropic off the signal, so each activation has this variance.
    off_signal = np.square(w).sum(axis=2) - np.square(w @ literal.at("mu_vector", t)) / 1.5**2
    activations = fast.at("w_test", t) / (0.4 * np.sqrt(off_signal))[..., None]
    assert min(stats.kstest(row, "norm").pvalue for row in np.vstack(activations)) > 1e-5
    assert abs(activations.std() - 1) < 0.1


def test_error_at_d_1e24_matches_a_closed_form(values):
    """With orthogonal filters of norm 1, the noise decides alone unless it is under the signal's output."""
    setting = read_setting(values(n=1, m=1, d=10**24, sigma_p=1, q=1))
    start = SpanStart(
        np.ones(1), np.ones((1, 1)), np.array([[0.5], [-0.5]]), np.zeros((2, 1, 1)), [np.eye(2)]
    )
    # P(relu(a) - relu(b) >= 0.5) for independent standard normals a and b.
    expected = stats.norm.expect(lambda b: stats.norm.sf(0.5 + max(b, 0)))
    errors = [
        Population(setting, start, seed).error(np.zeros((2, 1)), np.zeros((2, 1, 1)))[0] for seed in range(20)
    ]
    assert stats.binomtest(round(sum(errors) * TEST_POINTS), 20 * TEST_POINTS, expected).pvalue > 1e-4


@pytest.mark.parametrize("trainer", [FastTrainer(), LiteralTrainer()], ids=["fast", "literal"])
def test_a_tie_is_an_error(values, trainer):
    stretch = next(trainer.run(values(sigma_0=0), 0, frozenset()))
    assert stretch.at("test_error", 3) == 1
    assert_allclose(stretch.at("test_error_uncertainty", 3), 1 - 5e-7 ** (1 / TEST_POINTS))
