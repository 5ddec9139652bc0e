"""What `decide` answers at the edges: domains, ties, conflicts, witnesses and bad input."""

import os
import subprocess
import sys

import pytest
import sympy
from solvers.inequalities.problems import parsed

from theorycheck.errors import InputError
from theorycheck.solvers.decide import decide
from theorycheck.solvers.inequalities import nlsat
from theorycheck.terms.asymptotic import O
from theorycheck.terms.operators import define, for_all, sum_over
from theorycheck.terms.sorts import Axis
from theorycheck.terms.symbols import Observable

x, y = sympy.symbols("x y")


def decided(goal, given="-"):
    problem = parsed(goal, given)
    return decide(problem.goal, problem.given)


@pytest.mark.parametrize(
    ("goal", "given", "advice"),
    [
        ("1/u >= 1", "0 <= u <= 1", "u != 0"),
        ("x/x = 1", "-", "x != 0"),
        ("0*log(x) = 0", "-", "x > 0"),
        ("sqrt(x)^2 = x", "-", "x >= 0"),
        ("log(x*y) = log(x) + log(y)", "x*y > 0; y > 0 ; x > 0", None),
        ("log(x^2) = 2*log(x)", "x != 0", "x > 0"),
        ("x^y >= 0", "x >= 0; y > 0", None),
        ("x^y >= 0", "x >= 0; y >= 0", "x > 0"),
    ],
)
def test_a_goal_is_proved_only_where_it_is_defined(goal, given, advice):
    decision = decided(goal, given)
    if advice is None:
        assert decision.outcome == "proved"
    else:
        assert decision.outcome == "undecided"
        assert "undefined" in decision.summary and advice in decision.summary.partition("Add")[2]


def test_a_division_by_zero_is_not_a_counterexample():
    assert decided("1/u < 1", "0 <= u <= 1").witness == {"u": "1"}


def test_a_hypothesis_holds_only_where_it_is_defined():
    assert decided("x > 0", "log(x) < 1").outcome == "proved"
    assert decided("x > 0", "log(-x^2) > 1").outcome == "contradictory"


def test_no_convention_is_assumed_for_a_root_of_a_negative_number():
    assert decided("x >= 0", "x^(1/3) < 1").outcome == "undecided"


@pytest.mark.parametrize("relation", ["<", "<=", "=", ">=", ">", "!="])
def test_numbers_whose_balls_overlap_are_undecided(relation):
    assert decided(f"erf(1 + exp(-10^5)) {relation} erf(1 + exp(-10^6)) + exp(-10^7)").outcome == "undecided"


def test_numbers_that_agree_to_thirty_digits_are_told_apart():
    decision = decided("exp(pi*sqrt(163)) = 262537412640768744")
    assert decision.outcome == "refuted" and "743.999999999999" in decision.summary


def test_bounds_below_the_range_of_floats_are_compared():
    assert decided("2*exp(-d/n^2) < 10^(-430)", "n = 10; d = 100000").outcome == "proved"
    assert decided("2*exp(-d/n^2) < 10^(-434)", "n = 10; d = 100000").outcome == "refuted"


@pytest.mark.parametrize(
    ("given", "conflict"),
    [
        ("x < 0; y > 0; x > 1", ("H1", "H3")),
        ("y > 0; exp(x) < x", ("H2",)),
        ("x > 0; log(1 + x) > x + y; y >= 0; z > 0", ("H2", "H3")),
        ("a < b; b < c; c < a; y > 1; y < 0", ("H4", "H5")),
        ("c < 1; exp(a) < b; log(b) >= c; b < a; exp(d) < a; a > 2; a <= c - 1; d <= b - 1", ("H2", "H4")),
        ("; ".join(f"x_{i} < x_{(i + 1) % 20}" for i in range(20)) + "; y > 1; y < 0", ("H21", "H22")),
    ],
)
def test_contradictory_hypotheses_prove_nothing_and_a_smallest_conflict_is_named(given, conflict):
    decision = decided("1 > 0", given)
    assert (decision.outcome, decision.hypotheses) == ("contradictory", conflict)


def test_a_proof_cites_only_the_hypotheses_it_needs():
    assert decided("x^2 >= x", "y > 0; x >= 1; x < 9").hypotheses == ("H2",)


def test_hypotheses_may_hold_only_at_a_point_with_no_closed_form():
    assert decided("x < 1", "x + exp(x) = 2").outcome == "proved"
    assert decided("x < 0.4", "x + exp(x) = 2").outcome == "undecided"


@pytest.mark.parametrize(
    ("goal", "given", "witness"),
    [
        ("exp(x) > 1 + x", "-", "0"),
        ("x^2 != 2", "x > 0", "sqrt(2)"),
        ("exp(x) != 3", "-", "log(3)"),
        ("x <= 10^(-400)", "x <= 2*10^(-400); x >= 2*10^(-400)", "2e-400"),
        ("x > -3*10^40", "x >= -3*10^40", "-3e40"),
    ],
)
def test_the_only_counterexample_is_found_and_written_exactly(goal, given, witness):
    assert decided(goal, given).witness == {"x": witness}


def test_a_search_that_runs_out_of_steps_does_not_raise():
    goal = "abs(softplus(x^x)) - abs(min(1, x)) >= 999.9"
    assert decided(goal, "x > 0; x + 1/2 = sqrt(x)").outcome == "contradictory"


def test_a_variable_may_drop_out_with_a_factor_of_known_sign():
    goal = "log(abs(3 + x)*exp(y)) = log(abs(3 + x)) + log(exp(y))"
    assert decided(goal, "x > 0; 1/2 <= y <= 3").outcome == "proved"


def test_an_unknown_function_is_named():
    decision = decide(sympy.sin(x) <= 1)
    assert decision.outcome == "undecided" and "sin" in decision.summary


def test_a_defined_name_is_read_as_written():
    gap = define("gap", x - define("half", y / 2))
    assert decide(gap >= 0, {"H": 2 * x >= y}).outcome == "proved"
    assert decide(gap >= 0, {"H": x >= y}).outcome == "refuted"
    assert decide(O(x).contains(gap), {"H": y <= x}).outcome == "proved"
    assert "undefined" in decide(define("same", x) / x >= 1).summary


def test_an_operator_is_undecided():
    i = Axis("i")
    size = Observable("size", [i])
    for goal in (sum_over(size**2, i) >= 0, for_all(size**2 >= 0, i)):
        assert "does not handle" in decide(goal).summary


def test_connectives():
    assert decide((x <= 0) | (x**2 > 0)).outcome == "proved"
    assert decide(x**2 >= 1, {"far": (x >= 1) | (x <= -1)}).outcome == "proved"
    assert decide(~((x >= 0) & (x**2 <= 0))).witness == {"x": "0"}


@pytest.mark.parametrize(
    ("goal", "given", "cause"),
    [
        (x + 1, {}, "must be a relation"),
        (x > 0, {"H": x}, "hypothesis H must be a relation"),
        (x > 0.24, {}, "float 0.24"),
        (sympy.Symbol("n", integer=True) ** 2 >= y, {}, "n carries sympy assumptions"),
        (sympy.Symbol("n", positive=True) > -y, {}, "n carries sympy assumptions"),
        (x > 0, {"H": sympy.Symbol("x", real=True) > 1}, "both named x"),
    ],
)
def test_bad_input_names_its_cause(goal, given, cause):
    with pytest.raises(InputError, match=cause):
        decide(goal, given)


def test_the_answer_depends_on_neither_the_hash_seed_nor_earlier_problems():
    script = """
import sys
from theorycheck.solvers.decide import decide
from theorycheck.terms.reading.read import read_problem
texts = [("log(x) <= a*x - log(a) - 1", "x > 0; a > 0"), ("a*b*c <= a + b + c", "a > 1; b > a; c > b")]
problems = [read_problem(goal, [given]) for goal, given in texts[:: int(sys.argv[1])]]
print(sorted(repr(decide(problem.goal, problem.given)) for problem in problems))
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, order], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for order, seed in (("1", "1"), ("-1", "2"))
    )
    assert first == second


def test_a_value_too_near_the_edge_of_a_domain_to_call_is_not_said_to_be_undefined():
    z = sympy.Symbol("z")
    goal = sympy.Eq(sympy.log(1 - 1 / (1 + sympy.exp(-z))), -sympy.log(1 + sympy.exp(z)))
    assert decide(goal, {}).outcome == "proved"


def test_a_problem_on_which_z3_stands_still_ends_without_a_wrong_answer(monkeypatch):
    monkeypatch.setattr(nlsat, "STALL_SECONDS", 0.5)
    f, e, s = sympy.symbols("f e s")
    size = (x**2 + y**2) / 2
    given = [f >= ((x - e) ** 2 + (y - e) ** 2) / 2 - s, 64 * e**2 <= size, 50 * s <= 1, 10 * size >= 1]
    assert decide(f >= size / 2, dict(zip("abcd", given, strict=True))).outcome in ("undecided", "proved")
