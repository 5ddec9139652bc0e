"""What SAM and label noise add to the time of a step at Section 5. `sec-1` counts operations instead."""

from fractions import Fraction

import pytest
import torch

from theorycheck_claims.trainers.patches import literal
from theorycheck_claims.trainers.patches.synthetic import SyntheticTrainer
from theorycheck_claims.trainers.patches.trainer import LONGEST_STRETCH
from theorycheck_claims.trainers.signal_noise import network
from theorycheck_claims.trainers.signal_noise.setting import read_setting

SECTION_5 = {"n": 200, "m": 20, "d": 2000, "mu": 2, "sigma_p": 0.5, "sigma_0": 0.01, "eta": 0.5, "q": 2}
PLAIN = {"p": 0, "label_mean": 1, "label_sd": 0, "label_reach": 0, "smoothing": 0, "sam": 0}
RULES = {"plain GD": {}, "SAM": {"sam": 1}, "label noise": {"p": 0.1}}
AUTOGRAD_STEPS = 5


def values_of(rule):
    values = SECTION_5 | PLAIN | {"sam_radius": 0.1} | RULES[rule]
    return {name: Fraction(str(value)) for name, value in values.items()}


def autograd(rule):
    """On d-vectors, with the draw of the labels."""
    values = values_of(rule)
    setting = SyntheticTrainer().setting(values)
    _, sample, w0 = network.draw_vectors(read_setting(values), 0)
    x, weights = torch.from_numpy(sample.x), [torch.from_numpy(w0).flatten(0, 1)]
    draw = setting.labels.sampler(0, setting.n)

    def some_steps():
        nonlocal weights
        for _ in range(AUTOGRAD_STEPS):
            weights = literal.step(weights, x, torch.from_numpy(draw(1)[0] * sample.y), setting)
        return AUTOGRAD_STEPS

    return some_steps


def patches(rule):
    run = SyntheticTrainer().run(values_of(rule), 0, frozenset())
    next(stretch for stretch in run if stretch.stop - stretch.start == LONGEST_STRETCH)

    def one_stretch():
        next(run)
        return LONGEST_STRETCH

    return one_stretch


@pytest.mark.parametrize("rule", ["SAM", "label noise"])
@pytest.mark.parametrize("trainer", [autograd, patches])
def test_against_plain_gd(compare, trainer, rule):
    compare(f"Section 5, {trainer.__name__}: {rule} / plain GD", trainer(rule), trainer("plain GD"))
