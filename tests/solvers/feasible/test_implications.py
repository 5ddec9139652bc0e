import numpy as np
import pytest
import sympy
from scipy.optimize import nnls
from sympy import Max, Rational, log, sqrt

from theorycheck.errors import InputError
from theorycheck.solvers.feasible.implications import implications
from theorycheck.solvers.feasible.solve import find_point

n, d, mu, sp, s0, x, y, z = sympy.symbols("n d mu sigma_p sigma_0 x y z")


def test_room_for_the_start_needs_d_at_least_n_to_the_fourth():
    constraints = {"low": s0 >= n / (sp * d ** Rational(3, 4)), "high": s0 <= 1 / (sp * sqrt(d))}
    assert implications(constraints) == [d >= n**4]


def test_depth_enters_to_the_eighth_power(assumption):
    assert (d >= 2**8 * n**4) in implications(assumption(2, logs=False))


def test_a_quantity_of_interest_is_bounded_in_each_variable(assumption):
    signal = n * mu**2 / (sp**2 * d)
    found = implications(assumption(1, logs=False), keep=[signal])
    assert (signal <= n**-4) in found


def test_a_strict_bound_stays_strict():
    assert implications({"a": x > y, "b": x <= z}) == [z > y]


def test_contradictory_constraints_imply_one_absurdity():
    (found,) = implications({"a": x >= 2 * y, "b": x <= y, "spare": z <= 1})
    assert str(found) == "1 <= 1/2"


def test_a_log_that_may_be_negative_is_not_cancelled():
    assert implications({"a": x * log(d) <= y * log(d), "b": x >= z, "c": d < 1}) == []


def test_a_sum_cannot_be_kept():
    with pytest.raises(InputError, match="cannot bound"):
        implications({"a": x <= 1}, keep=[x + y])


@pytest.mark.parametrize("seed", range(40))
def test_what_is_derived_holds_at_feasible_points_and_is_a_product_of_constraints(planted, seed):
    constraints, known = planted(seed, room=1 + seed % 2, logs=seed % 4 == 3)
    points = [known]
    if seed % 4 == 1:
        extremes = (find_point(constraints, minimise=[cost]) for cost in (x, 1 / x, y * z, 1 / z))
        points += [{symbol: Rational(value) for symbol, value in point.items()} for point in extremes]
    columns = np.array([_in_logs(each) for each in _ratios(constraints)]).T
    for found in implications(constraints, keep=[x * y]):
        ratio = found.lts / found.gts
        assert all(ratio.xreplace({**known, **point}).evalf(50) < 1 + Rational(1, 10**40) for point in points)
        assert nnls(columns, _in_logs(ratio))[1] < 1e-9


def _ratios(constraints):
    """Small side over large, for each part of a Max, of the constraints that have no log."""
    without_logs = [each for each in constraints.values() if not each.has(log)]
    ratios = [each.lts / each.gts for each in without_logs]
    parts = [r.xreplace({top: part}) for r in ratios for top in r.atoms(Max) for part in top.args]
    return [r for r in ratios if not r.has(Max)] + parts


def _in_logs(ratio):
    """The log of a product of powers at five points, which fix its constant and its exponents."""
    ones = dict.fromkeys((n, x, y, z), 1)
    return [float(log(ratio.xreplace(ones | change))) for change in ({}, {n: 2}, {x: 2}, {y: 2}, {z: 2})]
