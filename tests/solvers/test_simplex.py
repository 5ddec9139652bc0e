import random
from fractions import Fraction

import pytest
from scipy.optimize import linprog

from theorycheck.solvers.simplex import Polyhedron, fraction, sparse


def test_maxima_match_scipy_and_conflicts_add_up_to_an_absurdity():
    rng, seen = random.Random(0), set()
    for _ in range(300):
        rows = [
            ([Fraction(rng.randint(-3, 3), rng.randint(1, 3)) for _ in range(3)], 6 * rng.randint(-2, 3))
            for _ in range(rng.randint(1, 9))
        ]
        polyhedron, goal = Polyhedron(3), [rng.randint(-2, 2) for _ in range(3)]
        if not all(polyhedron.add(sparse(row), bound) for row, bound in rows):
            weights = polyhedron.conflict
            assert all(weight > 0 for weight in weights.values())
            assert all(sum(w * rows[i][0][j] for i, w in weights.items()) == 0 for j in range(3))
            assert sum(w * rows[i][1] for i, w in weights.items()) < 0
            seen.add("empty")
            continue
        point = list(map(fraction, polyhedron.vertex()))
        assert all(sum(a * v for a, v in zip(row, point, strict=True)) <= b for row, b in rows)
        reference = linprog([-c for c in goal], *zip(*rows, strict=True), bounds=(None, None))
        most = polyhedron.maximum(sparse(goal))
        assert fraction(most) == pytest.approx(-reference.fun) if reference.success else most is None
        seen.add("bounded" if reference.success else "unbounded")
    assert seen == {"empty", "bounded", "unbounded"}
