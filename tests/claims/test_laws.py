"""The checks of the data's law and of Appendix B fail when a trainer, or a printed constant, is wrong."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pytest
from sympy import Eq
from toys import judge

from theorycheck_claims.label_noise_gd import lem_b_3, rem_2_3, suite
from theorycheck_claims.label_noise_gd import symbols as s
from theorycheck_claims.trainers.signal_noise import network


@dataclass(frozen=True)
class Misled:
    """Gives a trainer other values than those of the setting."""

    trainer: object
    change: Callable

    def __getattr__(self, name):
        return getattr(self.trainer, name)

    def run(self, values, seed, series):
        return self.trainer.run({**values, **self.change(values)}, seed, series)


def no_flips(values):
    return {"p": 0 * values["p"]}


def one_more_dimension(values):
    """The fast trainer's noise then has the norms of noise that is not orthogonal to the signal."""
    return {"d": values["d"] + 1}


def louder_noise(values):
    return {"sigma_p": 2 * values["sigma_p"]}


def real(name):
    return replace(suite.entry(name).check, repair=())


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("def-2.1/flips-fast", no_flips),
        pytest.param("def-2.1/flips-literal", no_flips, marks=pytest.mark.torch),
        ("def-2.1/norms-fast", one_more_dimension),
        ("def-2.1/gram-fast", louder_noise),
        ("lem-b.1/inner-products", louder_noise),
        ("lem-b.4/ii", no_flips),
    ],
)
def test_a_trainer_with_another_law_is_caught(name, change):
    check = real(name)
    misled = replace(check.on, trainer=Misled(check.on.trainer, change))
    assert judge(check).verdict == "pass"
    assert judge(replace(check, on=misled)).verdict == "fail"


@pytest.mark.parametrize("name", ["def-2.1/orthogonal", "def-2.1/covariance"])
@pytest.mark.torch
def test_noise_along_the_signal_is_caught(name, monkeypatch, tmp_path):
    def unprojected(rng, y, mu, sigma_p):
        xi = sigma_p * rng.standard_normal((len(y), len(mu)))
        return network.VectorSample(y, xi, np.stack([np.outer(y, mu), xi], axis=1))

    assert judge(real(name)).verdict == "pass"
    # The store cannot see a patch, so the faulty runs get one of their own.
    monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path / "faulty"))
    monkeypatch.setattr(network, "draw_sample", unprojected)
    assert judge(real(name)).verdict == "fail"


@pytest.mark.parametrize("name", ["rem-2.3/loss", "rem-2.3/gradient"])
def test_smoothing_matches_flipping_only_at_twice_the_rate(name):
    assert judge(real(name)).verdict == "pass"
    assert judge(replace(real(name), given=[Eq(rem_2_3.a, s.p)])).verdict == "fail"


def test_the_exact_tails_of_lemma_b_1_need_a_large_dimension():
    check = real("lem-b.1/both-lines")
    assert judge(check).verdict == "pass"
    assert judge(replace(check, on=check.on.but({s.d: 60}))).verdict == "fail"


def test_the_intervals_of_lemma_b_3_need_their_many_samples():
    check = real("lem-b.3/intervals")
    fewer = check.relation.xreplace({lem_b_3.fewest: 100})
    assert judge(check).verdict == "pass"
    assert judge(replace(check, relation=fewer)).verdict == "fail"
