"""The count of a step's operations, against the formula for its two matrix products."""

from fractions import Fraction

import pytest

pytest.importorskip("torch")

import torch

from theorycheck.errors import InputError
from theorycheck_claims.trainers.patches.counting import CountingTrainer
from theorycheck_claims.trainers.patches.operations import OperationCounter

N, M, D = 10, 4, 3000
PLAIN = {"p": 0, "label_mean": 1, "label_sd": 0, "label_reach": 0, "smoothing": 0, "sam": 0, "sam_radius": 1}
VALUES = PLAIN | {"n": N, "m": M, "d": D, "mu": 1, "sigma_p": 1, "sigma_0": 1, "eta": 1}


def counts(**changes):
    values = {name: Fraction(str(value)) for name, value in (VALUES | changes).items()}
    return next(CountingTrainer().run(values, 0, frozenset()))


def test_products_count_by_their_terms_and_views_count_nothing():
    a, b = torch.ones(3, 5), torch.ones(7, 5)
    with OperationCounter() as counter:
        (a @ b.T).relu().sum()
    assert counter.operations == 2 * 3 * 5 * 7 + 21 + 21


def test_plain_gd_is_a_product_each_way_and_an_update():
    plain = counts()
    assert plain.at("operations", 0) == plain.at("plain_operations", 0)
    assert plain.series("operations")[5] == pytest.approx(16 * M * N * D + 2 * M * D, rel=0.01)


def test_sam_takes_both_products_twice():
    extra = counts(sam=1).at("operations", 0) - counts(sam=1).at("plain_operations", 0)
    # Its norm takes two more passes over the weights, and its way uphill one.
    assert extra == pytest.approx(16 * M * N * D + 3 * 2 * M * D, rel=0.01)


@pytest.mark.parametrize("noise", ["p", "label_mean", "label_sd", "label_reach", "smoothing"])
def test_label_noise_adds_a_few_operations_for_each_sample(noise):
    noisy = counts(**{noise: 0.1})
    assert N <= noisy.at("operations", 0) - noisy.at("plain_operations", 0) <= 12 * N


def test_an_unknown_observable_is_named():
    with pytest.raises(InputError, match="unknown observable 'test_error'"):
        counts().at("test_error", 0)
