import math

import pytest
from numpy.testing import assert_allclose
from scipy import stats

from theorycheck_claims.trainers.shared.error_rate import uncertainty


@pytest.mark.parametrize("points", [4096, 2115])
@pytest.mark.parametrize("share", [0, 0.0003, 0.22, 0.5, 0.98, 1])
def test_uncertainty_reaches_the_farther_exact_binomial_bound(share, points):
    wrong = round(share * points)
    low, high = stats.binomtest(wrong, points).proportion_ci(1 - 1e-6, method="exact")
    error = wrong / points
    assert_allclose(uncertainty(error, points), max(error - low, high - error), rtol=1e-7)


def test_an_error_rate_that_is_undefined_has_no_uncertainty():
    assert math.isnan(uncertainty(math.nan, 2000))
