import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from numpy.testing import assert_allclose

from theorycheck.errors import InputError
from theorycheck.runs.trainer import Diverged
from theorycheck_claims.trainers.signal_noise import network
from theorycheck_claims.trainers.signal_noise.fast import FastTrainer
from theorycheck_claims.trainers.signal_noise.literal import LiteralTrainer
from theorycheck_claims.trainers.signal_noise.literal_run import OBSERVABLES
from theorycheck_claims.trainers.signal_noise.setting import read_setting

J = np.array([1.0, -1.0])


def run(values, seed=0, device="cpu"):
    return LiteralTrainer(device).run(values, seed, frozenset(OBSERVABLES))


@pytest.mark.parametrize("q", [1, 2, 3])
@pytest.mark.parametrize("p", [0, 0.2])
@pytest.mark.parametrize("d", [150, 40, 6], ids=["above-n+2m", "below-n+2m", "below-n"])
def test_the_two_trainers_agree_over_200_steps(values, history, d, p, q):
    seen = history(run(values(n=11, m=27, d=d, p=p, q=q)), 201, "disagreement", "w")
    assert seen["disagreement"].max() < 1e-9
    assert np.abs(seen["w"][-1] - seen["w"][0]).max() > 0.05


@pytest.mark.parametrize(
    "changes",
    [
        {"n": 200, "m": 20, "d": 2000, "mu": 2, "sigma_p": 0.5, "sigma_0": 0.01, "eta": 0.5, "p": 0.1},
        {"n": 1},
        {"m": 1},
        {"d": 2},
        {"n": 1, "m": 1, "d": 2},
        {"p": 1},
        {"sigma_0": 0},
    ],
    ids=["section-5", "n=1", "m=1", "d=2", "all-least", "p=1", "sigma_0=0"],
)
def test_they_agree_at_section_5_and_at_the_edges(values, history, changes):
    assert history(run(values(**changes)), 201, "disagreement")["disagreement"].max() < 1e-9


def test_the_disagreement_notices_a_step_wrong_by_one_part_in_a_million(values, history, monkeypatch):
    true_step = network.step
    monkeypatch.setattr(network, "step", lambda w, x, y, eta, q: true_step(w, x, y, eta * 1.000001, q))
    assert history(run(values()), 201, "disagreement")["disagreement"].max() > 1e-8


def test_the_disagreement_can_be_read_late_and_out_of_order(values, history, reach):
    expected = history(run(values()), 101, "disagreement")["disagreement"]
    stretch = reach(LiteralTrainer().run(values(), 0, frozenset()), 100)
    assert [stretch.at("disagreement", t) for t in (100, 60)] == [expected[100], expected[60]]


def test_each_input_holds_the_signal_and_orthogonal_noise_in_either_order(values):
    mu, sample, _ = network.draw_vectors(read_setting(values(n=400)), 0)
    signal = np.outer(sample.y, mu)
    in_order = (sample.x == np.stack([signal, sample.xi], axis=1)).all(axis=(1, 2))
    swapped = (sample.x == np.stack([sample.xi, signal], axis=1)).all(axis=(1, 2))
    assert (in_order ^ swapped).all()
    assert abs(swapped.sum() - 200) < 4 * 10
    assert_allclose(np.linalg.norm(mu), 1.5)
    assert_allclose(sample.xi @ mu, 0, atol=1e-13)


@pytest.mark.parametrize("q", [1, 2, 3])
def test_autograd_follows_equation_2(values, reach, q):
    stretch = reach(run(values(q=q)), 30)
    for t in range(stretch.start, stretch.stop):
        w, y, xi, mu, eps = (stretch.at(name, t) for name in ("w", "y", "xi", "mu_vector", "flip"))
        signal, noise = (w @ mu)[..., None] * y, w @ xi.T
        f = J @ (np.maximum(signal, 0) ** q + np.maximum(noise, 0) ** q).mean(axis=1)
        weight = -eps / (1 + np.exp(eps * y * f)) * J[:, None, None]
        on_signal, on_noise = (weight * q * z ** (q - 1) * (z > 0) for z in (signal, noise))
        gradient = on_signal.sum(axis=2)[..., None] * mu + (on_noise * y) @ xi
        assert_allclose(stretch.at("w_next", t), w - 0.3 / 35 * gradient, atol=1e-13)
        assert_allclose(stretch.at("f", t), f, atol=1e-13)
        assert_allclose(stretch.at("margin", t), np.mean(y * f), atol=1e-13)
        assert_allclose(stretch.at("train_loss", t), np.log(1 + np.exp(-y * f)).mean())


@pytest.mark.parametrize("d", [40, 8, 3])
def test_recovered_coefficients_rebuild_the_weights(values, reach, d):
    stretch = reach(run(values(d=d)), 50)
    w0, mu, xi, gamma, rho = (stretch.at(name, 50) for name in ("w0", "mu_vector", "xi", "gamma", "rho"))
    rebuilt = w0 + (J[:, None] * gamma)[..., None] * mu / (mu @ mu) + rho / (xi**2).sum(axis=1) @ xi
    assert_allclose(rebuilt, stretch.at("w", 50), atol=1e-11)


@pytest.mark.parametrize("name", ["w", "gamma", "rho"])
def test_next_is_the_following_state_across_stretches(values, history, name):
    seen = history(run(values()), 60, name, f"{name}_next")
    assert np.array_equal(seen[name][1:], seen[f"{name}_next"][:-1])


def test_stretches_are_short_and_the_flips_are_the_fast_trainers(values, history, reach):
    stretch = reach(run(values()), 300)
    assert stretch.stop - stretch.start == 64
    fast = FastTrainer().run(values(), 0, frozenset({"flip"}))
    assert np.array_equal(history(run(values()), 300, "flip")["flip"], history(fast, 300, "flip")["flip"])


@pytest.mark.filterwarnings("error")
def test_divergence_comes_after_every_finite_state(values):
    stop = 0
    with pytest.raises(Diverged) as caught:
        for stretch in run(values(eta=1e6)):
            assert stretch.start == stop < 1000
            assert np.isfinite(stretch.series("w")).all()
            assert np.isfinite(stretch.series("f")).all()
            assert not np.isnan(stretch.series("disagreement")).any()
            stop = stretch.stop
    assert caught.value.step == stop > 0


@pytest.mark.parametrize("device", ["gpu", "cuda:x", ""])
def test_an_unknown_device_is_refused(values, device):
    with pytest.raises(InputError, match="unknown device"):
        LiteralTrainer(device).validate(values())


def test_an_absent_cuda_device_is_refused(values):
    count = torch.cuda.device_count()
    with pytest.raises(InputError, match="no such CUDA device"):
        run(values(), device=f"cuda:{count}" if count else "cuda")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_cuda_agrees_with_the_cpu_and_the_fast_trainer(values, history, reach):
    on_cuda = history(run(values(), device="cuda"), 201, "w", "disagreement")
    assert on_cuda["disagreement"].max() < 1e-9
    assert_allclose(on_cuda["w"], history(run(values()), 201, "w")["w"], rtol=0, atol=1e-9)
    errors = {
        reach(run(values(), device=device), 20).at("test_error", 20).item() for device in ("cpu", "cuda")
    }
    assert len(errors) == 1
