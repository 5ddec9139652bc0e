"""The cost of a step. The fast trainer is timed through `run`, with its flips, copies and checks."""

from fractions import Fraction

import numpy as np
import pytest
import torch

from theorycheck_claims.trainers.shared.start import draw_start
from theorycheck_claims.trainers.shared.streams import RandomStream, signs
from theorycheck_claims.trainers.signal_noise import network
from theorycheck_claims.trainers.signal_noise.fast import FastTrainer
from theorycheck_claims.trainers.signal_noise.fast_run import CHEAP, stretches
from theorycheck_claims.trainers.signal_noise.setting import read_setting

SECTION_5 = {"n": 200, "m": 20, "d": 2000, "mu": 2, "sigma_p": 0.5, "sigma_0": 0.01, "eta": 0.5, "p": 0.1}
SECTION_5_STEPS = 2000
HIGH_DIMENSION = {"d": 4e10, "mu": 0.05, "sigma_p": 1, "sigma_0": 1.25e-6, "eta": 6.25e-12}
SETTINGS = {
    "Section 5": SECTION_5,
    "Section 5 at d=1e15": SECTION_5 | {"d": 1e15, "sigma_p": 7e-7},
    "n=700": SECTION_5 | {"n": 700},
    "n=16 m=16 d=2000": SECTION_5 | {"n": 16, "m": 16, "eta": 0.05},
    "n=24 m=591": HIGH_DIMENSION | {"n": 24, "m": 591, "p": 0.2},
    "n=16 m=27 p=0": HIGH_DIMENSION | {"n": 16, "m": 27, "p": 0},
    "n=27 m=45 p=0": HIGH_DIMENSION | {"n": 27, "m": 45, "p": 0},
}


def values_of(name):
    return {key: Fraction(str(value)) for key, value in (SETTINGS[name] | {"q": 2}).items()}


def midway(name, series=()):
    run = FastTrainer(leaps=False).run(values_of(name), 0, frozenset(series))
    steps = read_setting(values_of(name)).longest_fast_stretch
    next(stretch for stretch in run if stretch.stop - stretch.start == steps)

    def one_stretch():
        stretch = next(run)
        for observable in series:
            stretch.series(observable)
        return steps

    return one_stretch


def from_the_start(name, series=()):
    """The paper's 2000 steps. Later ones would flatter the sparse kernel, as more and more of D is zero."""
    setting = read_setting(values_of(name))
    start = draw_start(setting, 0)

    def first_steps():
        for stretch in stretches(setting, 0, frozenset(series), start):
            for observable in series:
                stretch.series(observable)
            if stretch.stop >= SECTION_5_STEPS:
                break
        return stretch.stop

    return first_steps


def fast(name, series=()):
    return (from_the_start if SETTINGS[name]["n"] >= 200 else midway)(name, series)


def autograd(name, steps):
    """The bare loop of Algorithm 1: none of the literal trainer's copies and checks is counted."""
    setting, rng = read_setting(values_of(name)), RandomStream.FLIPS.of(0)
    _, sample, w0 = network.draw_vectors(setting, 0)
    x, w = torch.from_numpy(sample.x), torch.from_numpy(w0)

    def some_steps():
        nonlocal w
        for labels in torch.from_numpy(sample.y * signs(rng, (steps, setting.n), setting.p)):
            w, _ = network.step(w, x, labels, setting.eta, setting.q)
        return steps

    return some_steps


def bare_product(name, steps):
    n, m, rng = SETTINGS[name]["n"], SETTINGS[name]["m"], np.random.default_rng(0)
    change, gram, out = rng.random((2 * m, n)), rng.random((n, n)), np.empty((2 * m, n))
    return lambda: len([np.matmul(change, gram, out=out) for _ in range(steps)])


def test_once_training_has_settled(compare):
    compare(
        "Section 5, steps 2,000 to 35,000: autograd / fast", autograd("Section 5", 20), midway("Section 5")
    )


@pytest.mark.parametrize(("name", "steps"), [("Section 5", 20), ("n=16 m=16 d=2000", 100)])
def test_against_autograd(compare, name, steps):
    compare(f"{name}: autograd / fast", autograd(name, steps), fast(name))


@pytest.mark.parametrize(("name", "steps"), [("Section 5", 500), ("n=700", 100)])
def test_against_the_bare_product(compare, name, steps):
    compare(f"{name}: fast / D @ G by BLAS", fast(name), bare_product(name, steps), rounds=8)


def test_dimension(compare):
    compare("Section 5: d=1e15 / d=2000", fast("Section 5 at d=1e15"), fast("Section 5"))


@pytest.mark.parametrize("name", ["Section 5", "n=24 m=591", "n=27 m=45 p=0", "n=16 m=27 p=0"])
def test_recording(compare, name):
    compare(f"{name}: every cheap series / none", fast(name, CHEAP), fast(name))


@pytest.mark.parametrize("name", ["n=24 m=591", "n=16 m=27 p=0"])
def test_steps_against_leaps(compare, name):
    def first_steps(*, leaps):
        run = FastTrainer(leaps=leaps).run
        return lambda: next(x.stop for x in run(values_of(name), 0, frozenset()) if x.stop >= 16_000)

    compare(f"{name}: step by step / in leaps", first_steps(leaps=False), first_steps(leaps=True), rounds=3)
