"""Points are checked with sympy's own arithmetic, which the search does not use."""

import random
from fractions import Fraction
from itertools import combinations

import pytest
import sympy
from sympy import Eq, Max, Min, Rational, log, sqrt

from theorycheck.errors import InputError
from theorycheck.solvers.conflict import smallest_conflict
from theorycheck.solvers.feasible.solve import NoPoint, find_point
from theorycheck.terms.exact import undecimal

n, m, d, mu, sp, s0, eta, p, x, y = sympy.symbols("n m d mu sigma_p sigma_0 eta p x y")
CHEAPEST = [n, m, 1 / (eta * sp**2 * d), 1 / (s0 * sp * sqrt(d)), d, 1 / mu]


def broken(constraints, point):
    values = {symbol: Rational(value) for symbol, value in point.items()}
    assert all(value > 0 for value in values.values())
    return [
        name
        for name, relation in constraints.items()
        if relation.func(*(undecimal(side).xreplace(values) for side in relation.args)) is not sympy.true
    ]


def proved_conflict(search, *args, **options):
    with pytest.raises(NoPoint, match="no positive values satisfy") as none:
        search(*args, **options)
    assert all(name in str(none.value) for name in none.value.conflict)
    return none.value.conflict


def is_solved_or_left_open(constraints, **options):
    try:
        return broken(constraints, find_point(constraints, **options)) == []
    except NoPoint as none:
        return "there may be one" in str(none)


def solve(constraints, **held):
    values = {sympy.Symbol(name): value for name, value in held.items()}
    return find_point(constraints, integers=[n, m, d], minimise=CHEAPEST, held=values)


@pytest.mark.parametrize(("depth", "fewest"), [(1, 9), (2, 17), (4, 24)])
def test_the_point_is_inside_cheap_and_not_degenerate(assumption, depth, fewest):
    constraints = assumption(depth)
    del constraints["small-start"]
    constraints["several"] = n >= 2
    at = solve(constraints)
    assert broken(constraints, at) == []
    assert at[n] == fewest
    assert all(at[count].denominator == 1 for count in (n, m, d))
    assert depth**8 * fewest**4 <= at[d] <= 1.1 * depth**8 * fewest**4
    assert 2 ** (at[m] - 1) < at[n] * at[d]
    assert at[eta] * at[sp] ** 2 * at[d] > 0.9 / depth
    assert at[mu] * at[s0] * float(at[d]) ** (5 / 8) > 0.9 / depth


def test_a_point_with_label_noise_is_inside(assumption):
    constraints = assumption(2, noise=True)
    assert broken(constraints, solve(constraints)) == []


def test_held_values_are_kept_and_the_rest_adapts(assumption):
    constraints = assumption(1)
    point = solve(constraints, n=200, sigma_p=Fraction(1, 2))
    assert broken(constraints, point) == []
    assert (point[n], point[sp]) == (200, Fraction(1, 2))
    assert 3**4 * 200**4 <= point[d] <= 1.1 * 3**4 * 200**4


def test_a_region_that_is_one_point_is_found_exactly():
    constraints = {"low": s0 >= n / d ** Rational(3, 4), "high": s0 <= 1 / sqrt(d), "d": d <= 81}
    point = find_point(constraints, integers=[n, d], held={n: 3})
    assert point == {d: 81, n: 3, s0: Fraction(1, 9)}


def test_an_equation_with_a_root_gets_a_rational_solution():
    constraints = {"tie": Eq(x * sqrt(n * d), 1), "d": d >= 1000}
    point = find_point(constraints, integers=[n, d], minimise=[d], held={n: 3})
    assert (point[d], point[x]) == (3 * 19**2, Fraction(1, 57))


def test_roots_too_long_for_the_evaluator_still_tie():
    long = 10**400 + 1
    constraints = {"a": sympy.Le(sqrt(x), sympy.root(y, 4), evaluate=False)}
    assert find_point(constraints, held={x: long, y: long**2}) == {x: long, y: long**2}


def test_the_explanation_names_a_smallest_conflict(assumption):
    conflict = proved_conflict(solve, assumption(1, logs=False), n=200, d=10**5, m=20)
    assert set(conflict) == {"init-low", "init-high", "n=200", "d=100000"}


@pytest.mark.parametrize(
    "constraints",
    [
        {"a": x < y, "b": y <= x},
        {"a": x**2 < 2 * y, "b": x >= sqrt(2 * y)},
        {"a": 2 * n >= 5, "b": 10 * n <= 29},
        {"a": n < 1},
        {"a": n >= 8, "b": log(n) <= 2},
    ],
    ids=str,
)
def test_ties_integers_and_logs_can_leave_no_point(constraints):
    assert proved_conflict(find_point, {"spare": m >= 1, **constraints}, integers=[n]) == tuple(constraints)


@pytest.mark.parametrize(
    "constraints",
    [
        {"a": Eq(x**2, 2)},
        {"a": Eq(x + y, Rational(355, 113)), "b": x > 3 * y},
        {"a": y * log(x) <= log(x), "b": y >= 2, "c": x < 1},
        {"a": Min(log(x), 2) ** 2 >= y, "b": y >= 9},
        {"a": 1 / Min(log(x), 2) <= y, "b": y <= Rational(1, 4)},
    ],
    ids=str,
)
def test_constraints_with_a_real_solution_are_never_proved_infeasible(constraints):
    assert is_solved_or_left_open(constraints)


def test_a_sum_is_checked_though_not_solved_for():
    with pytest.raises(NoPoint, match=r"there may be one \(sum could only be checked"):
        find_point({"sum": x + y <= 1, "x": x >= 2})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"held": {n: 0}}, "positive exact"),
        ({"held": {n: 2.0}}, "positive exact"),
        ({"held": {n: Fraction(5, 2)}}, "cannot be held at 2.5"),
        ({"minimise": [n + x]}, "cannot minimise"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        find_point({"a": n >= x}, integers=[n], **options)


@pytest.mark.parametrize("seed", range(40))
def test_a_system_built_round_a_point_is_solved_at_no_greater_cost(planted, seed):
    constraints, known = planted(seed, room=2)
    point = find_point(constraints, integers=[n], minimise=[n])
    assert broken(constraints, point) == []
    assert point[n].denominator == 1
    assert point[n] <= known[n]


@pytest.mark.parametrize("seed", range(40))
def test_a_system_with_ties_and_logs_of_either_sign_is_not_proved_infeasible(planted, seed):
    constraints, _ = planted(seed, room=1, logs=True)
    assert is_solved_or_left_open(constraints, integers=[n])


@pytest.mark.parametrize("seed", range(15))
def test_a_conflict_has_no_member_to_spare(planted, seed):
    constraints, _ = planted(seed, room=2)
    first, second = [r.lts / r.gts for r in constraints.values() if not r.has(Max)][:2]
    constraints["against"] = sympy.Gt(first * second, 1, evaluate=False)
    conflict = proved_conflict(find_point, constraints)
    assert "against" in conflict
    assert len(conflict) <= 3
    for dropped in conflict:
        rest = {name: constraints[name] for name in conflict if name != dropped}
        assert broken(rest, find_point(rest)) == []


def test_the_smallest_conflict_is_as_small_as_any_found_by_brute_force():
    rng, names = random.Random(0), "abcdefgh"
    for _ in range(200):
        cores = [set(rng.sample(names, rng.randint(1, 6))) for _ in range(4)]

        def conflicts(subset, cores=cores):
            return any(core <= set(subset) for core in cores)

        found = smallest_conflict(names, conflicts)
        assert conflicts(found)
        assert not any(map(conflicts, combinations(names, len(found) - 1)))
