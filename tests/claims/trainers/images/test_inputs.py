from dataclasses import replace

import numpy as np
import pytest
from images import dataset, pictures
from numpy.testing import assert_allclose, assert_array_equal

from theorycheck import InputError
from theorycheck.runs.data.dataset import Split
from theorycheck_claims.trainers.images.inputs import (
    balanced_sample,
    draw_inputs,
    flipped,
    high_frequency_noise,
)
from theorycheck_claims.trainers.images.setting import VggSetting

SETTING = VggSetting(n=20, width=2, noise=1.0, radius=4.0, eta=0.05, p=0.2)


def test_the_sample_is_the_first_images_of_each_class():
    labels = np.array([3, 3, 3, *range(10), *range(10)], np.uint8)
    chosen = balanced_sample(Split(pictures(23).images, labels), 20)
    assert chosen.tolist() == [index for index in range(23) if index not in (2, 6, 16)]


def test_too_few_images_of_a_class_are_refused():
    with pytest.raises(InputError, match="needs 4 training images of each class, and one has 3"):
        balanced_sample(pictures(39), 40)


def test_the_noise_is_white_beyond_the_radius_and_absent_within_it():
    noise = high_frequency_noise(np.random.default_rng(0), (400, 1, 32, 32), 4)
    power = np.fft.fftshift((np.abs(np.fft.fft2(noise, norm="ortho")) ** 2).mean((0, 1)))
    rows, columns = np.mgrid[-16:16, -16:16]
    low = rows**2 + columns**2 <= 16
    assert noise.dtype == np.float32
    assert power[low].max() < 1e-9
    assert_allclose(power[~low], 1, atol=0.25)


def test_a_fifth_of_the_labels_go_to_other_classes_afresh_at_each_step():
    labels = np.full(90_000, 7)
    first, second = (flipped(labels, 0.2, seed=0, step=step) for step in (0, 1))
    assert_allclose(np.bincount(first) / len(labels), [0.2 / 9] * 7 + [0.8] + [0.2 / 9] * 2, atol=0.004)
    assert np.mean((first != 7) & (second != 7)) == pytest.approx(0.04, abs=0.003)
    assert_array_equal(flipped(labels, 0.0, seed=0, step=0), labels)


def test_a_seed_has_the_same_noise_at_every_level_and_rate_of_flips():
    clean, once, twice = (
        draw_inputs(dataset(), replace(SETTING, noise=level, p=level / 4), 5) for level in (0.0, 1.0, 2.0)
    )
    assert_allclose(clean.train.mean((0, 2, 3)), 0, atol=1e-5)
    assert_allclose(clean.train.std((0, 2, 3)), 1, atol=1e-4)
    assert (once.train - clean.train).std() == pytest.approx((1 - 49 / 1024) ** 0.5, abs=0.02)
    assert_allclose(twice.train - clean.train, 2 * (once.train - clean.train), atol=1e-5)
    assert_array_equal(twice.clean_test, clean.test)
    assert not np.allclose(once.test - clean.test, once.train - clean.train, atol=0.1)
    assert not np.allclose(draw_inputs(dataset(), SETTING, 6).train, once.train, atol=0.1)
