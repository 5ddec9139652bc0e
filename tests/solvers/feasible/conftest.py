import random

import pytest
import sympy
from sympy import Max, Min, Rational, log, sqrt

from theorycheck.terms.exact import exact


@pytest.fixture
def assumption():
    """A realistic system: the conditions of a signal-noise theorem, with a factor K to spare."""
    n, m, d, mu, sp, s0, eta, p = sympy.symbols("n m d mu sigma_p sigma_0 eta p")

    def build(K, *, logs=True, noise=False):
        items = {
            "dimension": d >= K * Max(n**2, n * mu**2 / sp**2),
            "snr": mu / (sp * sqrt(d)) <= 1 / (K * sqrt(n)),
            "width": m >= K,
            "samples": n >= K,
            "eta": eta <= 1 / (K * sp**2 * d),
            "init-low": s0 >= K * n / (sp * d ** Rational(3, 4)),
            "init-high": s0 <= Min(1 / (mu * d ** Rational(5, 8)), 1 / (sp * sqrt(d))) / K,
        }
        if logs:
            items |= {
                "log-n": n >= log(d),
                "log-m": m >= log(n * d) / log(2),
                "start": s0 * sp * sqrt(d) < 1,
                "small-start": s0 * sp * sqrt(d) <= Rational(1, 3),
            }
        if noise:
            items |= {"p-low": p > log(d) / sqrt(m * n), "p-high": p <= exact("0.2"), "p": p < 1}
        return items

    return build


@pytest.fixture
def planted():
    """A random system, and a point that meets each constraint with a factor `room` to spare."""
    symbols = n, x, y, z = sympy.symbols("n x y z")

    def build(seed, *, room, logs=False):
        rng = random.Random(seed)
        # Squares, so that half powers are rational and a tie can be exact.
        point = {s: Rational(rng.randint(1, 30), 1 if s == n else rng.randint(1, 30)) ** 2 for s in symbols}

        def product(of):
            return sympy.Mul(*(s ** Rational(rng.choice([-4, -2, -1, 1, 2, 3]), 2) for s in of))

        constraints = {}
        for index in range(rng.randint(4, 8)):
            first, *rest = rng.sample(symbols, rng.randint(2, 3))
            small, large = rng.choice([first, product([first])]), product(rest)
            if index == 3:
                small = Max(small, product([first]) / 3)
            large *= room * (small / large).xreplace(point)
            factor = log(rng.choice([x, y, z])) if logs and rng.random() < 0.4 else sympy.S.One
            if factor.xreplace(point) < 0:
                small, large = large, small / 2
            constraints[f"c{index}"] = sympy.Le(factor * small, factor * large, evaluate=False)
        return constraints, point

    return build
