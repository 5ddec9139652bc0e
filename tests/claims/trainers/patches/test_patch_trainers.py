"""Every data set, network, label noise and step, against autograd from the same data, start and labels."""

from fractions import Fraction

import numpy as np
import pytest
from images import dataset, pictures
from scipy import stats

from theorycheck.errors import InputError
from theorycheck.runs.data.catalogue import source_named
from theorycheck.runs.data.dataset import Dataset, MissingData, Split
from theorycheck.runs.data.reading import read_dataset
from theorycheck.runs.machine.equipment import Equipment
from theorycheck.runs.trainer import Diverged
from theorycheck_claims.trainers.patches.run import OBSERVABLES
from theorycheck_claims.trainers.patches.setting import LabelNoise
from theorycheck_claims.trainers.patches.synthetic import SyntheticTrainer
from theorycheck_claims.trainers.patches.two_classes import TwoClassTrainer
from theorycheck_claims.trainers.signal_noise.fast import FastTrainer

PLAIN = {
    "p": 0,
    "label_mean": 1,
    "label_sd": 0,
    "label_reach": 0,
    "smoothing": 0,
    "sam": 0,
    "sam_radius": 0.1,
}
SMALL = PLAIN | {"n": 6, "m": 5, "d": 40, "mu": 1, "sigma_p": 0.5, "sigma_0": 0.2, "eta": 0.5}
IMAGES = {"normalisation": 400, "border": 0, "sigma_0": 0.02, "eta": 0.002}
RULES = {
    "plain": {},
    "flips": {"p": 0.2},
    "gaussian": {"label_mean": 0.6, "label_sd": 1},
    "uniform": {"label_mean": 0.5, "label_reach": 2.5},
    "smoothing": {"smoothing": 0.3},
    "sam": {"sam": 1},
    "all at once": {"p": 0.2, "label_sd": 0.5, "label_reach": 1, "smoothing": 0.1, "sam": 1},
}


def on_images(data=None, classes=(3, 1), **options):
    return TwoClassTrainer(
        "cifar-10", classes, Equipment(data or dataset(train=50), "a processor"), **options
    )


DATA = {
    "synthetic": (SyntheticTrainer(), {}),
    "synthetic in few dimensions": (SyntheticTrainer(), {"d": 4, "eta": 0.2}),
    "several tiles": (SyntheticTrainer(), {"m": 27, "n": 15}),
    "three layers": (SyntheticTrainer(layers=3), {"sigma_0": 0.5}),
    "three layers in several tiles": (SyntheticTrainer(layers=3), {"m": 27, "n": 15}),
    "images": (on_images(), IMAGES),
    "images in a border": (on_images(), IMAGES | {"border": 4}),
    "images and three layers": (on_images(layers=3), IMAGES | {"eta": 0.1}),
}


def values_of(**changes):
    return {name: Fraction(str(value)) for name, value in (SMALL | changes).items()}


def stretch_at(trainer, values, t, seed=0):
    return next(each for each in trainer.run(values, seed, frozenset()) if each.stop > t)


def first_weights(start):
    """The layers that are trained."""
    torch = pytest.importorskip("torch")
    return [torch.from_numpy(layer) for layer in (start.filters, start.second) if layer.size]


def assert_follows_autograd(trainer, values, steps):
    torch = pytest.importorskip("torch")
    from theorycheck_claims.trainers.patches import literal
    from theorycheck_claims.trainers.shared.logistic import loss

    setting, start = trainer.setting(values), trainer.start(values, 0)
    weights, x, y = first_weights(start), literal.inputs(start.train), torch.from_numpy(start.train.y)
    run = trainer.run(values, 0, frozenset())
    stretch = next(run)
    for t, eps in enumerate(torch.from_numpy(setting.labels.sampler(0, setting.n)(steps))):
        stretch = stretch if t < stretch.stop else next(run)
        margins = y * literal.output(weights, x)
        np.testing.assert_allclose(stretch.at("margins", t), margins, rtol=0, atol=1e-9)
        last, weights = weights, literal.step(weights, x, eps * y, setting)
    for name, layer, first in zip(("w", "w_second"), last, first_weights(start), strict=False):
        np.testing.assert_allclose(stretch.at(name, t), layer, rtol=0, atol=1e-9)
        assert (layer - first).abs().max() > 1e-4
    wrong = start.test.y * literal.output(last, literal.inputs(start.test)).numpy() <= 0
    expected = {
        "test_error": wrong.mean(),
        "train_loss": loss(margins),
        "noisy_loss": loss(eps * margins),
        "gamma_max": ((last[0].numpy() - start.filters) @ start.train.signals.T).max(),
    }
    for name, value in expected.items():
        assert stretch.at(name, t) == pytest.approx(float(value), abs=1e-9)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("data", DATA)
def test_it_follows_autograd(data, rule):
    trainer, changes = DATA[data]
    assert_follows_autograd(trainer, values_of(**changes | RULES[rule]), steps=24)


def test_it_follows_autograd_where_the_product_skips_zeros():
    """More tiles than one batch holds, on any processor."""
    assert_follows_autograd(SyntheticTrainer(), values_of(n=107, m=55, p=0.2), steps=12)


@pytest.mark.parametrize(("name", "border"), [("mnist", 0), ("mnist", 4), ("cifar-10", 0)])
def test_it_follows_autograd_on_real_images(name, border):
    try:
        data = read_dataset(source_named(name))
    except MissingData:
        pytest.skip(f"needs {name}")
    few = Dataset(name, data.train, Split(data.test.images[:200], data.test.labels[:200]), (0, 0))
    papers = {"n": 100, "m": 20, "normalisation": 80, "sigma_p": 5, "sigma_0": 0.01, "eta": 0.001, "p": 0.15}
    assert_follows_autograd(on_images(few, (0, 1)), values_of(**papers, border=border), steps=12)


def test_on_synthetic_data_it_is_the_fast_trainer():
    values = values_of(n=20, m=70, d=1e6, sigma_p=0.003, p=0.2, q=2)
    ours, fast = (stretch_at(trainer, values, 100) for trainer in (SyntheticTrainer(), FastTrainer()))
    for name in ("flip", "margins", "rho_bar_max"):
        np.testing.assert_allclose(ours.at(name, 100), fast.at(name, 100), rtol=0, atol=1e-9)
    assert ours.at("gamma_max", 100) == pytest.approx(np.abs(fast.at("gamma", 100)).max(), abs=1e-9)


def test_its_test_points_have_the_law_of_the_fast_trainers():
    values = values_of(n=20, d=2000, mu=2, sigma_0=0.05, eta=0.1, q=2)
    ours, fast = (stretch_at(trainer, values, 40) for trainer in (SyntheticTrainer(), FastTrainer()))
    assert 0.1 < ours.at("test_error", 40) < 0.5
    assert ours.at("test_error", 40) == pytest.approx(fast.at("test_error", 40), abs=0.04)
    wrong = round(2000 * float(ours.at("test_error", 40)))
    bounds = np.array(stats.binomtest(wrong, 2000).proportion_ci(1 - 1e-6))
    assert ours.at("test_error_uncertainty", 40) == pytest.approx(np.abs(bounds - wrong / 2000).max())


def test_three_layers_memorise_by_the_coefficients_of_the_noise():
    trainer, values = SyntheticTrainer(layers=3), values_of(sigma_0=0.5, p=0.2)
    start, stretch = trainer.start(values, 0), stretch_at(trainer, values, 30)
    noise = start.train.noise
    rho = (stretch.at("w", 30) - start.filters) @ np.linalg.pinv(noise) * np.square(noise).sum(axis=1)
    np.testing.assert_allclose(stretch.at("rho_bar_max", 30), rho.max(axis=0).clip(0), atol=1e-9)


@pytest.mark.parametrize(
    ("noise", "law"),
    [
        (LabelNoise(0, 0.6, 2, 0, 0), stats.norm(0.6, 2)),
        (LabelNoise(0, 0.5, 0, 1.5, 0), stats.uniform(-1, 3)),
        (LabelNoise(1, 0.5, 0, 2.5, 0), stats.uniform(-3, 5)),
    ],
)
def test_label_noise_has_its_law_and_is_fresh_at_each_step(noise, law):
    draw = noise.sampler(0, 50)
    eps = np.vstack([draw(30), draw(70)])
    assert stats.kstest(eps.ravel(), law.cdf).pvalue > 0.001
    assert len(np.unique(eps)) == eps.size
    assert np.array_equal(eps, noise.sampler(0, 50)(100))


def test_what_is_read_and_in_which_order_changes_no_bit():
    trainer, values = SyntheticTrainer(layers=3), values_of(p=0.2, sam=1)
    run = trainer.run(values, 0, frozenset())
    first, other = next(each for each in run if each.stop > 50), stretch_at(trainer, values, 50)
    for name in OBSERVABLES:
        backwards = [first.at(name, t) for t in reversed(range(first.start, first.stop))]
        assert np.array_equal(backwards[::-1], other.series(name))
    assert np.array_equal(next(run).at("w", 120), stretch_at(trainer, values, 120).at("w", 120))


def test_an_overflow_gives_no_error_rate_and_ends_the_run():
    values = values_of(eta=1e100, p=0.5)
    run = SyntheticTrainer().run(values, 0, frozenset())
    stretch = next(run)
    assert np.isnan(stretch.at("test_error", 15))
    assert np.isnan(stretch.at("train_loss", 15))
    with pytest.raises(Diverged):
        next(run)


def test_sam_stays_put_where_the_gradient_is_zero():
    stretch = stretch_at(SyntheticTrainer(), values_of(sigma_0=0, sam=1), 5)
    assert not stretch.at("w", 5).any()
    assert stretch.at("test_error", 5) == 1


@pytest.mark.parametrize("border", [0, 4])
def test_an_image_becomes_a_signal_patch_beside_noise(border):
    data = dataset(train=50)
    start = on_images(data).start(values_of(**IMAGES | {"border": border, "sigma_p": 5}), 0)
    middle = np.zeros((3, 32, 32), dtype=bool)
    middle[:, border : 32 - border, border : 32 - border] = True
    noisy = (~middle if border else middle).ravel()
    for examples, split, count in ((start.train, data.train, 3), (start.test, data.test, 2)):
        assert examples.y.tolist() == [1] * count + [-1] * count
        pixels = (split.images * middle).reshape(len(split), -1) / 400
        found = [np.flatnonzero((pixels == signal).all(axis=1)).item() for signal in examples.signals]
        assert split.labels[found].tolist() == [3] * count + [1] * count
        assert len(set(found)) == 2 * count
        assert not examples.noise[:, ~noisy].any()
        assert examples.noise[:, noisy].std() == pytest.approx(5, rel=0.05)
    assert not np.isin(start.test.noise[:, noisy], start.train.noise).any()


def test_a_lent_gpu_is_not_credited():
    trainer = TwoClassTrainer("cifar-10", (0, 1), Equipment(dataset(), "a GPU", "cuda"))
    assert not trainer.equipment.on_gpu
    assert trainer.equipment.hardware == "the CPU beside a GPU"


@pytest.mark.parametrize(
    ("trainer", "changes", "message"),
    [
        (SyntheticTrainer(layers=4), {}, "2 or 3 layers"),
        (SyntheticTrainer(), {"sam": 0.5}, "sam must be 0"),
        (SyntheticTrainer(), {"smoothing": 2}, "smoothing must be between"),
        (SyntheticTrainer(), {"label_sd": -1}, "label_sd must not be negative"),
        (SyntheticTrainer(), {"m": 0}, "m must be a whole number"),
        (SyntheticTrainer(), {"label_mean": "-1e400"}, "label_mean is too large"),
        (SyntheticTrainer(), {"d": 1}, "d must be a whole number"),
        (TwoClassTrainer("mnist", (0, 1)), IMAGES, "no data yet"),
        (on_images(), {}, "no value for normalisation, border"),
        (on_images(), IMAGES | {"n": 7}, "n must be even"),
        (on_images(), IMAGES | {"n": 12}, "needs 6 training images of each class, and one has 5"),
        (on_images(), IMAGES | {"border": 16}, "from 0 to 15"),
        (on_images(), IMAGES | {"normalisation": 0}, "must be positive"),
        (on_images(Dataset("few", pictures(50), pictures(2), (0, 0))), IMAGES, "no test image of class 3"),
    ],
)
def test_bad_values_are_refused_by_name(trainer, changes, message):
    with pytest.raises(InputError, match=message):
        trainer.validate(values_of(**changes))
