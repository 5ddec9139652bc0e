import numpy as np
import pytest
from scipy import stats

from theorycheck_claims.trainers.shared.start import REST_BLOCK, draw_start
from theorycheck_claims.trainers.signal_noise.network import draw_vectors
from theorycheck_claims.trainers.signal_noise.setting import read_setting

DRAWS = 2500


def coordinates(start):
    """The noise vectors and then the filters, off the signal, as the rows of one matrix."""
    blocks = list(start.w0_rest)
    axes = blocks[-1].shape[1]
    rest = np.vstack([np.pad(block, ((0, 0), (0, axes - block.shape[1]))) for block in blocks])
    filters = np.hstack([start.w0_span.reshape(len(rest), -1), rest])
    return np.vstack([np.pad(start.xi, ((0, 0), (0, axes))), filters])


def statistics(vectors, w0_mu):
    """Every inner product, and functions of many of them that notice a wrong joint law."""
    gram = vectors @ vectors.T
    eigenvalues = np.linalg.eigvalsh(gram)
    smallest_nonzero = eigenvalues[eigenvalues > 1e-13][0]
    return [*gram[np.triu_indices(len(gram))], eigenvalues[-1], smallest_nonzero, *w0_mu.ravel()]


@pytest.mark.parametrize("d", [3, 6, 8, 30], ids=["below-n", "below-n+2m", "just-enough", "above"])
def test_the_start_has_the_law_of_drawn_vectors(values, d):
    setting = read_setting(values(n=3, m=2, d=d))
    fast, drawn = [], []
    for seed in range(DRAWS):
        start = draw_start(setting, seed)
        fast.append(statistics(coordinates(start), start.w0_mu))
        mu, sample, w0 = draw_vectors(setting, DRAWS + seed)
        off_signal = w0 - (w0 @ mu)[..., None] * mu / (mu @ mu)
        drawn.append(statistics(np.vstack([sample.xi, *off_signal]), w0 @ mu))
    p_values = stats.ks_2samp(fast, drawn, method="asymp").pvalue
    assert p_values.min() > 1e-4 / len(p_values)


@pytest.mark.parametrize("d", [200, 1000, 10**24])
def test_inner_products_have_the_right_spread_across_blocks_and_at_any_d(values, d):
    setting = read_setting(values(n=40, m=REST_BLOCK + 9, d=d, sigma_p=1, sigma_0=1))
    vectors = coordinates(draw_start(setting, 0))
    gram = vectors @ vectors.T
    assert np.linalg.matrix_rank(vectors) == min(len(vectors), d - 1)
    norms = (np.diag(gram) - float(d - 1)) / np.sqrt(2.0 * (d - 1))
    assert stats.kstest(norms, "norm").pvalue > 1e-4
    # Neighbours in disjoint pairs are independent.
    assert stats.kstest(np.diag(gram, 1)[::2] / np.sqrt(d - 1.0), "norm").pvalue > 1e-4


def test_labels_are_fair(values):
    y = draw_start(read_setting(values(n=4000, d=2)), 0).y
    assert set(y) == {-1, 1}
    assert stats.binomtest(int((y > 0).sum()), len(y)).pvalue > 1e-4
