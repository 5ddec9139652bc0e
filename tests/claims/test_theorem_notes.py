"""The orders of magnitude that the notes on Lemma D.6 and Theorem 3.3 state without a check of their own."""

from sympy import sqrt

from theorycheck import O, Omega
from theorycheck.solvers.decide import decide
from theorycheck_claims.label_noise_gd import suite
from theorycheck_claims.label_noise_gd.assumption import assumption_3_1
from theorycheck_claims.label_noise_gd.symbols import d, m, n, start_size

LOWER = assumption_3_1.as_orders("sigma_0-lower")


def test_the_largest_coefficient_does_not_outweigh_the_initial_weights():
    goal = O(n / m, tilde=True).contains(n * start_size)
    assert decide(goal, assumption_3_1.as_orders()).outcome == "refuted"


def test_the_printed_argument_gives_no_decay_with_the_initial_weights_put_back():
    exponent = 1 / (start_size**2 * sqrt(d)) ** 2
    assert decide(O(n**-4, tilde=True).contains(exponent), LOWER).outcome == "proved"


def test_the_printed_exponent_needs_a_width_of_root_d():
    floor = suite.entry("thm-3.3/error-floor").check
    given = {name: floor.given[name] for name in ("line 11", "sigma_0-lower", "sigma_0-upper")}
    wide = Omega(sqrt(d), tilde=True).contains(m)
    assert decide(wide, given | {"the printed exponent": floor.goal}).outcome == "proved"
    assert decide(wide, given).outcome == "refuted"
