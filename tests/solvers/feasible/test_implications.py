import pytest
import sympy
from sympy import Max, Rational, log, sqrt

from theorycheck.errors import InputError
from theorycheck.solvers.feasible.implications import Implication, implications
from theorycheck.solvers.feasible.solve import find_point

n, d, mu, sp, s0, x, y, z = sympy.symbols("n d mu sigma_p sigma_0 x y z")


def test_room_for_the_start_needs_d_at_least_n_to_the_fourth():
    constraints = {"low": s0 >= n / (sp * d ** Rational(3, 4)), "high": s0 <= 1 / (sp * sqrt(d))}
    assert implications(constraints) == [Implication(d >= n**4, {"low": 4, "high": 4})]


def test_depth_enters_to_the_eighth_power(assumption):
    assert (d >= 2**8 * n**4) in [found.relation for found in implications(assumption(2, logs=False))]


def test_a_quantity_of_interest_is_bounded_in_each_variable(assumption):
    signal = n * mu**2 / (sp**2 * d)
    found = [each.relation for each in implications(assumption(1, logs=False), keep=[signal])]
    assert (signal <= n**-4) in found


def test_a_strict_bound_stays_strict():
    assert [found.relation for found in implications({"a": x > y, "b": x <= z})] == [z > y]


def test_contradictory_constraints_imply_one_absurdity():
    (found,) = implications({"a": x >= 2 * y, "b": x <= y, "spare": z <= 1})
    assert (str(found.relation), set(found.certificate)) == ("1 <= 1/2", {"a", "b"})


def test_a_log_that_may_be_negative_is_not_cancelled():
    assert implications({"a": x * log(d) <= y * log(d), "b": x >= z, "c": d < 1}) == []


def test_a_sum_cannot_be_kept():
    with pytest.raises(InputError, match="cannot bound"):
        implications({"a": x <= 1}, keep=[x + y])


@pytest.mark.parametrize("seed", range(40))
def test_what_is_derived_holds_at_feasible_points_and_follows_from_its_certificate(planted, seed):
    constraints, known = planted(seed, room=1 + seed % 2, logs=seed % 4 == 3)
    points = [known]
    if seed % 4 == 1:
        extremes = (find_point(constraints, minimise=[cost]).values for cost in (x, 1 / x, y * z, 1 / z))
        points += [{symbol: Rational(value) for symbol, value in point.items()} for point in extremes]
    for found in implications(constraints, keep=[x * y]):
        ratio = found.relation.lts / found.relation.gts
        assert all(ratio.xreplace({**known, **point}).evalf(50) < 1 + Rational(1, 10**40) for point in points)
        used = [(constraints[name], power) for name, power in found.certificate.items()]
        assert all(power > 0 for _, power in used)
        if not any(relation.has(Max) for relation, _ in used):
            product = sympy.Mul(*((r.lts / r.gts) ** Rational(power) for r, power in used))
            assert float((product / ratio).xreplace({n: 2, x: 3, y: 5, z: 7})) == pytest.approx(1)
