"""The short cuts in `and`, `or` and the quantifiers, against arrays that are broadcast in full."""

import numpy as np
import pytest

from theorycheck.runs.following import truth
from theorycheck.runs.following.truth import Truth

SHAPES = [(5, 3, 4), (5, 1, 1), (1, 3, 4), (1, 1, 4), (1, 1, 1), ()]


def drawn(rng, offset=0):
    score = offset + rng.integers(-2, 3, SHAPES[rng.integers(5)]).astype(float)
    return Truth(score, *(rng.normal(size=SHAPES[k]) for k in rng.integers(6, size=5)))


@pytest.mark.parametrize("every", [True, False])
@pytest.mark.parametrize("axes", [(0,), (1,), (2, 1), (0, 1, 2)], ids=str)
def test_a_quantifier_keeps_every_part_of_the_first_deciding_point(axes, every):
    rng = np.random.default_rng(0)
    for given in (drawn(rng) for _ in range(100)):
        parts = given.parts
        for axis in axes:
            index = (np.argmin if every else np.argmax)(parts[0], axis=axis, keepdims=True)
            parts = [np.take_along_axis(part, index, axis) for part in parts]
        assert np.array_equal(truth.quantify(given, axes, every=every).parts, parts)


@pytest.mark.parametrize("every", [True, False])
def test_a_connective_keeps_every_part_of_the_deciding_side(every):
    rng = np.random.default_rng(1)
    for offset in (-9, 0, 9) * 50:
        a, b = drawn(rng), drawn(rng, offset)
        first = a.score <= b.score if every else a.score >= b.score
        combined = truth.combine(a, b, every=every)
        assert combined.score.shape == first.shape
        for got, x, y in zip(combined.parts, a.parts, b.parts, strict=True):
            assert np.all(got == np.where(first, x, y))
